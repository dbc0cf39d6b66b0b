// The vertices of a tile, for the ground and the water on it. A draw's record starts with the tile's params.
#include "gpu/shaders/draw_record.glsl"
#include "vast/ring.glsl"
#include "vast/terrain.glsl"
layout(location = 0) in vec2 heights;
layout(location = 1) in vec4 tilts;
layout(location = 4) in vec2 water; // A `water_vertex`.
uniform mat4 view_from_land;

int vertex_number() { return gl_VertexID % (33 * 33); }

vast_decoded_tile_vertex tile_vertex(int number, vec2 heights_m) {
    return vast_tile_decode(vast_tile_params(record[0], record[1], record[2]), number, heights_m, tilts);
}

float water_over(float ground_m) { return water.y > 0.0 ? water.x : min(water.x, ground_m); }

vec3 offset_of(vec3 flat_point) {
    precise vec3 point = flat_point;
#ifdef RING
    point = vast_ring_bend(ring_m, point);
#endif
    precise vec3 in_view = (view_from_land * vec4(point, 1)).xyz;
    precise vec3 from_eye = in_view - lens_pos;
#ifdef RING
    from_eye.z = clamp(from_eye.z, ends.x, ends.y);
#endif
    return from_eye;
}
