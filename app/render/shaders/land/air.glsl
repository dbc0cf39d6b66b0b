// The colours of the sun, the sky and the haze, chosen by eye, and the curve from light to the screen.
const vec3 sunlight = vec3(3.5, 2.85, 2.05), skylight = vec3(0.42, 0.56, 0.82);
const float cloud_altitude = 4200;

vec3 clear_sky(vec3 direction) {
    float rise = max(direction.y, 0), facing = max(dot(direction, sun), 0);
    vec3 horizon = mix(vec3(0.62, 0.72, 0.86), vec3(1.15, 1.06, 0.84), facing * facing);
    vec3 colour = mix(vec3(0.075, 0.19, 0.52), horizon, exp2(-rise * 5.5));
    return colour + vec3(0.85, 0.85, 0.62) * (0.035 / (1.04 - facing)) * facing;
}

// The air thins with height, and blue scatters first.
vec3 hazed(vec3 colour, vec3 offset) {
    float away = length(offset), from = max(eye_altitude, 0) / 1800, to = max(eye_altitude + offset.y, 0) / 1800;
    float density = abs(to - from) < 0.01 ? exp(-from) : (exp(-from) - exp(-to)) / (to - from);
    vec3 kept = exp(-away * (density + 0.1) * vec3(2.3, 3.4, 5.6) * 1e-5) * smoothstep(78000, 40000, length(offset.xz));
    return mix(clear_sky(vec3(offset.x, max(offset.y, 0) * 0.3, offset.z) / away), colour, kept);
}

vec2 cloud_uv(vec3 offset, vec3 direction) {
    return (cloud_place + offset.xz + direction.xz * ((cloud_altitude - eye_altitude - offset.y) / direction.y)) / 32768;
}

float cloud_cover(float pattern) { return smoothstep(0.53, 0.7, pattern); }

// Narkowicz's fit of the ACES curve (2016), then gamma.
vec3 displayed(vec3 light) {
    light *= 0.8;
    return pow(clamp(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 0, 1), vec3(1 / 2.2));
}
