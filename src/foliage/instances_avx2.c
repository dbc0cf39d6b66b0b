#define VASTI_WANT_AVX2
#include "foliage/instances_simd.c" // NOLINT(bugprone-suspicious-include)
