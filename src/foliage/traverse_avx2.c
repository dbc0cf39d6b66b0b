#define VASTI_WANT_AVX2
#include "foliage/traverse_simd.c" // NOLINT(bugprone-suspicious-include)
