#define VASTI_WANT_AVX2
#include "foliage/occlusion_simd.c" // NOLINT(bugprone-suspicious-include)
