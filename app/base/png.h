#ifndef APP_BASE_PNG_H
#define APP_BASE_PNG_H

#include "base/error.h"

// Red, green and blue bytes, top row first. The file appears whole or not at all.
bool png_save(const char *file, const uint8_t *pixels, int width, int height, vast_error *error);

#endif
