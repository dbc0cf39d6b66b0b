// Exposure, bloom, a vignette and the tone curve.
#include "render/shaders/patterns.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D lights;
layout(binding = 1) uniform sampler2D blooms;
uniform vec3 look; // Exposure, bloom and vignette.
out vec4 result;

// From light to the screen: Narkowicz's fit of the ACES curve (2016), then gamma 2.2 to within a step of 8 bits. The
// curve bleaches what is bright, unless it is taken of the brightest channel alone, as it is when `hue_kept` is 1.
vec3 film_curve(vec3 light, float hue_kept) {
    light = clamp(light * 0.8, 0.0, 100.0);
    vec3 level = mix(light, vec3(max(light.r, max(light.g, light.b))), hue_kept);
    vec3 root = sqrt(clamp(light * (2.51 * level + 0.03) / (level * (2.43 * level + 0.59) + 0.14), 0.0, 1.0));
    return root * (1.03 - 0.092 * root) + 0.062 * sqrt(max(root, 0.0));
}

void main() {
    vec4 drawn = texelFetch(lights, ivec2(gl_FragCoord.xy), 0);
    vec3 light = min(max(drawn.rgb, 0.0), 6e4);
#ifdef BLOOM
    light = mix(light, textureLod(blooms, clip * 0.5 + 0.5, 0.0).rgb, look.y);
#endif
    light *= look.x * (1.0 - look.z * 0.45 * dot(clip, clip));
    // A little noise hides the steps of 8 bits.
    result = vec4(film_curve(light, clamp(drawn.a - 1.0, 0.0, 1.0)) + (dither(gl_FragCoord.xy) - 0.5) / 255.0, 1);
}
#endif
