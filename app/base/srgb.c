#include "base/srgb.h"

#include <math.h>

uint8_t srgb_from_linear(float linear) {
    double value = linear > 0 ? fmin(linear, 1) : 0;
    return (uint8_t)lround(255 * (value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

float srgb_to_linear(uint8_t srgb) {
    double value = srgb / 255.0;
    return (float)(value < 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}
