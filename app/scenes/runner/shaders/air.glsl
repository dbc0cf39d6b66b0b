// The runner's sky, and the noise that is fixed to its world.
#include "render/shaders/safe.glsl"

layout(binding = 2) uniform sampler2D noises;
uniform vec4 lens_place; // In the valley, less whole periods; and how far the wind has blown.
uniform vec3 sun_direction;
uniform float haze; // One over the distance at which all is lost in it.

const float ground_pattern = 1.0, grain_m = 64.0;

// `size_m` divides the valley's period, and `laps` are whole, so that neither wrap shows.
vec4 noise_at(vec2 offset, float size_m, vec2 laps) {
    return texture(noises, (lens_place.xz + offset) / size_m + laps * lens_place.w) * 2.0 - 1.0;
}

vec3 clear_sky(vec3 ray) {
    float sunward = max(dot(ray, sun_direction), 0.0), low = 1.0 - clamp(ray.y, 0.0, 1.0);
    sunward *= sunward;
    low *= low;
    vec3 horizon = mix(vec3(0.58, 0.76, 1.0), vec3(1.5, 1.15, 0.7), sunward);
    return mix(vec3(0.06, 0.22, 0.66), horizon, low * low) + vec3(0.8, 0.55, 0.25) * (sunward * sunward) * (sunward * sunward);
}

// The colour that a point at this offset fades to, and how far it has.
vec4 veil(vec3 offset) {
    float far = length(offset.xz) * haze;
    return vec4(clear_sky(safe_normalize(offset)), min(0.3 * far + 0.7 * far * far * far * far, 1.0));
}

float mottle(vec4 grain) { return 1.0 + 0.3 * grain.r + 0.08 * grain.a; }
