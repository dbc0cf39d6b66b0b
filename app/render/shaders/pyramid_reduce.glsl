// Fills one level of a depth pyramid. For the first, `pyramid_depths` is the depth buffer.
#include "render/shaders/pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(r32f, binding = 0) writeonly uniform highp image2D filled;
uniform float filled_level;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    int level = int(filled_level);
    if (all(lessThan(texel, vast_pyramid_size(the_pyramid(), level))))
        imageStore(filled, texel, vec4(vast_pyramid_reduce(the_pyramid(), pyramid_depths, level, texel)));
}
