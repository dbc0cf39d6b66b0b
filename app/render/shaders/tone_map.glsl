// Exposure, bloom, a vignette and the tone curve.
#include "render/shaders/patterns.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D lights;
layout(binding = 1) uniform sampler2D blooms;
layout(location = 0) uniform vec3 look; // Exposure, bloom and vignette.
out vec4 result;

// From light to the screen: Narkowicz's fit of the ACES curve (2016), then gamma.
vec3 film_curve(vec3 light) {
    light = clamp(light * 0.8, 0.0, 100.0);
    return pow(max(min(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1.0), 0.0), vec3(1.0 / 2.2));
}

void main() {
    vec3 light = min(texelFetch(lights, ivec2(gl_FragCoord.xy), 0).rgb, 6e4);
#ifdef BLOOM
    light = mix(light, textureLod(blooms, clip * 0.5 + 0.5, 0.0).rgb, look.y);
#endif
    light *= look.x * (1.0 - look.z * 0.45 * dot(clip, clip));
    // A little noise hides the steps of 8 bits.
    result = vec4(film_curve(light) + (dither(gl_FragCoord.xy) - 0.5) / 255.0, 1);
}
#endif
