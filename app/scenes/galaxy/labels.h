// Names beside what is seen, and a scale bar.
#ifndef APP_SCENES_GALAXY_LABELS_H
#define APP_SCENES_GALAXY_LABELS_H

#include "render/hud.h"
#include "scenes/galaxy/cosmos/sky_view.h"

typedef struct length_text {
    char text[40];
} length_text;

// To three figures, in the unit that suits it.
length_text length_format(double metres);
// The longest of 1, 2 or 5 times a power of ten of such a unit that is no more than `metres`.
double length_round_down(double metres);

// `pointer` is from −1 to 1, right and up; what is under it is named too. NULL: there is none.
void labels_draw(const sky_view *s, const vec2s *pointer, hud *h);

#endif
