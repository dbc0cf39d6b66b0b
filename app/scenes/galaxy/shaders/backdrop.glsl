// Stretches the galaxy's small picture over the HDR target.
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D picture;
uniform mat3 picture_from_screen;
uniform float gain;
out vec4 result;

void main() {
    vec3 at = picture_from_screen * vec3(clip, 1);
    vec3 root = textureLod(picture, at.xy / at.z * 0.5 + 0.5, 0.0).rgb;
    root /= 1.02 - root;
    result = vec4(gain * root * root, 1);
}
#endif
