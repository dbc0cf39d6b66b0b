// Dry land and what stands on it. Its faces are flat and matt, and many are smaller than a pixel, so all that can be is
// worked out at their corners. With FAR, which is beyond the shadow map, that is everything.
// An instance sinks by `extra.x` as it nears a distance of `extra.y`, so that trees grow into sight and do not pop.
#define SOLID_WARP
#define SOLID_FINISH
#include "render/shaders/mesh_renderer.glsl"
#include "scenes/runner/shaders/air.glsl"

VARYING vec3 shaded; // What reaches the lens of the surface in shadow,
VARYING vec3 sunlit; // what the sun adds to that,
VARYING vec3 airlit; // and what the air does.

#ifdef VERTEX
void warp(inout vec3 pos, inout vec3 normal, vec4 extra) {
    pos.y -= extra.x * smoothstep(0.7 * extra.y, extra.y, length(pos.xz - lens_pos.xz));
    vec3 offset = pos - lens_pos;
    vec4 air = veil(offset);
    vec3 colour = vertex_colour * (1.0 - air.a);
    shaded = colour * (ambient(normal) + vertex_material.x);
    sunlit = colour * sun_colour * max(dot(normal, sun), 0.0);
    airlit = air.rgb * air.a;
#ifdef FAR
    vec4 grain = textureLod(noises, (lens_place.xz + offset.xz) / grain_m, 3.0) * 2.0 - 1.0;
    airlit += (shaded + sunlit) * (vertex_material.z == ground_pattern ? mottle(grain) : 1.0);
#endif
}
#elif defined(FAR)
vec3 finish(Surface s, vec3 unused) { return airlit; }
#else
vec3 finish(Surface s, vec3 unused) {
    float grain = mottle(noise_at(surface_offset.xz, grain_m, vec2(0)));
    return airlit + (shaded + sunlit * sun_reaching(s)) * (s.pattern == ground_pattern ? grain : 1.0);
}
#endif
