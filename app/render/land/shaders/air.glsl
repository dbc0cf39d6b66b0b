// The sky and the haze.
#ifdef RING
#include "render/land/shaders/ring_air.glsl"
#else
const float cloud_altitude = 4200.0;

vec3 clear_sky(vec3 direction) {
    float rise = max(direction.y, 0.0), facing = max(dot(direction, sun), 0.0);
    vec3 colour = mix(zenith, mix(horizon, sunward_horizon, facing * facing), exp2(-rise * 5.5));
    return colour + sunlight * (0.0095 / (1.04 - facing)) * facing;
}

// The air thins with height, and blue scatters first. Both exponentials are rational fits, which cost far less.
vec3 hazed(vec3 colour, vec3 offset) {
    float away = length(offset), from = max(eye_altitude, 0.0) / 1800.0, to = max(eye_altitude + offset.y, 0.0) / 1800.0;
    float density = 0.5 / (1.0 + from * (1.0 + from)) + 0.5 / (1.0 + to * (1.0 + to));
    vec3 depth = away * (density + 0.1) * vec3(2.3, 3.4, 5.6) * 1e-5;
    vec3 kept = (1.0 - smoothstep(40000.0, 78000.0, length(offset.xz))) / (1.0 + depth * (1.0 + depth * (0.5 + 0.25 * depth)));
    return mix(clear_sky(vec3(offset.x, max(offset.y, 0.0) * 0.3, offset.z) / away), colour, kept);
}

vec2 cloud_uv(vec3 offset, vec3 direction) {
    return (cloud_place + offset.xz + direction.xz * ((cloud_altitude - eye_altitude - offset.y) / max(direction.y, 0.01))) / 32768.0;
}

float cloud_cover(float pattern) { return smoothstep(0.53, 0.7, pattern); }

float cloud_shade(vec3 offset) { return cloud_cover(textureLod(noise, cloud_uv(offset, sun), 0.0).r); }
#endif
