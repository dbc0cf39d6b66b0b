// The ship's skin: plates, seams, rivets and stains.
#define SOLID_PAINT
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
#include "scenes/galaxy/shaders/skin.glsl"
const float plated = 1.0, foil = 2.0, cells = 3.0; // As in ship_model.c.

vec3 plates(vec3 colour, vec2 p, float pixel) {
    const vec2 size = vec2(1.1, 1.9);
    p += vec2(0.55, 0.95);
    p.y += 0.7 * floor(p.x / size.x);
    float luck = fract(dot(floor(p / size), vec2(0.618, 0.377)) + 0.21 * floor(p.x / size.x) * floor(p.y / size.y));
    float seams = max(lines(p.x, size.x, 0.022, pixel), lines(p.y, size.y, 0.022, pixel));
    float rivets = lines(p.x + 0.06, size.x, 0.014, pixel) * lines(p.y, 0.08, 0.014, pixel) +
                   lines(p.x - 0.06, size.x, 0.014, pixel) * lines(p.y, 0.08, 0.014, pixel);
    return colour * (1.0 - 0.24 * luck * luck * (1.0 - smoothstep(0.3, 0.8, pixel))) * (1.0 - 0.85 * seams) * (1.0 - 0.6 * rivets);
}

void paint(inout Surface s) {
    vec3 at = solid_model_pos / solid_extra.w, facing = abs(solid_model_normal);
    vec2 p = facing.y > 0.5 ? at.xz : facing.x > 0.5 ? at.yz : at.xy;
    float pixel = pixel_width(at);
    vec3 stains = noise(at * vec3(0.4, 0.4, 0.11), 1.0, pixel);
    s.colour *= 1.0 + 0.8 * stains.x;
#ifndef COARSE
    s.colour *= 1.0 + 0.5 * noise(at * vec3(2.3, 2.3, 0.9), 0.05, pixel).y + 0.4 * noise(at * vec3(14, 70, 90), 0.002, pixel).x;
#endif
    if (s.pattern == plated)
        s.colour = plates(s.colour, p, pixel);
    else if (s.pattern == foil)
        s.normal = safe_normalize(s.normal + 1.3 * stains);
    else if (s.pattern == cells)
        s.colour = mix(s.colour, vec3(0.3), max(lines(p.x, 0.6, 0.04, pixel), lines(p.y, 0.6, 0.04, pixel)));
}
#endif
