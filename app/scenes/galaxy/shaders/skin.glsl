// What the ship's shaders share. Lengths are metres. An instance's `extra` is the way to the sun along the ship's axes,
// and its view units to the metre.
#include "render/shaders/patterns.glsl"
layout(binding = 1) uniform sampler3D clouds;

float pixel_width(vec3 at) { return max(length(dFdx(at)), length(dFdy(at))) + 1e-7; }
float line(float off, float width, float pixel) { return stripe(off, width / 2.0, pixel); }
float lines(float at, float pitch, float width, float pixel) { return stripes(at / pitch, width / 2.0 / pitch, pixel / pitch); }
// From −0.5 to 0.5. It fades as a pixel grows to `widest`.
vec3 noise(vec3 at, float widest, float pixel) {
    return (textureLod(clouds, at, 0.0).xyz - 0.5) * (1.0 - smoothstep(widest / 10.0, widest, pixel));
}
