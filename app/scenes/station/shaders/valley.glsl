// Open land under steady daylight from the roof, fading into the haze of its own air.
#include "render/shaders/safe.glsl"
#include "scenes/station/shaders/ring.glsl"

#if defined(FRAGMENT) && !defined(SHADOW)
const vec3 DAYLIGHT = vec3(-0.24, 0.88, 0.41), HAZE = vec3(0.42, 0.55, 0.72);

// It repeats with the bays' designs, so that the ring has no seam.
float mottle(vec2 at, float cells_a_bay) {
    at *= cells_a_bay / bay;
    vec2 cell = floor(at), f = smoothstep(0.0, 1.0, at - cell), x = mod(cell.x + vec2(0, 1), 8.0 * cells_a_bay);
    return mix(mix(chance(vec2(x.x, cell.y)), chance(vec2(x.y, cell.y)), f.x),
               mix(chance(vec2(x.x, cell.y + 1.0)), chance(vec2(x.y, cell.y + 1.0)), f.x), f.y);
}

vec3 land(vec3 blur, float grain, float grazing) {
    float turn = 6.2832 * place.x / bay, z = abs(place.z), broad = mottle(place.xz, 4.0);
    vec3 colour = mix(vec3(0.07, 0.19, 0.025), vec3(0.2, 0.3, 0.05), broad) * (0.8 + 0.4 * grain);
    // Strips of crops on the far lawn.
    float crop = chance(vec2(mod(floor(place.x / bay + 0.5), 8.0), floor(place.z / 9.0)));
    vec3 field = mix(vec3(0.5, 0.38, 0.07), vec3(0.25, 0.16, 0.42), step(0.87, crop)) * (0.65 + 0.7 * stripes(place.z, 0.25, blur.z));
    colour = mix(colour, field * (0.8 + 0.4 * grain), step(0.62, crop) * step(18.0, place.z));

    float span = min(half_width * 0.55, 22.0) - 4.0, river = place.z + 4.0 + span * (0.55 + 0.17 * sin(turn / 4.0) + 0.06 * sin(turn * 0.625));
    vec3 water = mix(vec3(0.015, 0.1, 0.13), vec3(0.2, 0.38, 0.55), grazing * grazing * grazing * (0.7 + 0.6 * grain));
    colour = mix(colour, vec3(0.4, 0.35, 0.24), stripe(river, span * 0.2 + 0.4, blur.z));
    colour = mix(colour, water, stripe(river, span * 0.2, blur.z));

    float flags = 32.0 / bay, joints = max(stripes(place.x * flags, 0.02, blur.x * flags), stripes(place.z * flags, 0.02, blur.z * flags));
    vec3 paving = vec3(0.46, 0.4, 0.33) * (0.85 + 0.25 * chance(mod(floor(place.xz * flags), 256.0))) * (1.0 - 0.45 * joints);
    float path = max(stripe(z, 2.4, blur.z), stripes(place.x / bay / 2.0, 0.45 / bay, blur.x / bay / 2.0));
    return mix(colour, paving, path);
}

vec3 facade(vec3 wall, vec3 normal, vec3 blur) {
    bool end = abs(normal.x) > 0.5;
    float across = 12.0 / bay;
    vec2 at = vec2((end ? place.z : place.x) * across, place.y / 3.0), soft = vec2((end ? blur.z : blur.x) * across, blur.y / 3.0);
    float pane = stripes(at.x + 0.5, 0.34, soft.x) * stripes(at.y + 0.48, 0.24, soft.y), room = chance(vec2(mod(floor(at.x), 96.0), floor(at.y)));
    return mix(wall, room > 0.8 ? vec3(1.6, 1.1, 0.5) : vec3(0.04, 0.08, 0.12) * (1.0 + room), pane);
}

vec3 finish(Surface s, vec3 unused) {
    vec3 normal = safe_normalize(facing), blur = fwidth(place) + 1e-5;
    float distance = length(to_eye);
    float grain = mix(mottle(place.xz + place.y * vec2(0.7, 1.3), 96.0), 0.5, min((blur.x + blur.z) * 2.0, 1.0));
    if (s.pattern == GROUND)
        s.colour *= land(blur, grain, 1.0 - abs(to_eye.y) / distance);
    if (s.pattern == FACADE)
        s.colour = facade(s.colour, normal, blur);
    if (s.pattern == LEAVES)
        s.colour *= 0.45 + 1.1 * grain;
    if (s.pattern == PANELS)
        s.colour *= 1.0 - 0.35 * max(stripes(place.x * 4.0 / bay, 0.02, blur.x * 4.0 / bay), stripes(place.y / 4.0, 0.03, blur.y / 4.0));
    vec3 light = vec3(1.35, 1.22, 1) * max(dot(normal, DAYLIGHT), 0.0) + mix(vec3(0.24, 0.25, 0.17), vec3(0.32, 0.38, 0.48), 0.5 + 0.5 * normal.y);
    // Beyond the roof there is no air, so only so much of the way is hazy.
    float air = min(distance, 4.0 * sqrt(max(radius * ceiling, 0.0)) * ceiling / max(ceiling, abs(to_eye.y) * 0.5));
    vec3 colour = mix(HAZE, s.colour * (light + s.glow), exp(-air / 1500.0));
    if (solid_extra.x > 1.0)
        colour = in_spoke(s);
    return s.pattern == HULL ? in_space(s) : colour;
}
#endif
