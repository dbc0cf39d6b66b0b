#include <vast/foliage/wind.h>

// In two's complement the low bits are the remainder, of a negative number too.
static float reduced(vast_fixed value) {
    return (float)((double)(value.lo & (((uint64_t)VAST_WIND_PERIOD << 32) - 1)) * 0x1p-32);
}

void vast_wind_phase(const vast_pos *pos, vast_fixed time, float *phase) {
    phase[0] = reduced(pos->x);
    phase[1] = reduced(pos->y);
    phase[2] = reduced(pos->z);
    phase[3] = reduced(time);
}
