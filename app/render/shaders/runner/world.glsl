// The runner's solids. There is no mesh for the river: whatever lies below zero is seen through it.
#define SOLID_PAINT
#define SOLID_FINISH
#include "solids.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
#include "runner/air.glsl"

const float ground_pattern = 1;

// Where the ray to a surface first meets it or the water, and the noise there.
vec3 met;
vec4 grain;
float height;

void paint(inout Surface s) {
    height = lens_place.y + s.offset.y;
    met = height < 0 ? s.offset * (lens_place.y / -s.offset.y) : s.offset;
    grain = noise_at(met.xz, 64, height < 0 ? vec2(3, 7) : vec2(0));
    if (s.pattern == ground_pattern)
        s.colour = mix(vec3(0.62, 0.5, 0.3), s.colour, smoothstep(0.7, 1, height + 0.5 * grain.r)) *
                   (1 + 0.3 * grain.r + 0.08 * grain.a);
}

vec3 water(vec3 bed, vec3 ray) {
    vec3 normal = normalize(vec3(grain.g, 9, grain.b)), bounced = reflect(ray, normal);
    float sunlit = sun_reaching(Surface(met, up, met, up, bed, 0, 0, 0, vec4(0)));
    vec3 deep = vec3(0.008, 0.1, 0.15) * (sky_colour + sun_colour * sun.y * sunlit) * (1 + 0.4 * grain.r);
    vec3 colour = mix(deep, bed, exp(height * vec3(1.3, 0.55, 0.5)));
    float grazing = 1 - max(-dot(ray, normal), 0), glint = max(dot(bounced, sun), 0);
    colour = mix(colour, clear_sky(bounced), 0.03 + 0.6 * pow(grazing, 6));
    colour += sun_colour * sunlit * (2.5 * pow(glint, 300) + 0.06 * pow(glint, 16));
    return mix(colour, vec3(0.7 + 0.5 * sunlit), 0.7 * smoothstep(-0.22, -0.05, height + 0.1 * grain.a));
}

vec3 finish(Surface s, vec3 light) {
    vec3 ray = normalize(met);
    if (height < 0)
        light = water(light, ray);
    float far = length(met.xz) * haze;
    return mix(light, clear_sky(ray), min(0.3 * far + 0.7 * far * far * far * far, 1));
}
#endif
