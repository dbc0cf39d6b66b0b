// Stars, the band of the galaxy, the sun and a blue planet. They hold still in view space.
#include "render/shaders/lens.glsl"
#include "render/shaders/patterns.glsl"
#include "render/shaders/safe.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
uniform vec3 sun;
uniform float daylight; // From 0 to 1: how much sunlit air is round the eye.
out vec4 result;

const vec3 PLANET = vec3(0.38, -0.5, -0.778), GALACTIC_POLE = vec3(0.25, 0.87, 0.425), GALACTIC_CENTRE = vec3(-0.76, 0.45, -0.47);
const float PLANET_SINE = 0.45;

// Waves that bend one another: cheap, and with no grid to show.
vec2 swirl(vec3 p) {
    float sum = 0.0, broad = 0.0, weight = 0.5;
    for (int i = 0; i < 6; i++) {
        vec3 wave = sin(p);
        sum += weight * dot(wave, wave.yzx + 0.4);
        broad = i == 3 ? sum : broad;
        p = mat3(0, 1.68, 1.26, -1.68, 0.76, -1.01, -1.26, -1.01, 1.34) * (p + 0.45 * wave.zxy) + 1.7;
        weight *= 0.62;
    }
    return vec2(sum, broad);
}

// One star at most in each cell of a grid on the faces of a cube, never thinner than a pixel.
vec3 stars(vec3 ray, float cells, float share, float brightness) {
    vec3 size = abs(ray);
    vec3 face = size.x > max(size.y, size.z) ? ray.yzx : size.y > size.z ? ray.zxy : ray;
    vec2 at = face.xy / abs(face.z) * cells;
    vec3 luck = chances(vec3(floor(at), cells + sign(face.z) * (size.x > max(size.y, size.z) ? 3.0 : size.y > size.z ? 7.0 : 11.0)));
    float width = max(lens_pixel_angle * 0.42, 0.0007), away = length(fract(at) - 0.25 - 0.5 * luck.xy) * face.z * face.z / cells / width;
    // A wider pixel spreads the same light thinner.
    float rank = square(fract(luck.z * 37.0)), power = brightness * (0.03 + rank * rank * rank * rank) * square(0.0007 / width);
    return mix(vec3(1, 0.62, 0.36), vec3(0.5, 0.72, 1), luck.x) * power * step(luck.z, share) * exp2(-away * away);
}

void main() {
    vec3 ray = safe_normalize(lens_ray(clip));
    float towards = dot(ray, PLANET), off = length(ray - PLANET * towards) / PLANET_SINE;
    bool on_planet = towards > 0.0 && off < 1.0;
    vec3 normal = (ray * (towards - PLANET_SINE * sqrt(max(1.0 - off * off, 0.0))) - PLANET) / PLANET_SINE;
    vec2 pattern = swirl(on_planet ? normal * 5.5 : ray * 5.0);

    float latitude = dot(ray, GALACTIC_POLE) + 0.05 * pattern.y, band = exp2(-latitude * latitude * 40.0);
    float dust = smoothstep(-0.7, 0.8, pattern.x + latitude * latitude * 70.0 - 0.2), heart = square(square(0.5 + 0.5 * dot(ray, GALACTIC_CENTRE)));
    vec3 colour = mix(vec3(0.012, 0.019, 0.04), vec3(0.15, 0.105, 0.075), heart * band) * band * (0.12 + dust * dust * 1.5);
    colour += vec3(0.0006, 0.001, 0.003) + stars(ray, 15.0, 0.55, 30.0) + stars(ray, 52.0, 0.15 + 0.7 * band * dust, 2.4);
    float from_sun = 1.0 - dot(ray, sun);
    colour += vec3(1, 0.9, 0.75) * min(3e-4 / (from_sun + 1e-6) + 60.0 * step(from_sun, 8e-5), 60.0);

    float day = dot(safe_normalize(normal), sun);
    vec3 air = vec3(0.16, 0.42, 1) * smoothstep(-0.3, 0.5, day);
    if (on_planet) {
        vec2 weather = swirl(normal.zxy * vec3(6, 11, 7) + 3.0);
        vec3 soil = mix(vec3(0.025, 0.07, 0.025), vec3(0.27, 0.19, 0.1), smoothstep(-0.3, 1.2, pattern.y - weather.x * 0.7));
        vec3 sea = mix(vec3(0.004, 0.022, 0.085), vec3(0.008, 0.07, 0.13), smoothstep(0.0, 0.25, pattern.x));
        float cloud = smoothstep(-0.1, 0.9, weather.x + 1.2 * (weather.x - weather.y));
        colour = mix(mix(sea, soil, smoothstep(0.23, 0.26, pattern.x)), vec3(0.9), cloud) * 1.6 * max(day, 0.01);
        colour += air * (0.04 + 0.7 * pow(max(off, 0.0), 9.0));
    } else if (towards > 0.0) {
        colour += air * 0.8 * exp2((1.0 - off) * 70.0);
    }
    result = vec4(colour + daylight * vec3(0.012, 0.035, 0.1), 1);
}
#endif
