// Draws a cosmos into a film, for any camera: the galaxy, its stars, orbits, planets and ships.
#ifndef APP_HEAVENS_H
#define APP_HEAVENS_H

#include "render/film.h"
#include "scenes/galaxy/cosmos/sky_view.h"

#define HEAVENS_LOOK ((film_look){.exposure = 1, .bloom = 0.05f, .vignette = 0.25f})

typedef struct heavens heavens;

// `seed` is the cosmos's. Call `heavens_destroy` whatever this returns.
bool heavens_create(quality level, uint64_t seed, heavens **out, vast_error *error);
void heavens_destroy(heavens *h);
// Call it after `film_begin`, with a sky view of the film's size. Only ships write depth, as a lens with that camera
// and this near plane sees them, so other solids may come before or after. `paths` adds orbits and ships' trails.
bool heavens_draw(heavens *h, const sky_view *s, const film *f, float near_units, bool paths, draw_stats *stats,
                  vast_error *error);

#endif
