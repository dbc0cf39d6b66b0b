#define VASTI_WANT_AVX2
#include "core/simd.c" // NOLINT(bugprone-suspicious-include)
