// The runner's sky, and the noise that is fixed to its world.
layout(binding = 2) uniform sampler2D noises;
layout(location = 0) uniform vec4 lens_place; // In the valley, less whole periods; and how far the wind has blown.
layout(location = 1) uniform vec3 sun_direction;
layout(location = 2) uniform float haze; // One over the distance at which all is lost in it.

// `size_m` divides the valley's period, and `laps` are whole, so that neither wrap shows.
vec4 noise_at(vec2 offset, float size_m, vec2 laps) {
    return texture(noises, (lens_place.xz + offset) / size_m + laps * lens_place.w) * 2 - 1;
}

vec3 clear_sky(vec3 ray) {
    float sunward = max(dot(ray, sun_direction), 0), low = 1 - clamp(ray.y, 0, 1);
    sunward *= sunward;
    low *= low;
    vec3 horizon = mix(vec3(0.58, 0.76, 1.0), vec3(1.5, 1.15, 0.7), sunward);
    return mix(vec3(0.06, 0.22, 0.66), horizon, low * low) + vec3(0.8, 0.55, 0.25) * (sunward * sunward) * (sunward * sunward);
}
