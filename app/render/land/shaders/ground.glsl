// Leaves only its shape and its canopy, for soil.glsl to paint. Most of its triangles cover a pixel or two, and so
// would run a long shader many times over.
#include "render/land/shaders/pass.glsl"

#ifndef SHADOW
VARYING vec3 normal;
VARYING vec4 canopy;
#endif

#ifdef VERTEX
#include "gpu/shaders/draw_record.glsl"
#include "vast/ring.glsl"
#include "vast/terrain.glsl"
layout(location = 0) in vec2 heights;
layout(location = 1) in vec4 tilts;
layout(location = 2) in vec4 own_canopy;
layout(location = 3) in vec4 parents_canopy;
uniform mat4 view_from_land;

void main() {
    vast_decoded_tile_vertex vertex =
        vast_tile_decode(vast_tile_params(record[0], record[1], record[2]), gl_VertexID % (33 * 33), heights, tilts);
    precise vec3 point = vertex.pos;
#ifdef RING
    point = vast_ring_bend(ring_m, point);
#endif
    precise vec3 in_view = (view_from_land * vec4(point, 1)).xyz;
    precise vec3 from_eye = in_view - lens_pos;
#ifdef RING
    from_eye.z = clamp(from_eye.z, ends.x, ends.y);
#endif
    gl_Position = clip_from_offset * vec4(from_eye, 1);
#ifndef SHADOW
    normal = land_axes(from_eye) * vertex.normal;
    canopy = mix(own_canopy, parents_canopy, vertex.morph);
#endif
}
#elif defined(SHADOW)
void main() {}
#else
#include "render/land/shaders/surface.glsl"

void main() {
    albedo_and_openness = canopy;
    normal_and_leafiness = vec4(normal * 0.5 + 0.5, 0);
}
#endif
