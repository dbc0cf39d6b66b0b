// How much work a picture is worth.
#ifndef APP_RENDER_QUALITY_H
#define APP_RENDER_QUALITY_H

typedef enum quality { QUALITY_AUTOMATIC, QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH } quality;

// As a user writes it. The automatic one is empty.
static inline const char *quality_name(quality level) {
    return level == QUALITY_LOW ? "low" : level == QUALITY_MEDIUM ? "medium" : level == QUALITY_HIGH ? "high" : "";
}

#endif
