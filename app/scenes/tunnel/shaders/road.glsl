// The track and the city. An instance's `extra` is, for a piece of track: how far along the grain it starts, the tones
// of the lamps at its two ends, and its parts. For a block of the city: a random number, its tone twice, and its kind.
#define SOLID_WARP
#define SOLID_MODEL
#define SOLID_FINISH
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"
#include "scenes/tunnel/shaders/night.glsl"

VARYING vec3 straight;
flat VARYING vec3 near_lamp;
flat VARYING vec3 far_lamp;
VARYING vec3 accent;

#ifdef VERTEX
void warp(inout vec3 pos, inout vec3 normal, vec4 extra) {
    straight = pos - bend.pivot;
    near_lamp = tones[2 * int(extra.y)].rgb;
    far_lamp = tones[2 * int(extra.z)].rgb;
    accent = mix(tones[2 * int(extra.y) + 1].rgb, tones[2 * int(extra.z) + 1].rgb, clamp(-vertex_pos.z / segment_length, 0.0, 1.0));
    normal = vast_bend_normal(bend, pos, normal);
    pos = vast_bend_point(bend, pos);
}
#elif !defined(SHADOW)
#include "scenes/tunnel/shaders/beams.glsl"
layout(binding = 0) uniform sampler2D grain;

// As in structure.h and city.c.
const float concrete = 0.0, asphalt = 1.0, bar_glass = 2.0, neon = 3.0, city = 4.0;
const int has_walls = 1, has_roof = 2;
const float tower = 0.0, beam = 1.0, sign_board = 2.0;

// The share of a window `width` wide about `x` that is covered by marks which fill `duty` of each unit.
float marks(float x, float duty, float width) {
    vec2 ends = x + vec2(-0.5, 0.5) * max(width, 1e-3), covered = floor(ends) * duty + min(fract(ends), duty);
    return (covered.y - covered.x) / (ends.y - ends.x);
}

// What repeats with each segment would seem to stand or run backwards once a frame covers half of one, so it fades
// to its mean before then.
float pulse_contrast() { return 1.0 - smoothstep(0.36, 0.5, frame_step / segment_length); }

// Marks along the track, smeared as an open shutter would leave them.
float passing_marks(float along, float duty, float blur) {
    return mix(duty, marks(along / segment_length, duty, (blur + frame_step / 2.0) / segment_length), pulse_contrast());
}

// Makes it concrete or asphalt, and gives how wet it is. The grain is drawn out along the track, since fine detail
// would jump about from frame to frame.
float paint_track(inout Surface s, vec3 blur) {
    vec3 p = solid_model_pos;
    float along = solid_extra.x - p.z;
    vec2 rough = texture(grain, vec2((p.x + p.y * 1.3 * abs(solid_model_normal.x)) / 9.0, along / 320.0)).rg;
    if (s.pattern != asphalt) {
        float joints = 1.0 - 0.55 * marks(p.y / 1.25, 0.04, blur.y / 1.25) * abs(solid_model_normal.x);
        s.colour *= (0.55 + 0.5 * rough.r + 0.4 * rough.g) * joints * (1.0 - 0.45 * passing_marks(along + 1.0, 0.1, blur.z));
        return 0.0;
    }
    float dashes = passing_marks(along - 6.0, 0.4, blur.z);
    float lines = stripe(abs(p.x) - 2.2, 0.09, blur.x) * dashes + stripe(abs(p.x) - 6.6, 0.1, blur.x);
    s.colour = mix(s.colour * (0.5 + rough.g), vec3(0.75), lines);
    s.glow = 0.2 * lines;
    return (0.3 + 0.7 * smoothstep(0.3, 0.65, rough.r)) * (0.7 + 0.6 * rough.g) * (1.0 - 0.7 * lines);
}

// The lamp at one end of the segment, whose light ends at the other.
float lamp_light(vec3 p, vec3 normal, float along) {
    vec3 towards = vec3(bar - vec2(0, 0.4) - p.xy, along);
    float span = dot(towards, towards), window = square(max(1.0 - square(along / segment_length), 0.0));
    return max(dot(normal, towards), 0.0) * inversesqrt(max(span, 1e-20)) / (span + 4.0) * window;
}

// Under the bar, which is always overhead.
float bike_shadow(vec3 p) {
    vec2 from = vec2(p.x - bike_x, p.z);
    float body = length(vec2(from.x - 0.7 * sin(lean) - 0.12 * bike_x, from.y) / vec2(0.5 + 0.5 * abs(sin(lean)), 1.3));
    float tyre = length(vec2(from.x, abs(from.y) - 0.72) / vec2(0.2, 0.5));
    return mix(0.25, 1.0, smoothstep(0.45, 1.25, body)) * mix(0.2, 1.0, smoothstep(0.3, 1.2, tyre));
}

vec3 beam_light(vec3 p, vec3 normal) {
    p.x -= bike_x;
#ifdef COARSE
    vec2 beams = painted_beams(p);
#else
    mat2 upright = mat2(cos(lean), sin(lean), -sin(lean), cos(lean));
    vec2 beams = beams_on(vec3(upright * p.xy, p.z), vec3(upright * normal.xy, normal.z));
#endif
    return beams.x * vec3(0.85, 0.93, 1) + beams.y * vec3(1, 0.02, 0.015) * (1.0 + 3.0 * braking);
}

vec3 shade_track(Surface s, vec3 blur, vec3 lamp) {
    float wet = paint_track(s, blur);
    vec3 p = straight, normal = solid_model_normal;
    float open = (int(solid_extra.w) & has_roof) != 0 ? 0.0 : 1.0;
    if (abs(p.x) > wall_x + 0.02 || p.y > ceiling_y + 0.02)
        return s.colour * (air(vec3(0, 0.15, 0)) + 0.04 * max(dot(to_compass(s.normal), moon), 0.0) + 0.035 * accent);
    vec3 pools = near_lamp * lamp_light(p, normal, -solid_model_pos.z) + far_lamp * lamp_light(p, normal, -segment_length - solid_model_pos.z);
    float overhead = line_light(bar, p, normal);
    vec3 light = mix(lamp * overhead * 1.5, pools * 22.0, pulse_contrast()) + lamp * (0.55 * overhead + 0.012);
    light += accent * 0.75 * line_light(vec2(sign(p.x) * strip.x, strip.y + 0.25), p, normal) + open * vec3(0.03, 0.04, 0.08);
    vec3 sent = s.colour * (light + beam_light(p, normal) * (s.pattern == asphalt ? 1.0 : 0.45) + s.glow);
    if (s.pattern != asphalt)
        return sent;
    vec3 ray = safe_normalize(p - eye) * vec3(1, -1, 1);
    vec3 mirrored = mirrored_lights(p, ray, 0.1 - 0.04 * wet, lamp, accent) + air(ray) * (int(solid_extra.w) == has_walls + has_roof ? 0.0 : 0.5);
    return (sent + mirrored * wet * (0.04 + fresnel(ray.y + 0.06))) * bike_shadow(p);
}

vec3 shade_city(Surface s, vec3 blur) {
    vec3 p = solid_model_pos, normal = solid_model_normal;
    vec3 wall = vec3(0.004, 0.006, 0.011) * (1.0 + 3.0 * max(dot(to_compass(s.normal), moon), 0.0)) +
                0.012 * air(vec3(s.normal.x, 0.05, s.normal.z));
    if (solid_extra.w == sign_board)
        return accent * 3.0;
    if (solid_extra.w == beam)
        return wall * 2.0 + near_lamp * 0.12 * line_light(bar, straight, normal);
    bool side = abs(normal.x) > 0.5;
    vec2 size = vec2(3.0 + 4.0 * fract(solid_extra.x * 7.0), 3.6), cell = vec2(side ? p.z : p.x, p.y) / size;
    vec2 width = vec2(side ? blur.z + frame_step / 2.0 : blur.x, blur.y) / size;
    float floor_lit = chance(vec3(floor(cell.y), solid_extra.x * 91.0, 3)), room = chance(vec3(floor(cell), solid_extra.x * 57.0 + normal.x));
    float busy = 0.08 + 0.6 * floor_lit * floor_lit * floor_lit;
    // Windows that are smaller than a pixel give way to their mean.
    float lit = mix(step(1.0 - busy, room) * (0.3 + fract(room * 37.0)), busy * 0.8, smoothstep(0.5, 1.5, width.x));
    lit = mix(lit, 0.18, smoothstep(0.5, 1.5, width.y));
    vec3 glass = mix(vec3(1, 0.55, 0.22), vec3(0.35, 0.7, 1), step(0.55, fract(solid_extra.x * 13.0)));
    return wall + glass * 0.75 * lit * marks(cell.x, 0.72, width.x) * marks(cell.y, 0.42, width.y) * (1.0 - abs(normal.y));
}

vec3 fogged(vec3 light, Surface s, vec3 lamp) {
    float span = length(surface_offset);
    vec3 sky = air(surface_offset / span);
    float clear = 1.0 / square(1.0 + span / 1500.0);
    if (s.pattern == city)
        clear *= smoothstep(-170.0, -10.0, straight.y);
    light = mix(sky, light, clear);
    // The air of a tunnel is thicker, and lit by its lamps.
    light = mix(lamp * 0.07 + accent * 0.05, light, 1.0 / (1.0 + enclosure * min(span, 400.0) / 260.0));
    float gone = max(-straight.z / reach.x, straight.z / reach.y);
    return mix(light, sky, smoothstep(0.45, 1.0, gone));
}

vec3 finish(Surface s, vec3 unused) {
    vec3 blur = fwidth(solid_model_pos) + 1e-4, light;
    vec3 lamp = mix(near_lamp, far_lamp, clamp(-solid_model_pos.z / segment_length, 0.0, 1.0));
    if (s.pattern == city)
        light = shade_city(s, blur);
    else if (s.pattern == bar_glass)
        light = lamp * (2.2 + 9.0 * passing_marks(solid_extra.x - solid_model_pos.z + 3.0, 0.3, blur.z));
    else if (s.pattern == neon)
        light = accent * s.glow;
    else
        light = shade_track(s, blur, lamp);
    return fogged(light, s, s.pattern == city ? bike_lamp.rgb : lamp);
}
#endif
