// Stretches the galaxy's small picture over the film.
#include "screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D picture;
out vec4 result;

void main() {
    vec3 root = textureLod(picture, clip * 0.5 + 0.5, 0).rgb;
    root /= 1.02 - root;
    result = vec4(root * root, 1);
}
#endif
