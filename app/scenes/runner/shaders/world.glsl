// Whatever may touch the water. There is no mesh for the river: whatever lies below zero is seen through it.
#define SOLID_PAINT
#define SOLID_FINISH
#include "render/shaders/patterns.glsl"
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
#include "scenes/runner/shaders/air.glsl"

// Where the ray to a surface first meets it or the water, and the noise there.
vec3 met;
vec4 grain;
float height;

void paint(inout Surface s) {
    height = lens_place.y + surface_offset.y;
    met = height < 0.0 ? surface_offset * (lens_place.y / -surface_offset.y) : surface_offset;
    grain = noise_at(met.xz, grain_m, height < 0.0 ? vec2(3, 7) : vec2(0));
    if (s.pattern == ground_pattern)
        s.colour = mix(vec3(0.62, 0.5, 0.3), s.colour, smoothstep(0.7, 1.0, height + 0.5 * grain.r)) * mottle(grain);
}

vec3 water(vec3 bed, vec3 ray, float sunlit) {
    vec3 normal = safe_normalize(vec3(grain.g, 9, grain.b)), bounced = reflect(ray, normal);
    vec3 deep = vec3(0.008, 0.1, 0.15) * (sky_colour + sun_colour * sun.y * sunlit) * (1.0 + 0.4 * grain.r);
    vec3 murk = 1.0 - height * vec3(0.5, 0.22, 0.19);
    murk *= murk;
    vec3 colour = mix(deep, bed, 1.0 / (murk * murk));
    float grazing = square(1.0 - max(-dot(ray, normal), 0.0)), sheen = square(square(square(square(max(dot(bounced, sun), 0.0)))));
    colour = mix(colour, clear_sky(bounced), 0.03 + 0.6 * grazing * grazing * grazing);
    colour += sun_colour * sunlit * (1.2 * square(square(square(square(square(sheen))))) + 0.06 * sheen);
    return mix(colour, vec3(0.7 + 0.5 * sunlit), 0.7 * smoothstep(-0.22, -0.05, height + 0.1 * grain.a));
}

vec3 finish(Surface s, vec3 unused) {
    // The bed takes the shadow that lies on the water before it, so one look at the shadow map serves both.
    surface_offset = met;
    float sunlit = sun_reaching(s);
    vec3 light = lit_by(s, sunlit);
    vec4 air = veil(met);
    return mix(height < 0.0 ? water(light, safe_normalize(met), sunlit) : light, air.rgb, air.a);
}
#endif
