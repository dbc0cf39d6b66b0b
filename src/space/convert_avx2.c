#define VASTI_WANT_AVX2
#include "space/convert_simd.c" // NOLINT(bugprone-suspicious-include)
