// Points of light at places on the screen: stars, and whatever else is too far to have a shape.
#ifndef APP_STARLIGHT_H
#define APP_STARLIGHT_H

#include "base/memory.h"
#include "render/film.h"

typedef struct spark {
    float x_px, y_px; // In the film, from its top left.
    float flux;       // As in `seen_star`.
    vec3s colour;
} spark;

typedef struct starlight {
    GLuint program, layout, buffer;
    ARRAY(spark) corners;
} starlight;

bool starlight_create(starlight *s, vast_error *error);
void starlight_destroy(starlight *s);
void starlight_add(starlight *s, spark added);
// Draws what was added into the film, and starts again.
void starlight_draw(starlight *s, const film *f, draw_stats *stats);

#endif
