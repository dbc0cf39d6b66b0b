// The twin of `material_block` in render/land/material_looks.h.
layout(std140, binding = 2) uniform Materials {
    vec4 material_colours[64];  // The mean, and how much grass grows on it.
    vec4 material_patterns[64]; // Repeats in a metre across and down, the layer, and a `material_use`, plus 4 if it is only a colour.
    vec4 material_phases[64];   // The eye's x and z across the picture, and its z and −y down it.
};

// Wide patches that are paler or warmer, as all real ground has.
vec3 weathering(vec4 broad, vec4 middle) { return 1.0 + broad.r * vec3(0.42, 0.32, 0.2) + middle.r * vec3(0.36, 0.3, 0.2) + 0.16 * middle.a; }

// From afar, ground that grass grows on shows some of the grass's colour.
vec3 grassed(vec3 colour, vec3 meadow, float turf) { return mix(colour, meadow, 0.4 * turf); }
