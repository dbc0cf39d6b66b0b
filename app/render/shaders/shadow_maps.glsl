// Reads the maps of render/shadow_maps.h. COARSE takes one sample in place of four.
layout(binding = 7) uniform sampler2DArrayShadow shadow_maps;

// From a map's clip space.
vec4 shadow_lookup(int map, vec3 in_map) { return vec4(in_map.xy * 0.5 + 0.5, map, in_map.z); }

// The share of the sun that is not hidden.
float unshadowed(vec4 lookup) {
#ifdef COARSE
    return texture(shadow_maps, lookup);
#else
    vec4 step = vec4(0.9, 0.35, 0, 0) / float(textureSize(shadow_maps, 0).x), across = vec4(-step.y, step.x, 0, 0);
    return (texture(shadow_maps, lookup + step) + texture(shadow_maps, lookup - step) +
            texture(shadow_maps, lookup + across) + texture(shadow_maps, lookup - across)) / 4.0;
#endif
}
