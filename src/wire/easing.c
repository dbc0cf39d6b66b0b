#include "wire/easing.h"
#include "space/fixed.h"
#include "space/vector.h"
#include "wire/packet.h"

void vasti_easing_add(vasti_easing *easing, vasti_history *history, const vasti_interpolation *how, vast_fixed drawn,
                      const vasti_sample *sample) {
    const vast_fixed newest = vasti_history_newest(history);
    if (vasti_fixed_less(drawn, newest) && !vasti_fixed_less(sample->time, newest)) {
        vasti_history_add(history, sample);
        return;
    }
    // Only a teleport since the sample that it was drawn from makes a difference.
    const vast_fixed basis = vasti_history_sample(history, vasti_history_find(history, drawn))->time;
    vast_wire_entity before, after;
    vasti_interpolate(history, how, drawn, &before);
    vasti_history_add(history, sample);
    vasti_interpolate(history, how, drawn, &after);
    if (before.body.frame.bits != after.body.frame.bits || vasti_history_jumps(history, how->frames, basis, drawn)) {
        *easing = (vasti_easing){0};
        return;
    }
    const vast_dvec3 way = vasti_pos_diff(&before.body.pos, &after.body.pos),
                     turn = vasti_turn_between(after.body.rotation, before.body.rotation);
    const double pitch = before.walker.look.pitch - after.walker.look.pitch;
    if (vasti_dot(way, way) + vasti_dot(turn, turn) + fabs(pitch) == 0)
        return;
    if (easing->frame.bits != after.body.frame.bits)
        *easing = (vasti_easing){0};
    *easing = (vasti_easing){
        .left_s = how->easing_s,
        .frame = after.body.frame,
        .way = vasti_add(easing->way, way),
        .turn = vasti_turn_between(after.body.rotation, vasti_turned_by(before.body.rotation, easing->turn)),
        .pitch = easing->pitch + pitch};
}

void vasti_easing_apply(vasti_easing *easing, const vasti_history *history, const vasti_interpolation *how,
                        vast_fixed drawn, vast_fixed time, vast_wire_entity *entity) {
    if (easing->left_s == 0)
        return;
    const double left_s = easing->left_s - vast_fixed_diff(time, drawn), share = left_s / easing->left_s;
    if (!(share > 0 && share <= 1) || easing->frame.bits != entity->body.frame.bits ||
        vasti_history_jumps(history, how->frames, drawn, time)) {
        *easing = (vasti_easing){0};
        return;
    }
    *easing = (vasti_easing){left_s, easing->frame, vasti_scale(easing->way, share), vasti_scale(easing->turn, share),
                             easing->pitch * share};
    vast_pos_add(&entity->body.pos, &easing->way, &entity->body.pos);
    entity->body.rotation = vasti_turned_by(entity->body.rotation, easing->turn);
    if (entity->kind == VAST_WIRE_WALKER) {
        vasti_wire_walker_from_body(entity);
        entity->walker.look.pitch += easing->pitch;
    }
}
