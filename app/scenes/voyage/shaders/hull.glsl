// The cylinder from outside: plates, rows of lit windows, and three long strips of glass with the land behind them.
#define SOLID_PAINT
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
#include "scenes/voyage/shaders/plates.glsl"

// As in scenes/voyage/models.c and plan.h.
const float shell = 1.0, cap = 2.0, panel = 3.0, boom = 4.0, tube_y = -3830.0;

void paint(inout Surface s) {
    vec3 p = solid_model_pos;
    float pixel = length(surface_offset) * lens_pixel_angle / max(abs(dot(s.normal, safe_normalize(surface_offset))), 0.25);
    if (s.pattern == panel) {
        float lines = seams(p.x / 275.0, 0.05, pixel / 275.0) + seams(p.z / 600.0, 0.03, pixel / 600.0);
        s.colour = mix(s.colour * (1.0 + 0.7 * plates(p.xz / vec2(275, 600), pixel / 275.0)), vec3(0.3), lines);
    }
    if (s.pattern == 0.0 && s.glow == 0.0) {
        vec2 place = vec2(safe_atan(p.x, p.y) * 96.0, (length(p.xy) + p.z) / 30.0);
        s.colour *= (1.0 + 0.3 * plates(place, pixel / 30.0)) * (1.0 - 0.6 * max(seams(place.x, 0.02, pixel / 30.0), seams(place.y, 0.03, pixel / 30.0)));
    }
    if (s.pattern == panel || s.pattern == 0.0)
        return;
    vec2 across = s.pattern == boom ? p.xy - vec2(0, tube_y) : p.xy;
    float radius = length(across), turns = safe_atan(across.x, across.y) / 6.2831853 + 0.5, size = s.pattern == boom ? 12.0 : 270.0;
    vec2 place = vec2(turns * (s.pattern == boom ? 16.0 : 96.0), (s.pattern == shell ? p.z : radius - p.z) / size);
    float blur = pixel / size;
    s.colour *= 1.0 + 0.42 * plates(place, blur) + 0.25 * plates(place * vec2(4, 3), 4.0 * blur) + 0.16 * plates(place * 16.0, 16.0 * blur);
    s.colour *= 1.0 - 0.7 * max(seams(place.x, 0.025, blur), seams(place.y, 0.025, blur));
    float windows = seams(place.y + 0.5, 0.05, blur) * step(0.5, chance(floor(place) + 7.0)) * (0.5 + plates(vec2(place.x * 14.0, 0), 14.0 * blur));
    s.colour = mix(s.colour, vec3(1, 0.45, 0.12), windows);
    s.glow = 4.0 * windows;
    float glass = s.pattern == shell ? 1.0 - smoothstep(-blur / 32.0, blur / 32.0, abs(fract(turns * 3.0) - 0.5) - 0.156) : 0.0;
    float bars = max(seams(place.x, 0.07, blur), seams(place.y / 2.0, 0.04, blur / 2.0));
    vec2 land = place / 3.0 + safe_normalize(surface_offset).xz * 2.0;
    float wooded = sin(land.x * 1.3 + 2.0 * sin(land.y * 0.7)) + sin(land.y * 1.1 + 1.7 * sin(land.x * 0.9));
    glass *= 1.0 - bars;
    s.colour = mix(s.colour, mix(vec3(0.01, 0.05, 0.13), vec3(0.025, 0.075, 0.03), smoothstep(-0.9, -0.5, wooded)), glass);
    s.glow = mix(s.glow, 1.1, glass);
    s.gloss = mix(s.gloss, 0.8, glass);
}
#endif
