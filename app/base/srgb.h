// Between linear light and the bytes of a picture.
#ifndef APP_BASE_SRGB_H
#define APP_BASE_SRGB_H

#include <stdint.h>

uint8_t srgb_from_linear(float linear);
float srgb_to_linear(uint8_t srgb);

#endif
