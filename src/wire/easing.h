// A packet may show that an entity was drawn in the wrong place, as after a guess. The error is then eased out.
#ifndef VASTI_EASING_H
#define VASTI_EASING_H

#include "wire/history.h"

// How far what is drawn still is from where the history puts it. All zero is not at all.
typedef struct vasti_easing {
    double left_s;
    vast_frame frame;
    vast_dvec3 way, turn;
    double pitch;
} vasti_easing;

// As `vasti_history_add`, for an entity that was last drawn at `drawn`.
void vasti_easing_add(vasti_easing *easing, vasti_history *history, const vasti_interpolation *how, vast_fixed drawn,
                      const vasti_sample *sample);
// Moves an entity that has been interpolated to `time` by what is left of its error.
void vasti_easing_apply(vasti_easing *easing, const vasti_history *history, const vasti_interpolation *how,
                        vast_fixed drawn, vast_fixed time, vast_wire_entity *entity);

#endif
