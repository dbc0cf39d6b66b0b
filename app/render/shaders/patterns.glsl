// Luck, and marks that fade to their mean as they grow finer than a pixel. `blur` is a pixel's width, in their units.
#ifndef PATTERNS_GLSL
#define PATTERNS_GLSL
float square(float x) { return x * x; }

// Three numbers from 0 to 1 for a cell, after Hoskins, "Hash without sine", 2014.
vec3 chances(vec3 cell) {
    cell = fract(cell * vec3(0.1031, 0.103, 0.0973));
    cell += dot(cell, cell.yxz + 33.33);
    return fract((cell.xxy + cell.yxx) * cell.zyx);
}
float chance(vec3 cell) { return chances(cell).x; }
float chance(vec2 cell) { return chance(cell.xyx); }

// From 0 to 1, and evenly spread among neighbouring pixels: Roberts's R2 sequence.
float dither(vec2 pixel) { return fract(dot(pixel, vec2(0.7549, 0.5698))); }

// How much of a pixel lies within `half_width` of zero.
float stripe(float at, float half_width, float blur) {
    return clamp((half_width - abs(at)) / blur + 0.5, 0.0, min(2.0 * half_width / blur, 1.0));
}

// Such a stripe at every whole number.
float stripes(float at, float half_width, float blur) {
    return mix(stripe(fract(at + 0.5) - 0.5, half_width, blur), 2.0 * half_width, clamp(2.0 * blur - 1.0, 0.0, 1.0));
}
#endif
