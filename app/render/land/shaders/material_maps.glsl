// Which materials lie at a pixel of the ground. render/land/material_maps.c writes the pages.
layout(binding = 5) uniform usampler2D map_places;
layout(binding = 8) uniform sampler2DArray material_maps;

const float soil = 64.0;

struct material_mix {
    vec3 materials, weights; // The strongest first.
    float sharpness;         // From 0, where a texel may be wider than a road, to 1.
};

// Keeps the four largest, in order.
vec4 ranked(vec4 best, float key) { return max(best, min(vec4(1e9, best.xyz), key)); }

material_mix materials_at(ivec2 pixel) {
    uvec4 place = texelFetch(map_places, pixel, 0);
    int count = int(place.w & 31u);
    float morph = float(place.w >> 5 & 63u) / 63.0;
    ivec3 size = textureSize(material_maps, 0);
    int side = (2 * size.x - 1) / 3, pages_a_layer = size.y / side;
    vec2 texel = vec2(place.xy) / 65535.0 * float(side - 1);
    // A key is a weight and a material in one float, so that one comparison sorts both.
    vec4 best = vec4(count == 0 ? 4096.0 * 128.0 + float(place.z) : 0.0, 0, 0, 0);
    for (int i = 0; i < count; i++) {
        int page = int(place.z) + i, layer = page / pages_a_layer, row = (page - layer * pages_a_layer) * side;
        layer -= layer < size.z ? 0 : size.z;
        vec2 corner = vec2(0.5, float(row) + 0.5);
        vec4 own = textureLod(material_maps, vec3((corner + texel) / vec2(size.xy), layer), 0.0);
        vec4 parents = textureLod(material_maps, vec3((corner + vec2(side, 0) + 0.5 * texel) / vec2(size.xy), layer), 0.0);
        vec4 keys = floor(mix(own, parents, morph) * 4096.0) * 128.0 + round(255.0 * texelFetch(material_maps, ivec3(size.x - 1, row + side - 1, layer), 0));
        best = ranked(ranked(ranked(ranked(best, keys.x), keys.y), keys.z), keys.w);
    }
    vec4 weights = floor(best / 128.0);
    // Less the fourth, so that no line shows where it and the third change places.
    vec3 kept = weights.xyz - weights.w + vec3(1, 0, 0);
    return material_mix(best.xyz - 128.0 * weights.xyz, kept / (kept.x + kept.y + kept.z), float(place.w >> 11) / 31.0);
}
