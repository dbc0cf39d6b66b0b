// The twin of `material_block` in render/land/material_looks.h.
layout(std140, binding = 2) uniform Materials {
    vec4 material_colours[64];  // The mean, and how much grass grows on it.
    vec4 material_patterns[64]; // Repeats in a metre across and down, the layer, and flags: 1 if painted, 2 if only a colour.
    vec4 material_phases[64];   // The eye's x and z across the picture, and its z and −y down it.
};

// Wide patches that are paler or warmer, as all real ground has.
vec3 weathering(vec4 broad, vec4 middle) { return 1.0 + broad.r * vec3(0.42, 0.32, 0.2) + middle.r * vec3(0.36, 0.3, 0.2) + 0.16 * middle.a; }
