// The events of the two pools, as the engine's colliders. A slot's group is the id of its island.
#include "physics/scenery_state.h"
#include "space/fixed.h"

// The pools double from here.
enum { FIRST_CAPACITY = 64 };

static uint64_t group_of(vast_island_id island) {
    return (uint64_t)island.generation << 32 | island.slot;
}

vast_result vasti_scenery_create(vast_physics *physics, vast_error *error) {
    vasti_scenery *scenery = physics->scenery = vasti_allocate(&physics->host, 1, sizeof *scenery, error);
    if (!scenery)
        return VAST_ERR_MEMORY;
    scenery->land = physics->desc.land;
    if (physics->desc.loader && scenery->land->loading)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "the land has a loading, so give the physics no loader, and the loading its observers");
    vasti_survey_prepare(scenery);
    const vast_ground_colliders_desc ground = {sizeof ground, scenery->land, .capacity = FIRST_CAPACITY};
    const vast_colliders_desc plants = {sizeof plants, scenery->land->foliage, .capacity = FIRST_CAPACITY};
    VASTI_TRY(vast_ground_colliders_create(&ground, &scenery->ground, error));
    VASTI_TRY(vast_colliders_create(&plants, &scenery->plants, error));
    vasti_pool_make_elastic(&scenery->ground->pool);
    vasti_pool_make_elastic(&scenery->plants->pool);
    return VAST_OK;
}

static void take_out(const vast_physics *physics, vasti_collider *collider) {
    if (!collider->native)
        return;
    const vast_cell_key key = vasti_number_key((uintptr_t)collider->native);
    physics->engine.destroy_collider(physics->engine.user, collider->world, collider->native);
    vasti_cell_map_remove(&physics->scenery->by_native, &key);
    collider->native = NULL;
}

static void release_colliders(const vast_physics *physics, vasti_collider_array *colliders) {
    for (size_t i = 0; i < colliders->count; i++)
        take_out(physics, &colliders->items[i]);
    VASTI_RELEASE_ARRAY(&physics->host, *colliders);
}

void vasti_scenery_destroy(vast_physics *physics) {
    vasti_scenery *scenery = physics->scenery;
    const vast_host *host = &physics->host;
    if (!scenery)
        return;
    release_colliders(physics, &scenery->ground_colliders);
    release_colliders(physics, &scenery->plant_colliders);
    vast_ground_colliders_destroy(scenery->ground);
    vast_colliders_destroy(scenery->plants);
    vasti_cell_map_release(&scenery->by_native, host);
    vasti_cell_map_release(&scenery->observer_by_square, host);
    VASTI_RELEASE_ARRAY(host, scenery->visitors);
    VASTI_RELEASE_ARRAY(host, scenery->actors);
    VASTI_RELEASE_ARRAY(host, scenery->observers);
    VASTI_RELEASE_ARRAY(host, scenery->lifts_m);
    vasti_release(host, scenery, 1, sizeof *scenery);
    physics->scenery = NULL;
}

// `name` is its value in `by_native`.
static vast_result put_in(const vast_physics *physics, const vast_engine_shape *shape, const vast_pos *pos,
                          const vast_dquat *rotation, uint64_t group, size_t name, vasti_collider *collider,
                          vast_error *error) {
    vasti_cell_map *by_native = &physics->scenery->by_native;
    const vasti_world *world = &physics->worlds.items[(uint32_t)group];
    const vast_dvec3 pos_m = vasti_pos_diff(pos, &world->origin.pos);
    void *native;
    VASTI_TRY(vasti_cell_map_reserve(by_native, &physics->host, by_native->count + 1, error));
    VASTI_TRY(
        physics->engine.create_collider(physics->engine.user, world->native, shape, &pos_m, rotation, &native, error));
    const vast_cell_key key = vasti_number_key((uintptr_t)native);
    vasti_cell_map_put(by_native, &key, name);
    collider->native = native;
    collider->world = world->native;
    return VAST_OK;
}

// Each makes the collider of a slot, unless that is empty.
typedef vast_result collider_maker(const vast_physics *physics, size_t slot, vast_error *error);

static vast_result make_piece(const vast_physics *physics, size_t slot, vast_error *error) {
    const vasti_scenery *scenery = physics->scenery;
    const vast_ground_piece *piece = vasti_pool_item(&scenery->ground->pool, slot);
    if (piece->spacing_m == 0)
        return VAST_OK;
    vast_vec3 vertices[VAST_PIECE_POINTS];
    uint32_t indices[VAST_PIECE_INDICES];
    vast_ground_colliders_mesh(scenery->ground, piece, vertices, indices);
    vast_engine_shape shape = {.kind = VAST_SHAPE_TRIANGLES,
                               .vertices = vertices,
                               .vertex_count = VAST_PIECE_POINTS,
                               .indices = indices,
                               .index_count = VAST_PIECE_INDICES,
                               .scale = 1};
    if (!piece->is_bent) {
        shape.kind = VAST_SHAPE_HEIGHTS;
        shape.heights = piece->heights;
        shape.squares = VAST_PIECE_SQUARES;
        shape.spacing_m = piece->spacing_m;
    }
    return put_in(physics, &shape, &piece->pos, &piece->rotation, piece->group, SIZE_MAX,
                  &scenery->ground_colliders.items[slot], error);
}

static vast_result make_plant(const vast_physics *physics, size_t slot, vast_error *error) {
    const vasti_scenery *scenery = physics->scenery;
    const vasti_pool *pool = &scenery->plants->pool;
    const vast_obstacle *plant = vasti_pool_item(pool, slot);
    if (!plant->patch)
        return VAST_OK;
    vast_engine_shape shape = {.kind = plant->kind, .half_m = plant->volume.half_m, .radius_m = plant->volume.radius_m};
    vast_placed_triangles placed = {.pos = plant->volume.pos, .rotation = plant->volume.rotation};
    if (vast_obstacle_triangles(scenery->land->foliage, plant, &placed) == VAST_OK)
        shape = (vast_engine_shape){.kind = VAST_SHAPE_TRIANGLES,
                                    .is_shared = 1,
                                    .vertices = placed.vertices,
                                    .vertex_count = placed.vertex_count,
                                    .indices = placed.indices,
                                    .index_count = placed.index_count,
                                    .scale = placed.scale};
    vasti_collider *collider = &scenery->plant_colliders.items[slot];
    collider->plant = vast_land_identify(scenery->land, plant->patch, plant->id);
    return put_in(physics, &shape, &placed.pos, &placed.rotation, pool->tables.groups[slot], slot + 1, collider, error);
}

// Applies a pool's last events. After a failure, any slot may lack its collider.
static vast_result follow(const vast_physics *physics, const vasti_pool *pool, vasti_collider_array *colliders,
                          collider_maker *make, bool checks_all, vast_error *error) {
    const vasti_pool_tables *tables = &pool->tables;
    for (size_t i = 0; i < pool->left_count; i++)
        if (tables->left[i] < colliders->count)
            take_out(physics, &colliders->items[tables->left[i]]);
    VASTI_TRY(VASTI_RESERVE(&physics->host, *colliders, tables->capacity, error));
    colliders->count = tables->capacity;
    for (size_t i = 0; i < (checks_all ? tables->capacity : pool->arrivals.count); i++) {
        const size_t slot = checks_all ? i : tables->entered[i];
        if (!colliders->items[slot].native)
            VASTI_TRY(make(physics, slot, error));
    }
    return VAST_OK;
}

vast_result vasti_scenery_update(vast_physics *physics, double step_s, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    vast_actor *actors = scenery->actors.items;
    const size_t count = scenery->actors.count;
    const bool checks_all = scenery->was_cut_short;
    for (size_t i = 0; i < count; i++) {
        const vasti_member *member = &physics->members.items[i];
        actors[i].group =
            member->native && member->is_grounded && !member->is_teleported ? group_of(member->island) : 0;
    }
    vasti_note_touches(physics);
    scenery->was_cut_short = true;
    vast_ground_events ground;
    vast_collider_events plants;
    VASTI_TRY(vast_ground_colliders_update(scenery->ground, actors, count, step_s, &ground, error));
    VASTI_TRY(follow(physics, &scenery->ground->pool, &scenery->ground_colliders, make_piece, checks_all, error));
    VASTI_TRY(vast_colliders_update(scenery->plants, actors, count, step_s, &plants, error));
    VASTI_TRY(follow(physics, &scenery->plants->pool, &scenery->plant_colliders, make_plant, checks_all, error));
    // A shape can make ground finer where no tile changes, which an outlook does not notice.
    for (size_t i = 0; i < ground.lacking_count; i++) {
        vasti_outlook *outlook = &scenery->visitors.items[ground.lacking[i]].outlook;
        physics->members.items[ground.lacking[i]].is_waiting = true;
        outlook->age_s = outlook->is_complete ? HUGE_VAL : outlook->age_s;
    }
    vasti_wake_disturbed(physics, checks_all);
    scenery->was_cut_short = false;
    return VAST_OK;
}

vast_result vasti_scenery_identify(const vast_physics *physics, const void *native, vast_physics_thing *out) {
    const vast_cell_key key = vasti_number_key((uintptr_t)native);
    const size_t name = vasti_cell_map_get(&physics->scenery->by_native, &key);
    if (!name)
        return VAST_ERR_NOT_FOUND;
    *out = (vast_physics_thing){0};
    if (name != SIZE_MAX)
        out->plant = physics->scenery->plant_colliders.items[name - 1].plant;
    return VAST_OK;
}
