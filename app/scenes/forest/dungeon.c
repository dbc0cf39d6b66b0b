#include "scenes/forest/dungeon.h"
#include "base/vector.h"

#define DEPTH_M 1e6
#define PIN_M 30
#define UNPIN_M 45
// Both doorways are at their building's zero and are entered northwards, so a step across one keeps its heading.
#define THRESHOLD_M 0.5
#define BARROW_SEEN_M 1500

bool dungeon_create(dungeon *d, const vast_pos *door, vast_error *error) {
    *d = (dungeon){0};
    building_make_barrow(&d->barrow, door);
    vast_streamer_desc desc = {.struct_size = sizeof desc, .host = &counted_host};
    return vast_streamer_create(&desc, &d->streamer, error) == VAST_OK;
}

static void unload(dungeon *d) {
    if (d->crypt)
        building_destroy(d->crypt);
    free(d->crypt);
    d->crypt = NULL;
}

void dungeon_destroy(dungeon *d) {
    unload(d);
    building_destroy(&d->barrow);
    vast_streamer_destroy(d->streamer);
}

// It is small enough to build within a tick.
static bool load(dungeon *d, const vast_stream_task *task, vast_error *error) {
    vast_pos below;
    TRY(check(vast_pos_add(&d->barrow.pos, &(vast_dvec3){0, -DEPTH_M, 0}, &below), error));
    d->crypt = allocate(1, sizeof *d->crypt);
    building_make_crypt(d->crypt, &below);
    return check(vast_streamer_finish(d->streamer, task, d->crypt->blocks.count * sizeof(block), d->crypt), error);
}

static bool set_pinned(dungeon *d, bool pinned, vast_error *error) {
    if (pinned == d->pinned)
        return true;
    d->pinned = pinned;
    vast_cell_key crypt_key = vast_cell_key_named("crypt");
    TRY(check(pinned ? vast_streamer_pin(d->streamer, &crypt_key, NULL) : vast_streamer_unpin(d->streamer, &crypt_key),
              error));
    vast_stream_tasks tasks;
    TRY_VAST(vast_streamer_update(d->streamer, NULL, 0, 0, &tasks, error));
    for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        if (task->kind == VAST_TASK_LOAD)
            TRY(load(d, task, error));
        if (task->kind == VAST_TASK_UNLOAD)
            unload(d);
    }
    return true;
}

bool dungeon_enter(dungeon *d, vast_pos *feet, vast_error *error) {
    TRY(set_pinned(d, true, error));
    d->inside = true;
    return check(vast_pos_add(&d->crypt->pos, &(vast_dvec3){0, 0, -THRESHOLD_M}, feet), error);
}

bool dungeon_follow(dungeon *d, vast_pos *feet, vast_error *error) {
    vast_dvec3 from_door = vast_pos_diff(feet, d->inside ? &d->crypt->pos : &d->barrow.pos);
    if (d->inside) {
        d->inside = from_door.z < 0;
        return d->inside || check(vast_pos_add(&d->barrow.pos, &(vast_dvec3){0, DOORSTEP_M, THRESHOLD_M}, feet), error);
    }
    if (fabs(from_door.x) < DOOR_WIDTH_M / 2 && fabs(from_door.z + THRESHOLD_M) < THRESHOLD_M && from_door.y < 2)
        return dungeon_enter(d, feet, error);
    return set_pinned(d, vast_dvec3_length(from_door) < (d->pinned ? UNPIN_M : PIN_M), error);
}

void dungeon_collide(const dungeon *d, vast_probe *probe) {
    building_collide(d->inside ? d->crypt : &d->barrow, probe);
}

bool dungeon_has_room(const dungeon *d, const vast_pos *feet, vast_dvec3 heading) {
    vast_dvec3 ahead = vast_dvec3_along((vast_dvec3){0, 1.5, 0}, heading, 2.5);
    vast_probe probe = {.half_axis = dvec_scale(heading, 1.5), .radius_m = 0.6};
    if (vast_pos_add(feet, &ahead, &probe.centre) != VAST_OK)
        return false;
    building_collide(d->crypt, &probe);
    return !probe.count;
}

void dungeon_show(const dungeon *d, double time_s, land_view *view) {
    if (d->inside)
        building_show(d->crypt, time_s, true, view);
    else if (vast_dvec3_length(vast_pos_diff(&view->pose.eye, &d->barrow.pos)) < BARROW_SEEN_M)
        building_show(&d->barrow, time_s, view->lights.count, view);
}
