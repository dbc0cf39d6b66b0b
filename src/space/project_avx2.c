#define VASTI_WANT_AVX2
#include "space/project_simd.c" // NOLINT(bugprone-suspicious-include)
