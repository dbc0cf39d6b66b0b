// Places and morphs a vast_morph_vertex, as vast_terrain_morph does in C.
#ifndef VAST_TERRAIN_GLSL
#define VAST_TERRAIN_GLSL

// The twin of the struct in C.
struct vast_tile_params {
    highp vec4 place; // x, z, step and morph.
    highp vec4 edge_morphs;
    highp vec4 surface; // spacing_m, ring_radius_m and samples_round.
};

// On a ring, put the normal through vast_ring_turn and then the position through vast_ring_bend.
struct vast_decoded_tile_vertex {
    highp vec3 pos;    // Metres. vast_origin_matrix of the anchor's corner and rotation takes it to view space.
    highp vec3 normal; // Unit, in the same axes.
    highp float morph; // From 0 to 1, for attributes of your own.
};

// `number` counts the tile's vertices from 0. `heights_m` are the vertex's two floats, and `tilts` its four shorts,
// read as -1 to 1.
vast_decoded_tile_vertex vast_tile_decode(vast_tile_params tile, highp int number, highp vec2 heights_m,
                                          highp vec4 tilts) {
    highp int row = number / 33, column = number - 33 * row;
    highp float x_edge = column == 0 ? tile.edge_morphs.x : column == 32 ? tile.edge_morphs.y : 0.0;
    highp float z_edge = row == 0 ? tile.edge_morphs.z : row == 32 ? tile.edge_morphs.w : 0.0;
    vast_decoded_tile_vertex vertex;
    vertex.morph = max(tile.place.w, max(x_edge, z_edge));

    // Every other vertex of an edge slides into the one before it. Whole samples are exact in any tile.
    highp vec2 slide = vec2(float(column & 1) * z_edge, float(row & 1) * x_edge);
    highp vec2 samples = tile.place.xy + (vec2(float(column), float(row)) - slide) * tile.place.z;
    // Unlike mix, this is exact at both ends and between two heights that are the same.
    highp float height_m = vertex.morph < 1.0 ? heights_m.x + vertex.morph * (heights_m.y - heights_m.x) : heights_m.y;
    highp vec2 tilt = tilts.xy + vertex.morph * (tilts.zw - tilts.xy);

    // The two tiles that meet on the far side of a ring must go the same way round.
    samples.x -= samples.x < 0.5 * tile.surface.z ? 0.0 : tile.surface.z;
    vertex.pos = vec3(samples.x * tile.surface.x, height_m, samples.y * tile.surface.x);
    vertex.normal = vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.0)), tilt.y);
    return vertex;
}

#endif
