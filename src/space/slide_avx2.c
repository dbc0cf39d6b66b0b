#define VASTI_WANT_AVX2
#include "space/slide_simd.c" // NOLINT(bugprone-suspicious-include)
