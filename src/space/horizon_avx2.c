#define VASTI_WANT_AVX2
#include "space/horizon_simd.c" // NOLINT(bugprone-suspicious-include)
