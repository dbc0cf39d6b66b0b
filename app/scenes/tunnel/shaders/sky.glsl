// Dusk: the air, stars, the moon and thin cloud. Near the horizon it is the air alone, which the fog fades into.
#include "render/shaders/safe.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
#include "render/shaders/lens.glsl"
#include "scenes/tunnel/shaders/night.glsl"
layout(binding = 0) uniform sampler2D grain;
out vec4 result;

float stars(vec3 way) {
    const float cells = 70.0;
    vec2 place = way.xz / (1.0 + abs(way.y)) * cells, cell = floor(place);
    vec3 luck = chances(vec3(cell, 1));
    float radius = max(0.035, lens_pixel_angle * cells * 0.6);
    vec2 from = (place - cell - 0.25 - 0.5 * luck.xy) / radius;
    return square(square(square(square(luck.z)))) * square(0.035 / radius) * 1.5 * exp(-dot(from, from));
}

void main() {
    vec3 ray = safe_normalize(lens_ray(clip)), way = to_compass(ray), light = air(ray);
    float clear = smoothstep(0.04, 0.22, way.y), from_moon = distance(way, safe_normalize(moon));
    vec2 cloud_place = way.xz / (abs(way.y) + 0.12);
    float cloud = smoothstep(0.45, 0.8, textureLod(grain, cloud_place * vec2(0.05, 0.14), 0.0).r);
    vec3 moonlight = vec3(0.75, 0.85, 1) * (2.5 * clamp((0.02 - from_moon) / lens_pixel_angle, 0.0, 1.0) + 0.1 / (1.0 + 900.0 * from_moon * from_moon));
    vec3 lit_cloud = air(safe_normalize(ray * vec3(1, 0.4, 1))) * 0.7;
    light += clear * mix(vec3(stars(way)), lit_cloud, cloud * 0.8) + clear * moonlight;
    result = vec4(light, 0);
}
#endif
