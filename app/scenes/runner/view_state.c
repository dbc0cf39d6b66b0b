#include "scenes/runner/view_state.h"
#include "base/number.h"
#include "base/vector.h"
#include "scenes/runner/models.h"

#include <vast/space/repair.h>

enum { TICKS_A_TRAIL_POINT = 3, DROPS_A_TICK = 3 };

#define EXHAUST_LIFE_S 1.8f
#define SPRAY_LIFE_S 1.1f
#define SPRAY_ABOVE_SPEED 8

void view_state_repair_all(void *user, const vast_shift *shift) {
    view_state *view = user;
    vast_shift_points(shift, &(vast_array){&view->current->pos, VIEW_STATE_BODIES, sizeof(view_pose), 0});
    if (!view->off[REPAIR_HISTORY])
        vast_shift_points(shift, &(vast_array){&view->previous->pos, VIEW_STATE_BODIES, sizeof(view_pose), 0});
    if (!view->off[REPAIR_TRAILS])
        vast_shift_points(shift, &(vast_array){view->trails, sizeof view->trails / sizeof(vec3s), 0, 0});
    if (!view->off[REPAIR_EXHAUST])
        vast_shift_points(shift, &(vast_array){&view->puffs->birthplace, VIEW_STATE_PUFFS, sizeof(smoke_puff), 0});
    if (!view->off[REPAIR_CAMERA])
        vast_follow_shift(&view->camera, shift);
    if (!view->off[REPAIR_BLUR])
        vast_shift_projections(shift, &(vast_array){&view->last_view_projection, 1, 0, 0});
}

static vec3s point_on(view_pose pose, vec3s point) {
    return glms_vec3_add(pose.pos, glms_quat_rotatev(pose.rotation, point));
}

static vec3s wing_tip(view_pose plane, size_t side) {
    vec3s tip = RUNNER_WING_TIP;
    tip.x *= side ? 1 : -1;
    return point_on(plane, tip);
}

static void emit(view_state *view, smoke_puff puff, double scatter) {
    for (int axis = 0; axis < 3; axis++)
        puff.velocity.raw[axis] += (float)random_range(&view->luck, -scatter, scatter);
    view->puffs[view->puff_count++ % VIEW_STATE_PUFFS] = puff;
}

static void record_body(view_state *view, size_t index, const vast_body *body, bool is_new, const vast_origin *origin) {
    view_pose now = {dvec_narrow(vast_origin_to_view(origin, &body->pos)), dquat_narrow(body->rotation)};
    view->previous[index] = is_new ? now : view->current[index];
    view->current[index] = now;
    view->body_count = index + 1;
}

void view_state_record(view_state *view, const runner_state *s, const vast_origin *origin) {
    double now_s = vast_fixed_to_double(vast_clock_time(&s->clock));
    record_body(view, 0, &s->plane.body, s->clock.tick == 0, origin);
    view->steady[0] = view->steady[1];
    view->steady[1] = runner_state_steady_rotation(&s->plane, 0.4);
    if (s->clock.tick == 0)
        view->steady[0] = view->steady[1];
    if (s->clock.tick % TICKS_A_TRAIL_POINT == 0) {
        for (size_t side = 0; side < 2; side++)
            view->trails[view->trail_count % VIEW_STATE_TRAIL_POINTS][side] = wing_tip(view->previous[0], side);
        view->trail_count++;
    }
    vec3s wash = dvec_narrow(dvec_scale(s->plane.body.velocity, 0.75));
    emit(view, (smoke_puff){point_on(view->current[0], RUNNER_EXHAUST_PIPE), wash, now_s, false}, 1.1);

    for (size_t i = 0; i < s->crates.count; i++) {
        const vast_body *body = &s->crates.items[i].now;
        record_body(view, 1 + i, body, s->crates.items[i].age_ticks == 0, origin);
        if (vast_pos_diff(&body->pos, &s->at).y > 0.5 || vast_dvec3_length(body->velocity) < SPRAY_ABOVE_SPEED)
            continue;
        vec3s splash = dvec_narrow(dvec_add(dvec_scale(body->velocity, 0.3), (vast_dvec3){0, 10, 0}));
        for (int drop = 0; drop < DROPS_A_TICK; drop++)
            emit(view, (smoke_puff){view->current[1 + i].pos, splash, now_s, true}, 3);
    }
}

view_pose view_state_pose_at(const view_state *view, size_t body, double alpha) {
    return (view_pose){glms_vec3_lerp(view->previous[body].pos, view->current[body].pos, (float)alpha),
                       glms_quat_nlerp(view->previous[body].rotation, view->current[body].rotation, (float)alpha)};
}

static glow_point vapour(vec3s pos, float radius, vec3s light, float cover) {
    return (glow_point){pos, radius, {light.r * cover, light.g * cover, light.b * cover, cover}};
}

static void show_trail(const view_state *view, size_t side, vec3s tip, glow *into) {
    const vec3s light = VEC3(1.7f, 1.55f, 1.4f);
    glow_point newer = vapour(tip, 0.03f, light, 0.4f);
    for (uint64_t back = 1; back <= VIEW_STATE_TRAIL_POINTS && back <= view->trail_count; back++) {
        float age = (float)back / VIEW_STATE_TRAIL_POINTS;
        glow_point older = vapour(view->trails[(view->trail_count - back) % VIEW_STATE_TRAIL_POINTS][side],
                                  0.035f + 0.7f * age * sqrtf(age), light, 0.65f * (1 - age));
        glow_line(into, newer, older);
        newer = older;
    }
}

static void show_puff(const smoke_puff *puff, double time_s, glow *into) {
    float age_s = (float)(time_s - puff->born_s), spent = age_s / (puff->spray ? SPRAY_LIFE_S : EXHAUST_LIFE_S);
    if (spent < 0 || spent >= 1)
        return;
    // The air stops it within about a second.
    vec3s pos = glms_vec3_add(puff->birthplace, glms_vec3_scale(puff->velocity, (1 - expf(-1.5f * age_s)) / 1.5f));
    pos.y += (puff->spray ? -4 : 0.3f) * age_s * age_s;
    if (puff->spray)
        glow_sprite(into, vapour(pos, 0.25f + 0.6f * spent, VEC3(1.3f, 1.4f, 1.45f), 0.6f * (1 - spent)));
    else
        glow_sprite(into, vapour(pos, 0.2f + 1.3f * spent, VEC3(0.85f, 0.8f, 0.8f), 0.42f * (1 - spent) * (1 - spent)));
}

static mat4s matrix_of(view_pose pose) {
    mat4s matrix = glms_quat_mat4(pose.rotation);
    matrix.col[3] = glms_vec4(pose.pos, 1);
    return matrix;
}

void view_state_show(const view_state *view, double alpha, double time_s, runner_renderer *picture) {
    view_pose plane = view_state_pose_at(view, 0, alpha);
    runner_renderer_place_plane(picture, matrix_of(plane), time_s);
    for (size_t i = 1; i < view->body_count; i++)
        runner_renderer_add_crate(picture, matrix_of(view_state_pose_at(view, i, alpha)));
    for (size_t side = 0; side < 2; side++)
        show_trail(view, side, wing_tip(plane, side), &picture->glow);
    for (uint64_t i = view->puff_count > VIEW_STATE_PUFFS ? view->puff_count - VIEW_STATE_PUFFS : 0;
         i < view->puff_count; i++)
        show_puff(&view->puffs[i % VIEW_STATE_PUFFS], time_s, &picture->glow);
}
