// The life of a `vast_physics`.
#include "base/desc.h"
#include "physics/course.h"
#include "physics/scenery.h"
#include "physics/walkers.h"

static bool is_whole(const vast_engine *e) {
    return e->create_world && e->destroy_world && e->shift_world && e->step && e->create_body && e->destroy_body &&
           e->move_body && e->read_body && e->write_body && e->wake_body && e->push_body && e->list_joints &&
           e->create_collider && e->destroy_collider && e->probe_body && e->cast_body;
}

static vast_result read_desc(vast_physics *made, const vast_physics_desc *desc, vast_error *error) {
    if (!is_whole(&made->engine))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "an engine needs every one of its calls but `destroy` and `add_body`");
    VASTI_READ(vast_physics_desc, &made->desc, desc, error);
    if (made->desc.loader && !made->desc.land)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a loader needs its land");
    const vast_frame frame = made->desc.frame;
    if (made->desc.frames ? vast_frames_key(made->desc.frames, frame, NULL, NULL) != VAST_OK : frame.bits != 0)
        return vasti_fail(error, VAST_ERR_STALE, "the physics' frame is not one of its frames");
    return vasti_host_read(&made->host, made->desc.host, error);
}

static vast_result start(vast_physics *physics, vast_error *error) {
    vast_islands_desc islands;
    VASTI_READ(vast_islands_desc, &islands, physics->desc.islands, error);
    islands.struct_size = sizeof islands;
    islands.host = physics->desc.host = &physics->host;
    islands.frame = physics->desc.frame;
    islands.time = physics->desc.time;
    physics->desc.islands = NULL;
    // Loops take the ends of these, which C allows of no null pointer.
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->members, 1, error));
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->worlds, 1, error));
    VASTI_TRY(vast_islands_create(&islands, &physics->islands, error));
    return physics->desc.land ? vasti_scenery_create(physics, error) : VAST_OK;
}

vast_result vast_physics_create(const vast_physics_desc *desc, const vast_engine *engine, vast_physics **out,
                                vast_error *error) {
    vast_physics made = {0}, *physics = NULL;
    VASTI_READ(vast_engine, &made.engine, engine, error);
    vast_result result = read_desc(&made, desc, error);
    if (result == VAST_OK && !(physics = vasti_allocate(&made.host, 1, sizeof *physics, error)))
        result = VAST_ERR_MEMORY;
    if (result != VAST_OK) {
        if (made.engine.destroy)
            made.engine.destroy(made.engine.user);
        return result;
    }
    *physics = made;
    result = start(physics, error);
    if (result == VAST_OK)
        *out = physics;
    else
        vast_physics_destroy(physics);
    return result;
}

void vast_physics_destroy(vast_physics *physics) {
    if (!physics)
        return;
    const vast_engine *engine = &physics->engine;
    for (size_t i = 0; i < physics->members.count; i++)
        if (vasti_member_is_live(&physics->members.items[i]))
            vasti_member_drop(physics, &physics->members.items[i]);
    if (physics->scenery)
        vasti_scenery_destroy(physics);
    vasti_walkers_destroy(physics);
    for (size_t i = 0; i < physics->worlds.count; i++)
        if (physics->worlds.items[i].id.generation)
            engine->destroy_world(engine->user, physics->worlds.items[i].native);
    if (engine->destroy)
        engine->destroy(engine->user);
    vast_islands_destroy(physics->islands);

    const vast_host host = physics->host;
    vasti_cell_map_release(&physics->by_native, &host);
    VASTI_RELEASE_ARRAY(&host, physics->members);
    VASTI_RELEASE_ARRAY(&host, physics->worlds);
    VASTI_RELEASE_ARRAY(&host, physics->links);
    VASTI_RELEASE_ARRAY(&host, physics->joints);
    VASTI_RELEASE_ARRAY(&host, physics->reports);
    VASTI_RELEASE_ARRAY(&host, physics->courses);
    VASTI_RELEASE_ARRAY(&host, physics->awake_worlds);
    VASTI_RELEASE_ARRAY(&host, physics->near);
    VASTI_RELEASE_ARRAY(&host, physics->hits);
    vasti_release(&host, physics, 1, sizeof *physics);
}

const vast_islands *vast_physics_islands(const vast_physics *physics) {
    return physics->islands;
}

const vast_engine *vast_physics_engine(const vast_physics *physics) {
    return &physics->engine;
}

vast_result vast_physics_identify(const vast_physics *physics, const void *native, vast_physics_thing *out) {
    const vasti_member *member = vasti_member_of(physics, native);
    if (!member)
        return physics->scenery ? vasti_scenery_identify(physics, native, out) : VAST_ERR_NOT_FOUND;
    *out = (vast_physics_thing){.body = member->id};
    return VAST_OK;
}
