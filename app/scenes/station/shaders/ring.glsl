// Bends flat models round the ring, so that light and patterns can be worked out on the flat.
#define SOLID_WARP
#define SOLID_FINISH
#include "render/shaders/patterns.glsl"
#include "render/shaders/safe.glsl"
#include "render/shaders/mesh_renderer.glsl"
#include "vast/ring.glsl"

layout(std140, binding = 0) uniform Ring {
    mat4 view_from_ring;
    float radius, bay, half_width, ceiling;
    float sill, jamb, lintel, anchor_x;
    vec3 ring_sun;
    float time;
};

const float GROUND = 1.0, PANELS = 2.0, SCREEN = 3.0, FACADE = 4.0, LEAVES = 5.0, HULL = 6.0;

#ifndef SHADOW
VARYING vec3 place; // These four are on the flat.
VARYING vec3 facing;
VARYING vec3 to_eye;
VARYING vec3 to_sun;
#endif

#ifdef VERTEX
void warp(inout vec3 pos, inout vec3 normal, vec4 extra) {
    bool rigid = extra.x > 0.0;
    vec3 flat_pos = pos;
    if (rigid)
        flat_pos.xy = vec2(safe_atan(pos.x, radius - pos.y) * radius, radius - length(vec2(pos.x, radius - pos.y)));
    vec3 ahead = vast_ring_turn(radius, flat_pos, vec3(1, 0, 0));
    mat3 turn = mat3(ahead, -ahead.y, ahead.x, 0, 0, 0, 1);
    if (!rigid) {
        pos = vast_ring_bend(radius, pos);
        normal = turn * normal;
    }
    pos = (view_from_ring * vec4(pos, 1)).xyz;
#ifndef SHADOW
    place = flat_pos + vec3(anchor_x, 0, 0);
    facing = normal * turn;
    to_eye = (lens_pos - pos) * mat3(view_from_ring) * turn;
    to_sun = ring_sun * turn;
#endif
    normal = mat3(view_from_ring) * normal;
}
#elif !defined(SHADOW)
// Under the sun, the planet's blue light, and nothing else.
vec3 in_space(Surface s) {
    float sunlit = max(dot(s.normal, mat3(view_from_ring) * ring_sun), 0.0);
    return s.colour * (vec3(1.9, 1.8, 1.65) * sunlit + vec3(0.08, 0.13, 0.22) * (1.2 - s.normal.z) + s.glow);
}

// The hub and the lift have lamps of their own, and the sun and the planet shine in on them as they turn.
vec3 in_spoke(Surface s) {
    vec3 view = safe_normalize(surface_offset), to_sun = mat3(view_from_ring) * ring_sun;
    float facing = abs(dot(s.normal, view)), glint = square(square(square(square(max(dot(reflect(view, s.normal), to_sun), 0.0)))));
    vec3 light = vec3(0.5, 0.44, 0.36) * (0.12 + 0.7 * facing * facing) + vec3(0.9, 0.82, 0.7) * max(dot(s.normal, to_sun), 0.0) +
                 vec3(0.03, 0.08, 0.18) * (1.0 - s.normal.z);
    return s.colour * (light + s.glow) + s.gloss * glint * 0.5;
}
#endif
