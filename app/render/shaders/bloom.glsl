// One step down the bloom's chain with SHRINK, or else one step up it.
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D source;
uniform vec2 texel; // Of the target.
out vec4 result;

vec3 four_round(vec2 uv, vec2 step) {
    vec2 across = vec2(step.x, -step.y);
    return (textureLod(source, uv + step, 0.0).rgb + textureLod(source, uv - step, 0.0).rgb +
            textureLod(source, uv + across, 0.0).rgb + textureLod(source, uv - across, 0.0).rgb) / 4.0;
}

void main() {
    vec2 uv = clip * 0.5 + 0.5;
#ifdef SHRINK
    // An infinity or a NaN would spread over the whole picture. Most GPUs take the max of a NaN and zero to be zero.
    result = vec4(min(max(mix(four_round(uv, texel * 0.25), four_round(uv, texel * 0.75), 0.5), 0.0), 6e4), 1);
#else
    result = vec4(four_round(uv, texel), 0.62);
#endif
}
#endif
