// The transit tunnel. Its lamps repeat with its segments, so their light is painted. `extra` is the segment's pattern,
// and how far its start is from the portal.
#define SOLID_PAINT
#define SOLID_FINISH
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
#include "scenes/voyage/shaders/plates.glsl"
uniform vec2 adapted_and_time;

// As in scenes/voyage/models.c and models.h.
const float wall = 1.0, end = 2.0, rings = 0.0, strips = 1.0;
const vec3 air = vec3(0.03, 0.07, 0.13), daylight = vec3(3.2, 3.4, 3.3);

void paint(inout Surface s) {
    if (s.pattern != wall)
        return;
    vec3 p = solid_model_pos;
    vec2 place = vec2(safe_atan(p.x, p.y) * 2.546479 + 0.5, p.z / 10.0);
    float blur = length(surface_offset) * lens_pixel_angle / 3.5, long_blur = blur * length(surface_offset) / 25.0;
    s.colour *= (1.0 + 0.35 * plates(place + vec2(0, solid_extra.y / 10.0), long_blur)) * (1.0 - 0.8 * max(seams(place.x, 0.03, blur), seams(place.y, 0.012, long_blur)));
    // A gallery has windows down its sides. Arrows of light run down the middle of every floor.
    float window = float(solid_extra.x > strips && abs(p.y) < 1.1) * (1.0 - seams(place.y, 0.3, long_blur));
    float arrow = float(p.y < -6.5 && abs(p.x) < 0.9) * seams((p.z - abs(p.x) * 2.0) / 20.0 + adapted_and_time.y, 0.1, long_blur);
    s.colour = mix(mix(s.colour, vec3(1, 0.62, 0.3), window), vec3(0.2, 0.75, 1), arrow);
    s.glow = 1.8 * window + 5.0 * arrow;
}

vec3 finish(Surface s, vec3 light) {
    vec3 p = solid_model_pos;
    float to_portal = max(solid_extra.y + p.z, 0.0), away = length(surface_offset), adapted = adapted_and_time.x;
    vec3 glare = daylight * mix(1.0, 0.25, adapted);
    if (s.pattern == end) {
        solid_alpha = solid_extra.y == 0.0 ? 1.0 - adapted : 1.0;
        light = glare * solid_alpha;
    } else {
        float to_ring = abs(fract(p.z / 20.0 + 0.525) - 0.5) * 20.0, to_strip = length(abs(p.xy) - 5.5);
        vec3 lamps = solid_extra.x == rings    ? vec3(0.2, 0.7, 1.1) * (0.1 + 2.2 / (1.0 + 0.25 * to_ring * to_ring))
                     : solid_extra.x == strips ? vec3(0.8, 0.88, 1) * (0.06 + 1.7 / (1.0 + 0.5 * to_strip * to_strip))
                                           : vec3(1.1, 0.55, 0.22) * (0.12 + 0.9 / (1.0 + 0.2 * p.y * p.y));
        float grazing = 1.0 - abs(dot(s.normal, surface_offset)) / away;
        light += s.colour * lamps * (0.5 - 0.22 * abs(s.normal.z));
        light += glare * (s.colour * 0.6 * max(1.0 - s.normal.z, 0.0) + 0.12 * s.gloss * grazing * grazing * grazing) / (1.0 + to_portal * to_portal / 1600.0);
    }
    // The portal's light carries further through the air than the lamps'.
    float kept = exp(-away * away / (420.0 * 420.0)), portal = float(s.pattern == end && solid_extra.y == 0.0);
    return mix(air, light, mix(kept, 1.0 - smoothstep(500.0, 960.0, away), portal));
}
#endif
