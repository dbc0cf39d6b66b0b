// How much work a picture is worth.
#ifndef APP_RENDER_QUALITY_H
#define APP_RENDER_QUALITY_H

#include "gpu/gpu.h"

#include <string.h>

typedef enum quality { QUALITY_AUTOMATIC, QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH } quality;

// As a user writes it. The automatic one is empty.
static inline const char *quality_name(quality level) {
    return level == QUALITY_LOW ? "low" : level == QUALITY_MEDIUM ? "medium" : level == QUALITY_HIGH ? "high" : "";
}

// QUALITY_AUTOMATIC for any text that is not one of the three names.
static inline quality quality_named(const char *text) {
    quality level = QUALITY_HIGH;
    while (level != QUALITY_AUTOMATIC && strcmp(text, quality_name(level)) != 0)
        level--;
    return level;
}

// What to start at when none was asked for. The GPU must have been started.
static inline quality quality_for_this_gpu(void) {
    return gpu_is_software() ? QUALITY_LOW : QUALITY_MEDIUM;
}

#endif
