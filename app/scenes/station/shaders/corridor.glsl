// A corridor under its cove lamps, with patches of sun that sweep in through the windows as it turns.
#include "render/shaders/safe.glsl"
#include "scenes/station/shaders/ring.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
vec3 deck(vec3 blur) {
    float z = abs(place.z), lane = min(half_width * 0.48, 1.1), tiles = 4.0 / bay;
    vec3 colour = mix(vec3(0.3, 0.31, 0.32), vec3(0.045, 0.075, 0.115), stripe(z, lane, blur.z));
    float seams = max(stripes(place.x * tiles, 0.008, blur.x * tiles), stripes(place.z * tiles + 0.5, 0.008, blur.z * tiles));
    colour *= 1.0 - 0.5 * seams;
    // Arrows point the way that the floor moves.
    float arrow = stripes((place.x + z) / bay + 0.5, 0.035 / bay, (blur.x + blur.z) / bay) * stripe(z, 0.2, blur.z);
    return mix(colour, vec3(0.85, 0.45, 0.06), max(arrow, stripe(z - lane, 0.018, blur.z)));
}

vec3 readout(vec3 colour) {
    vec2 at = vec2(place.x * 26.0, place.y * 40.0);
    float length_of_row = chance(vec2(floor(at.y), floor(at.x / 7.0) + floor(time * 0.7 + at.y * 0.13)));
    return colour * (0.12 + 1.8 * step(0.45, fract(at.y)) * step(fract(at.x / 7.0), length_of_row * 0.85));
}

float sun_through_window() {
    vec3 at = place + to_sun * ((half_width - place.z) / to_sun.z);
    float top = ceiling - lintel;
    vec2 inside = vec2(bay / 2.0 - jamb, (top - sill) / 2.0) - abs(vec2((fract(at.x / bay + 0.5) - 0.5) * bay, at.y - (top + sill) / 2.0));
    return smoothstep(0.0, 0.04, min(min(inside.x, inside.y), (inside.x + inside.y - 0.3) * 0.7));
}

vec3 finish(Surface s, vec3 unused) {
    vec3 normal = safe_normalize(facing), eye = safe_normalize(to_eye), blur = fwidth(place) + 1e-5;
    if (s.pattern == GROUND) {
        s.gloss = 0.55 * s.colour.g;
        s.colour *= deck(blur);
    }
    if (s.pattern == PANELS)
        s.colour *= 1.0 - 0.55 * stripes(place.x * 4.0 / bay, 0.006, blur.x * 4.0 / bay);

    // The nearest stretch of lamp stands for them all.
    float along = (fract(place.x / bay + 0.5) - 0.5) * bay, cove = half_width - 0.3;
    vec3 lamp = safe_normalize(vec3(-0.6 * along * (1.0 - 4.0 * along * along / (bay * bay)), ceiling + 0.4 - place.y, clamp(place.z * 0.3, -cove, cove) - place.z));
    float pool = 0.8 + 0.2 * cos(6.2832 * along / bay), height = clamp(place.y / ceiling, 0.0, 1.0);
    float corner = length(vec2(max(half_width - abs(place.z), 0.0), max(min(place.y, ceiling - place.y), 0.0)));
    vec3 light = vec3(1, 0.88, 0.72) * pool * (0.6 + 0.5 * height) * max(dot(normal, lamp), 0.0);
    light += mix(vec3(0.12, 0.15, 0.21), vec3(0.3, 0.28, 0.26), height) * pool;
    light *= 0.55 + 0.45 * min(corner * 2.2, 1.0);
    light += vec3(2.4, 2.1, 1.7) * max(dot(normal, to_sun), 0.0) * sun_through_window();

    // What is glossy mirrors the lamps.
    vec3 mirrored = reflect(-eye, normal), hit = place + mirrored * ((ceiling - place.y) / max(mirrored.y, 0.05));
    float streak = max(1.0 - abs(abs(hit.z) - cove) * 2.5, 0.0), grazing = 1.0 - abs(dot(eye, normal));
    vec3 colour = s.colour * (light + s.glow) + s.gloss * (0.05 + 0.6 * grazing * grazing * grazing) * (0.12 + streak * streak * step(0.05, mirrored.y));
    if (s.pattern == SCREEN)
        colour = readout(s.colour);
    if (solid_extra.x > 1.0)
        colour = in_spoke(s);
    return s.pattern == HULL ? in_space(s) * (1.0 - 0.4 * stripes(place.x / bay + 0.5, 0.02, blur.x / bay) * step(solid_extra.x, 0.0)) : colour;
}
#endif
