// The ship's skin: plates, seams and rivets, then the grain of the metal and a scale in millimetres beside the bolt.
// An instance's `extra` is the way to the sun along the ship's axes, and its view units to the metre.
#define SOLID_PAINT
#define SOLID_FINISH
#include "patterns.glsl"
#include "solids.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
layout(binding = 1) uniform sampler3D clouds;

const float plated = 1, foil = 2, cells = 3, hatch = 4, steel = 5; // As in ship_model.c.
const float bolt_pitch = 0.06, bolt_radius = 0.0068, bolt_height = 0.007;

float bolt_shade = 1;

// Lengths are metres, as the ship is measured.
float line(float off, float width, float pixel) { return stripe(off, width / 2, pixel); }
float lines(float at, float pitch, float width, float pixel) { return stripes(at / pitch, width / 2 / pitch, pixel / pitch); }

vec3 plates(vec3 colour, vec2 p, float pixel) {
    const vec2 size = vec2(1.1, 1.9);
    p += vec2(0.55, 0.95);
    p.y += 0.7 * floor(p.x / size.x);
    float luck = fract(dot(floor(p / size), vec2(0.618, 0.377)) + 0.21 * floor(p.x / size.x) * floor(p.y / size.y));
    float seams = max(lines(p.x, size.x, 0.022, pixel), lines(p.y, size.y, 0.022, pixel));
    float rivets = lines(p.x + 0.06, size.x, 0.014, pixel) * lines(p.y, 0.08, 0.014, pixel) +
                   lines(p.x - 0.06, size.x, 0.014, pixel) * lines(p.y, 0.08, 0.014, pixel);
    return colour * (1 - 0.24 * luck * luck * smoothstep(0.8, 0.3, pixel)) * (1 - 0.85 * seams) * (1 - 0.6 * rivets);
}

// The shadow map is far too coarse for a bolt, so the hatch works out their shadows itself.
void paint_hatch(inout Surface s, vec2 p, float pixel) {
    vec2 off = p - vec2(clamp(round(p.x / bolt_pitch), -4, 4) * bolt_pitch, p.y > 0.25 ? 0.5 : 0);
    vec2 shadow = -s.extra.xz / max(s.extra.y, 0.3) * bolt_height;
    float apart = length(off - shadow * clamp(dot(off, shadow) / (dot(shadow, shadow) + 1e-12), 0, 1));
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
    vec3 at = s.model_pos / s.extra.w, facing = abs(s.model_normal);
    vec2 p = facing.y > 0.5 ? at.xz : facing.x > 0.5 ? at.yz : at.xy;
    float pixel = max(length(dFdx(at)), length(dFdy(at))) + 1e-7;
    vec3 stains = textureLod(clouds, at * vec3(0.16, 0.16, 0.05), 0).xyz - 0.5;
    vec3 grain = (textureLod(clouds, at * vec3(14, 70, 90), 0).xyz - 0.5) * smoothstep(0.002, 0.0002, pixel);
    s.colour *= 1 + 0.45 * stains.x + 0.55 * grain.x;
    if (s.pattern == plated)
        s.colour = plates(s.colour, p, pixel);
    else if (s.pattern == foil)
        s.normal = normalize(s.normal + 0.9 * stains);
    else if (s.pattern == cells)
        s.colour = mix(s.colour, vec3(0.3), max(lines(p.x, 0.6, 0.04, pixel), lines(p.y, 0.6, 0.04, pixel)));
    else if (s.pattern == hatch)
        paint_hatch(s, p, pixel);
    else if (s.pattern == steel)
        s.normal = normalize(s.normal + 0.2 * grain);
}

vec3 finish(Surface s, vec3 light) { return mix(s.colour * (ambient(s.normal) + 0.04), light, bolt_shade); }
#endif
