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
#define ivec2 int2
#define mat4 float4x4
#define sampler2D Texture2D<float>
#define fract frac
#define inversesqrt rsqrt
#define uintBitsToFloat asfloat

float4 vasti_transform(float4x4 by, float4 v) { return mul(by, v); }
float vasti_depth_at(Texture2D<float> depths, int2 texel, int level) { return depths.Load(int3(texel, level)); }

#include "bend.glsl"
#include "billboard.glsl"
#include "cull.glsl"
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
#undef ivec2
#undef mat4
#undef sampler2D
#undef fract
#undef inversesqrt
#undef uintBitsToFloat

#endif
