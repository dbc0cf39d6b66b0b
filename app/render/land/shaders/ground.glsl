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
layout(location = 0) in float height;
layout(location = 1) in vec2 tilt;
layout(location = 2) in vec4 vertex_canopy;
uniform mat4 view_from_land;
uniform float spacing_m;
uniform float samples_round;

void main() {
    vec3 tile = record[0].xyz; // Its corner and its step, in samples of the finest level.
    int index = gl_VertexID % (33 * 33);
    precise vec2 samples = tile.xy + vec2(index % 33, index / 33) * tile.z;
    precise vec3 point = vec3(samples.x * spacing_m, height, samples.y * spacing_m);
#ifdef RING
    // By the same way round for the two tiles that meet opposite.
    point.x = (samples.x - samples_round * floor((samples.x + 0.5) / samples_round + 0.5)) * spacing_m;
    point = vast_ring_bend(ring_m, point);
#endif
    precise vec3 in_view = (view_from_land * vec4(point, 1)).xyz;
    precise vec3 from_eye = in_view - lens_pos;
#ifdef RING
    from_eye.z = clamp(from_eye.z, ends.x, ends.y);
#endif
    gl_Position = clip_from_offset * vec4(from_eye, 1);
#ifndef SHADOW
    normal = land_axes(from_eye) * vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.0)), tilt.y);
    canopy = vertex_canopy;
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
