#include "render/shaders/patterns.glsl"

// From −0.5 to 0.5, and one for each plate. `blur` is a pixel's width, in plates.
float plates(vec2 place, float blur) { return (chance(floor(place)) - 0.5) * (1.0 - smoothstep(0.2, 0.7, blur)); }

// Lines of this width at every whole number.
float seams(float place, float width, float blur) { return stripes(place, width / 2.0, blur); }
