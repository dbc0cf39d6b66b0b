// The motorcycle, which is always in the flat part of the bend. It takes the lamps' light as one steady line, since
// they pass several times a second and would make it flash.
#define SOLID_FINISH
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"
#include "scenes/tunnel/shaders/night.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
vec3 finish(Surface s, vec3 unused) {
    vec3 p = surface_offset + lens_pos - bend.pivot, view = safe_normalize(surface_offset), ray = reflect(view, s.normal);
    vec3 lamp = bike_lamp.rgb, accent = bike_accent.rgb;
    float facing = max(-dot(view, s.normal), 0.0), low = 0.35 + 0.65 * smoothstep(0.1, 0.9, p.y);
    vec3 light = lamp * (5.0 * line_light(bar, p, s.normal) + 0.1) + vec3(0.1, 0.12, 0.17) * (0.15 + 1.3 * facing * facing) +
                 accent * 2.6 * (line_light(strip, p, s.normal) + line_light(strip * vec2(-1, 1), p, s.normal));
    vec3 mirrored = mirrored_lights(p, ray, mix(0.5, 0.07, s.gloss), lamp, accent) * 2.5 + air(ray) * (1.0 - enclosure) +
                    accent * 0.25 + lamp * 0.06;
    // A pattern marks the brake light.
    float glow = s.glow * (1.0 + 3.0 * braking * s.pattern);
    return s.colour * (light * low + glow) + mirrored * low * s.gloss * (0.06 + fresnel(facing));
}
#endif
