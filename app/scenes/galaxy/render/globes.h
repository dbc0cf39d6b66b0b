// Stars, planets and moons that are near enough to have a face.
#ifndef APP_GLOBES_H
#define APP_GLOBES_H

#include "render/film.h"
#include "scenes/galaxy/cosmos/sky_view.h"

#define SUNLIGHT 1.5f

typedef struct globes {
    GLuint programs[GLOBE_KINDS], continents;
} globes;

bool globes_create(globes *g, vast_error *error);
// Paints one over what is in the film, so go from far to near. The cube of noise must be at UNIT_CLOUDS.
void globes_draw(const globes *g, const sky_view *s, const sight *seen, draw_stats *stats);
// The light that a system's star gives its planets and ships, as the eye adapts to it.
vec3s globes_sunlight(const star_system *system);

#endif
