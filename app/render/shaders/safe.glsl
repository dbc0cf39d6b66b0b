// Twins of functions that GLSL leaves undefined at zero, where one GPU gives zero and another a NaN.
#ifndef SAFE_GLSL
#define SAFE_GLSL
vec2 safe_normalize(vec2 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }
vec3 safe_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }
float safe_atan(float y, float x) { return atan(y, x == 0.0 && y == 0.0 ? 1.0 : x); }
#endif
