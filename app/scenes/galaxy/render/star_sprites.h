// Points of light at places on the screen: stars, and whatever else is too far to have a shape.
#ifndef APP_SCENES_GALAXY_RENDER_STAR_SPRITES_H
#define APP_SCENES_GALAXY_RENDER_STAR_SPRITES_H

#include "base/memory.h"
#include "render/hdr_target.h"

typedef struct spark {
    float x_px, y_px; // In the HDR target, from its top left.
    float flux;       // As in `seen_star`.
    vec3s colour;
} spark;

typedef struct star_sprites {
    gpu_program *program;
    gpu_buffer *buffer;
    ARRAY(spark) corners;
} star_sprites;

void star_sprites_create(star_sprites *s);
void star_sprites_destroy(star_sprites *s);
void star_sprites_add(star_sprites *s, spark added);
// Draws what was added into the HDR target, and starts again.
void star_sprites_draw(star_sprites *s, const hdr_target *hdr, draw_stats *stats);

#endif
