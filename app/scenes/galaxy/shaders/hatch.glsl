// The hatch's lid, with a scale in millimetres, or with BOLT its bolts. Both show the grain of the metal.
#define SOLID_PAINT
#define SOLID_FINISH
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
#include "scenes/galaxy/shaders/skin.glsl"
const float bolt_pitch = 0.06, bolt_radius = 0.0068, bolt_height = 0.007; // As in ship_model.c.

float bolt_shade = 1.0;

// The shadow map is far too coarse for a bolt, so the lid works out their shadows itself.
void paint_lid(inout Surface s, vec2 p, float pixel) {
    vec2 off = p - vec2(clamp(round(p.x / bolt_pitch), -4.0, 4.0) * bolt_pitch, p.y > 0.25 ? 0.5 : 0.0);
    vec2 shadow = -solid_extra.xz / max(solid_extra.y, 0.3) * bolt_height;
    float apart = length(off - shadow * clamp(dot(off, shadow) / (dot(shadow, shadow) + 1e-12), 0.0, 1.0));
    bolt_shade = smoothstep(bolt_radius - 0.0004 - pixel, bolt_radius + 0.0004 + pixel, apart);
    s.colour *= 0.55 + 0.45 * smoothstep(0.008, 0.0115 + pixel, length(off));
    float down = p.y - 0.0135, ticks = max(lines(p.x, 0.001, 0.00018, pixel) * line(down - 0.001, 0.002, pixel),
                                           lines(p.x, 0.005, 0.00022, pixel) * line(down - 0.0016, 0.0032, pixel));
    ticks = max(ticks, lines(p.x, 0.01, 0.0003, pixel) * line(down - 0.0025, 0.005, pixel));
    vec3 rule = mix(vec3(0.75, 0.73, 0.66), vec3(0.01), ticks);
    s.colour = mix(s.colour, rule, line(down - 0.0032, 0.008, pixel) * line(p.x, 0.104, pixel));
    vec3 warning = mix(vec3(0.8, 0.45, 0.02), vec3(0.02), lines(p.x + p.y, 0.06, 0.03, 1.4 * pixel));
    s.colour = mix(s.colour, warning, line(abs(p.y - 0.25) - 0.195, 0.045, pixel));
}

void paint(inout Surface s) {
    vec3 at = solid_model_pos / solid_extra.w;
    float pixel = pixel_width(at);
    vec3 grain = noise(at * vec3(14, 70, 90), 0.002, pixel);
    s.colour *= 1.0 + 0.55 * grain.x;
#ifdef BOLT
    s.normal = safe_normalize(s.normal + 0.2 * grain);
#else
    paint_lid(s, at.xz, pixel);
#endif
}

vec3 finish(Surface s, vec3 light) { return mix(s.colour * (ambient(s.normal) + 0.04), light, bolt_shade); }
#endif
