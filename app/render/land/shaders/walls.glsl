// What a ring has for a sky: its two end walls.
#ifndef RING
#error only a ring has walls
#endif
#include "render/land/shaders/pass.glsl"
#include "render/land/shaders/lit_screen.glsl"
#include "render/shaders/safe.glsl"

#ifdef FRAGMENT
#include "render/land/shaders/air.glsl"
#include "render/land/shaders/shade.glsl"
EARLY_TESTS
out vec4 result;

// Lines one unit apart and `width` wide.
float lines(float at, float width, float pixel) { return stripes(at, width / 2.0, 1.5 * pixel); }

// A value for each cell, which fades to a half where a pixel spans them.
float varied(vec2 cell, float pixel) { return mix(chance(floor(cell)), 0.5, smoothstep(0.25, 0.8, pixel)); }

// A town of terraces, each with a garden at its foot and storeys of rooms above, in the shade of the next.
vec3 town(float turn, float rise_m, float pixel_m, vec3 light) {
    const float terrace_m = 48.0, storeys = 12.0, block_m = 56.0, rooms = 14.0;
    float terrace = rise_m / terrace_m, up = fract(terrace), blur = pixel_m / terrace_m, room_blur = blur * storeys;
    float round_m = radians(360.0) * (ring_m - floor(terrace) * terrace_m);
    vec2 block = vec2(turn * ceil(round_m / block_m) + chance(vec2(floor(terrace), 1)), terrace), room = block * vec2(rooms, storeys);
    float own = varied(block, blur), seen = 1.0 - smoothstep(0.2, 0.6, blur);
    vec3 paint = mix(vec3(0.2, 0.2, 0.21), vec3(0.46, 0.38, 0.29), own) * (1.0 - 0.3 * lines(room.y, 0.1, room_blur));
    float glazed = lines(room.x + 0.5, 0.5 + 0.42 * step(0.7, fract(own * 7.0)), room_blur) * lines(room.y + 0.45, 0.52, room_blur);
    glazed *= 1.0 - lines(block.x, 0.14, blur);
    paint = mix(paint, mix(vec3(0.02, 0.035, 0.06), vec3(0.08, 0.14, 0.22), varied(room + 9.0, room_blur)), glazed);
    paint *= 1.0 - 0.55 * lines(block.x, 0.03, blur);
    float lamps = glazed * mix(step(0.86, chance(floor(room))), 0.14, smoothstep(0.3, 1.0, room_blur));

    vec4 leaves = textureLod(noise, vec2(block.x, terrace) * 0.9, log2(max(blur * 230.0, 1e-20)));
    float garden = mix(0.22, 1.0 - smoothstep(-blur, blur, up - 0.2 - 0.5 * (leaves.r - 0.5) - 0.2 * (leaves.a - 0.5)), seen);
    paint = mix(paint, mix(vec3(0.02, 0.06, 0.015), vec3(0.14, 0.2, 0.04), leaves.a) * mix(1.0, 0.4 + 4.0 * up, seen), garden);
    paint *= mix(0.85, 1.0 - 0.65 * smoothstep(0.72, 0.95, up), seen);
    float balcony = lines(terrace, 0.06, blur);
    return mix(paint, vec3(0.55, 0.53, 0.48), balcony) * light + vec3(1.3, 0.8, 0.35) * lamps * (1.0 - garden) * (1.0 - balcony);
}

// The town lies between ribs, as many as the hull has, and round a hub that the line of light comes from.
vec3 wall(vec2 point, float pixel_m) {
    const float tiers = 5.0, spokes = 12.0;
    float out_m = length(point), turn = safe_atan(point.x, -point.y) / radians(360.0), share = out_m / ring_m;
    vec2 bay = vec2(turn * spokes + 0.5, sqrt(max(share, 0.0)) * tiers), pixel = pixel_m / vec2(radians(360.0) * out_m / spokes, 2.0 * sqrt(max(share, 0.0)) * ring_m / tiers);
    vec3 light = skylight * 0.6 + sunlight * 0.17 / (share + 0.2);
    float rib_width = min(0.06 / share, 1.0), from_rib = abs(fract(bay.x + 0.5) - 0.5) / rib_width;
    float shade = (0.35 + 0.65 * smoothstep(0.4, 2.2, from_rib)) * (0.3 + 0.7 * smoothstep(0.0, 0.5, fract(bay.y)));
    vec3 colour = town(turn, ring_m - out_m, pixel_m, light * shade * (0.75 + 0.5 * varied(bay * vec2(3, 4), 0.0)));
    float rib = lines(bay.x, rib_width, pixel.x), plate = varied(vec2(from_rib * 8.0, out_m / 40.0), pixel_m / 30.0);
    vec3 steel = vec3(0.44, 0.43, 0.41) * (0.85 + 0.3 * plate) * (1.0 - 1.6 * min(from_rib * from_rib, 0.25));
    return mix(colour, steel * light, max(rib, lines(bay.y, 0.05, pixel.y) * step(share, 0.9)));
}

// A collar with a ring of light, round the lit tunnel. `arm` is from its middle, in its radii.
vec3 with_portal(vec3 colour, vec2 arm, vec3 direction, float pixel) {
    const float collar = 3.2;
    float out_share = length(arm), turn = safe_atan(arm.x, -arm.y) / radians(360.0) * 24.0;
    vec3 steel = vec3(0.3, 0.3, 0.31) * (0.8 + 0.3 * varied(vec2(turn, out_share * 1.4), pixel)) * (1.0 + 0.4 * arm.y / collar);
    steel *= 1.0 - 0.6 * max(lines(turn, 0.05, pixel * 2.0), lines(out_share * 1.4, 0.06, pixel * 1.4));
    steel = mix(steel, vec3(0.55, 0.16, 0.04), smoothstep(-pixel, pixel, out_share - collar + 0.3)) * (skylight * 0.6 + sunlight * 0.14);
    steel += vec3(0.2, 0.75, 1) * (4.0 * (1.0 - smoothstep(0.04, 0.06 + pixel, abs(out_share - 1.2))) + 0.4 / (1.0 + 30.0 * (out_share - 1.2) * (out_share - 1.2)));

    vec2 slope = direction.xy / direction.z;
    float steep = dot(slope, slope) + 1e-9, along = -dot(arm, slope);
    float deep_m = portal.y * (along + sqrt(max(along * along + steep * (1.0 - out_share * out_share), 0.0))) / steep;
    vec3 tunnel = vec3(0.1, 0.06, 0.03) + vec3(0.25) / (1.0 + 0.1 * deep_m) + vec3(4, 2.2, 0.8) * lines(deep_m / 20.0 + 0.5, 0.06, 0.02 + pixel * deep_m / 8.0);
    colour *= 0.4 + 0.6 * smoothstep(collar, collar + 0.7, length(arm + vec2(0, 0.25)));
    return out_share < 1.0 ? mix(vec3(0.03, 0.07, 0.13), tunnel, exp(-deep_m / 200.0)) : mix(steel, colour, smoothstep(-pixel, pixel, out_share - collar));
}

void main() {
    vec3 direction = safe_normalize(ray);
    bool near = direction.z > 0.0;
    float away = clamp(abs(near ? ends.y : ends.x) / max(abs(direction.z), 1e-6), 0.01, 8.0 * ring_m);
    float pixel_m = away * lens_pixel_angle / max(abs(direction.z), 0.3);
    vec3 offset = direction * away, colour = wall(from_axis(offset), pixel_m);
    if (near && portal.y > 0.0)
        colour = with_portal(colour, (from_axis(offset) - vec2(0, portal.x)) / portal.y, direction, pixel_m / portal.y);
    result = vec4(misted(hazed(colour, offset), offset), 1);
}
#endif
