// How much work a picture is worth.
#ifndef APP_RENDER_QUALITY_H
#define APP_RENDER_QUALITY_H

typedef enum quality { QUALITY_AUTOMATIC, QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH } quality;

#endif
