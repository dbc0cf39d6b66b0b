// Leaves only its shape, its canopy and where its materials are, for soil.glsl to paint. Most of its triangles cover a
// pixel or two, and so would run a long shader many times over.
#include "render/land/shaders/pass.glsl"

#ifndef SHADOW
VARYING vec4 normal_and_above_water_m;
VARYING vec4 canopy;
#endif
#if defined(MATERIALS) && !defined(SHADOW)
VARYING vec4 on_map; // Across and along the tile, its morph and its sharpness, all from 0 to 1.
flat VARYING vec2 pages;
#endif

#ifdef VERTEX
#include "render/land/shaders/tile_vertex.glsl"
layout(location = 2) in vec4 own_canopy;
layout(location = 3) in vec4 parents_canopy;
uniform vec2 split_and_map_side;

void main() {
    vast_decoded_tile_vertex vertex = tile_vertex(vertex_number(), heights);
    vec3 from_eye = offset_of(vertex.pos);
    gl_Position = clip_from_offset * vec4(from_eye, 1);
#ifndef SHADOW
    normal_and_above_water_m = vec4(land_axes(from_eye) * vertex.normal, vertex.pos.y - water_over(vertex.pos.y));
    canopy = mix(own_canopy, parents_canopy, vertex.morph);
#endif
#if defined(MATERIALS) && !defined(SHADOW)
    vec2 samples = vertex.pos.xz / record[2].x - record[0].xy;
    samples.x += samples.x < -0.5 * record[2].z ? record[2].z : 0.0;
    // An edge can be drawn sharp where the map is fine enough to hold any road, or is the finest that there is.
    float width_m = 32.0 * record[0].z * record[2].x * (1.0 + vertex.morph);
    float sharpness = max(smoothstep(1.0, 2.0, width_m * split_and_map_side.x / length(from_eye)), 1.0 - smoothstep(0.7, 2.0, width_m / split_and_map_side.y));
    on_map = vec4(samples / (32.0 * record[0].z), vertex.morph, sharpness);
    pages = record[3].xy;
#endif
}
#elif defined(SHADOW)
void main() {}
#else
#include "render/land/shaders/surface.glsl"
#ifdef MATERIALS
layout(location = 2) out uvec4 map_place;
#endif

void main() {
    albedo_and_openness = canopy;
    normal_and_leafiness = vec4(normal_and_above_water_m.xyz * 0.5 + 0.5, shore_code(normal_and_above_water_m.w));
#ifdef MATERIALS
    // The steps of 8 bits would show as stripes where one way of laying a picture fades into another.
    normal_and_leafiness.xyz += (dither(gl_FragCoord.xy) - 0.5) / 255.0;
    uvec4 steps = uvec4(clamp(on_map, 0.0, 1.0) * vec4(65535, 65535, 63, 31) + 0.5);
    map_place = uvec4(steps.xy, uint(pages.x), uint(pages.y) | steps.z << 5 | steps.w << 11);
#endif
}
#endif
