// The bend of <vast/track/bend.h>, for HLSL. It needs bend.glsl beside it, which holds the one text of both.
#ifndef VAST_BEND_HLSL
#define VAST_BEND_HLSL

#define highp
#define vec3 float3
#include "bend.glsl"
#undef vec3
#undef highp

#endif
