// What depth_pyramid_use sets.
#include "vast/cull.glsl"

layout(binding = 2) uniform sampler2D pyramid_depths;
uniform vec3 pyramid_shape; // The picture's size, and the levels. None: there is no pyramid.

vast_pyramid the_pyramid() { return vast_pyramid(ivec2(pyramid_shape.xy), int(pyramid_shape.z), true, false, false); }

bool is_hidden(vast_box box, mat4 clip_from_box) {
    const int taps = 8;
    return pyramid_shape.z > 0.0 && vast_box_is_hidden(box, clip_from_box, the_pyramid(), pyramid_depths, taps);
}
