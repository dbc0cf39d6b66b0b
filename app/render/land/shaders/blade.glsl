// Grass, flowers and the fronds of ferns. A blade takes 8 vertex numbers, and uses 2 * SEGMENTS + 1 of them.
#include "render/land/shaders/pass.glsl"
#include "render/shaders/safe.glsl"

VARYING vec4 colour_and_openness;
VARYING vec3 normal;
VARYING vec3 frond; // Across, along, and whether it is one.
flat VARYING vec4 petal; // Its colour, and 1 for a flower or −1 for an ear.

#ifdef VERTEX
#include "gpu/shaders/draw_record.glsl"
#include "gpu/shaders/table.glsl"
#include "render/land/shaders/soil.glsl"
#include "vast/grass.glsl"
#include "vast/wind.glsl"

uniform vec2 sizes_m; // The reach of full density, and the width of a blade there.

// As in render/land/grass_mix.c.
const uint grass = 0u, flower = 1u, fern = 2u, ear = 3u, on_soil = 63u;

void main() {
    // The record is the tile's matrix, with the first blade in its last row.
    vast_decoded_blade blade = vast_blade_decode(table_row(int(record[0].w) + (gl_VertexID >> 3)), grass_m);
    uint kind = blade.tag & 3u;
    float height = float(blade.tag >> 2 & 15u) / 15.0, shade = float(blade.tag >> 6 & 3u) / 3.0, hue = float(blade.tag >> 8 & 3u) / 3.0;
    precise vec3 in_view = mat3(record) * blade.pos + record[3].xyz;
    precise vec3 root = in_view - lens_pos;
    float away = length(root), growth = vast_blade_growth(blade, away), spread = vast_blade_spread(away, sizes_m.x);
    vec2 corner = vast_blade_corner(gl_VertexID & 7, SEGMENTS);

    mat3 axes = land_axes(root);
    vec3 up = axes[1], heading = axes * safe_normalize(vec3(blade.luck.x - 0.501, 0, blade.luck.y - 0.501)), side = cross(up, heading);
    vec3 push = vast_wind_push(wind_phase + vec4(root, 0), axes * wind_direction, up);
    bool stalk = kind == flower || kind == ear;
    vec3 lean = kind == fern ? heading * (0.75 + 0.5 * blade.luck.z) + 0.12 * push
                             : heading * (stalk ? 0.1 : 0.12 + 0.65 * blade.luck.z * blade.luck.z) + (stalk ? 0.3 : 0.5) * push;
    // It parts round an eye that is down in it, and so is not cut by the near plane.
    vec3 aside = root - up * dot(root, up);
    lean = mix(lean, safe_normalize(aside + 1e-5) * 0.16 + lean * 0.3, (1.0 - smoothstep(0.25, 0.45, length(aside))) * (1.0 - smoothstep(0.9, 1.3, away)));
    // What is cut out of a stalk faces the eye.
    side = stalk ? safe_normalize(cross(up, aside) + 1e-5) : side;
    float length_m = height * (kind == fern ? 1.0 + 0.4 * blade.luck.w : stalk ? 0.8 + 0.3 * blade.luck.w : 0.5 + 0.5 * blade.luck.w) * growth;
    // A stalk's last segment is its head.
    bool head = stalk && corner.y > 1.0 - 1.5 / float(SEGMENTS);
    float along = head ? 1.0 - (kind == ear ? 0.17 : 0.07) / max(height, 0.3) * float(SEGMENTS) * (1.0 - corner.y) : corner.y;
    float width_m = kind == fern ? (0.05 + 0.5 * corner.y * (1.25 - corner.y)) * height * sqrt(max(spread, 0.0))
                  : spread * (kind == flower ? 0.09 : kind == ear ? 0.034 : sizes_m.y * (1.0 - 0.4 * corner.y) * mix(0.55, 1.0, smoothstep(0.3, 2.5, away)));
    vec3 offset = root + vast_blade_spine(along, up, lean) * length_m + side * (corner.x * width_m * growth / 2.0);
    gl_Position = clip_from_offset * vec4(offset, 1);

    vec3 place = land_place(root);
    vec4 broad = broad_noise(place, 0.0), middle = middle_noise(place, 0.0);
    vec3 colour = meadow_colour(place, broad, middle), green = colour;
#ifdef MATERIALS
    // It leans to the colour of the material that it grows in: straw on sand, and dark on peat.
    if (blade.tag >> 10 != on_soil) {
        vec4 mean = material_colours[blade.tag >> 10];
        vec3 ground = mean.rgb * weathering(broad, middle);
        colour = grassed(ground, green, mod(material_patterns[blade.tag >> 10].w, 4.0) > 0.0 ? 0.0 : mean.a);
        green = mix(green, min(ground, vec3(0.75, 0.7, 0.4)), 0.5);
    }
#endif
    // Far off, blades become the ground's own colour and face, so that no edge shows where they end.
    float near = 1.0 - smoothstep(0.15, 0.8, away / grass_m);
    vec3 own = mix(green * vec3(0.84, 0.95, 0.95), vec3(0.72, 0.64, 0.36), hue * hue * blade.luck.w * (0.3 + 0.7 * corner.y));
    own = kind == fern ? mix(vec3(0.36, 0.52, 0.2), vec3(0.66, 0.5, 0.2), hue * hue * hue) : own;
    own *= (0.46 + 0.68 * corner.y) * (0.82 + 0.36 * blade.luck.z);
    colour_and_openness = vec4(mix(colour * (1.0 - 0.25 * shade), own, near), (1.0 - 0.5 * shade) * mix(1.0, 0.55 + 0.45 * corner.y, near));
    vec3 face = heading * -sign(dot(heading, root)) + side * corner.x * 0.5;
    normal = up + face * near * (kind == fern ? 0.2 : 0.7);
    frond = vec3(corner, kind == fern);
    petal = hue < 0.4 ? vec4(0.92, 0.9, 0.82, 0) : hue < 0.7 ? vec4(0.95, 0.78, 0.15, 0) : vec4(0.62, 0.42, 0.85, 0);
    petal = kind == ear ? vec4(mix(colour, vec3(0.8, 0.68, 0.4), near), -1) : vec4(mix(colour, petal.rgb, near), kind == flower);
}
#else
#include "render/land/shaders/surface.glsl"

void main() {
    // Leaflets sweep forward from the stem, and taper.
    float aside = abs(frond.x), leaflet = abs(fract(frond.y * 13.0 - aside * 0.9) * 2.0 - 1.0);
    if (frond.z * aside > (frond.y < 0.15 ? 0.08 : 1.35 - 1.35 * leaflet))
        discard;
    // A stalk is cut down to a stem and a head: a disc of petals, or two rows of grains.
    float down_head = (1.0 - frond.y) * float(SEGMENTS);
    bool head = down_head < 1.0 && petal.a != 0.0;
    vec2 arm = vec2(aside, abs(down_head - 0.66) * 1.5);
    float from_heart = length(arm), notch = abs(abs(arm.x - arm.y) / (arm.x + arm.y + 1e-6) - 0.45);
    float grain = fract(down_head * 9.0 + aside * 2.0 + step(0.0, frond.x) * 0.5);
    bool beyond = petal.a > 0.0 ? from_heart > min(0.3 + 0.9 * notch, 0.52) : aside > down_head * (1.0 - down_head) * (0.7 + 1.2 * grain) + 0.05;
    if (petal.a != 0.0 && (head ? beyond && !(down_head > 0.9 && aside < 0.05) : aside > (petal.a > 0.0 ? 0.05 : 0.09)))
        discard;
    vec3 bloom = petal.a > 0.0 ? (from_heart < 0.14 ? vec3(0.9, 0.62, 0.1) : petal.rgb * (0.75 + 0.5 * from_heart)) : petal.rgb * (0.7 + 0.35 * grain);
    // A blade is folded along a pale rib, with veins beside it.
    float across = frond.x / min(down_head + 1e-3, 1.0);
    float ribs = 0.93 + 0.05 * sign(across) + 0.12 * (1.0 - smoothstep(0.0, 0.14, abs(across))) + 0.1 * abs(fract(across * 4.0) - 0.5);
    vec3 colour = colour_and_openness.rgb * (frond.z > 0.0 ? 1.0 - 0.2 * leaflet : ribs);
    write_surface(head ? bloom : colour, normal, colour_and_openness.a, 0.6);
}
#endif
