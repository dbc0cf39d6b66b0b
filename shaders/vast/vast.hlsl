// All of the includes, for HLSL. They need to be beside it: they keep to what the two languages share, so that one
// text serves both. Include it before any macro of your own with one of the names below.
#ifndef VAST_HLSL
#define VAST_HLSL

#define highp
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define uvec3 uint3
#define uvec4 uint4
#define fract frac
#define inversesqrt rsqrt
#define uintBitsToFloat asfloat

#include "bend.glsl"
#include "billboard.glsl"
#include "grass.glsl"
#include "plant.glsl"
#include "ring.glsl"
#include "terrain.glsl"
#include "wind.glsl"

#undef highp
#undef vec2
#undef vec3
#undef vec4
#undef uvec3
#undef uvec4
#undef fract
#undef inversesqrt
#undef uintBitsToFloat

#endif
