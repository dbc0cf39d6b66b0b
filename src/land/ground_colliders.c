// The blocks of the finest ground near actors, as a pool. A piece is known by its place and its heights, so it outlasts
// a tile that loads again unchanged.
#include "land/ground_colliders.h"
#include "base/desc.h"
#include "base/hash.h"
#include "land/ground_search.h"
#include "land/land.h"
#include "space/fixed.h"

#include <string.h>

// A piece stays until an actor's cover is this far from it, so one that goes to and fro makes no events.
#define KEPT_WITHIN_M 2.0
enum { DEFAULT_CAPACITY = 1024, SIDE = VAST_PIECE_SQUARES + 1 };
_Static_assert((int)VAST_PIECE_SQUARES == (int)VASTI_BLOCK_QUADS, "a piece is a block");
_Static_assert(sizeof(vasti_tile_watch) == sizeof((vasti_cover){0}.note), "a cover's note is a watch");

static float block_height(const vasti_tile *tile, int block, int point) {
    return vasti_tile_height(tile->heights, block % VASTI_BLOCKS_A_SIDE * VAST_PIECE_SQUARES + point % SIDE,
                             block / VASTI_BLOCKS_A_SIDE * VAST_PIECE_SQUARES + point / SIDE);
}

// The flat way from a piece's tile to its zero.
static vast_dvec3 zero_of(const vast_ground_piece *piece) {
    const double side_m = VAST_PIECE_SQUARES * piece->spacing_m;
    const uint32_t column = piece->block % VASTI_BLOCKS_A_SIDE, row = piece->block / VASTI_BLOCKS_A_SIDE;
    return (vast_dvec3){column * side_m, piece->height_m, row * side_m};
}

static vast_result describe(const vast_ground_colliders *c, const vasti_tile *tile, int block, const float *heights,
                            vast_ground_piece *piece) {
    float low_m = heights[0], high_m = heights[0];
    for (int i = 0; i < VAST_PIECE_POINTS; i++) {
        low_m = vasti_minf(low_m, heights[i]);
        high_m = vasti_maxf(high_m, heights[i]);
    }
    *piece = (vast_ground_piece){.spacing_m = vasti_tile_spacing(c->terrain, tile->key.level),
                                 .height_m = floor(((double)low_m + high_m) / 2 + 0.5),
                                 .group = c->pool.searching->group,
                                 .tile = tile->key,
                                 .block = (uint32_t)block,
                                 .is_bent = !vasti_surface_is_plane(&c->terrain->tiling.surface)};
    for (int i = 0; i < VAST_PIECE_POINTS; i++)
        piece->heights[i] = (float)(heights[i] - piece->height_m);
    vast_dquat turn;
    const vast_dvec3 way =
        vasti_rotate(tile->rotation, vasti_tiling_bend(&c->terrain->tiling, &tile->key, zero_of(piece), &turn));
    piece->rotation = vasti_quat_multiply(tile->rotation, turn);
    if (vast_pos_add(&tile->corner, &way, &piece->pos) != VAST_OK)
        return vasti_fail(c->pool.error, VAST_ERR_RANGE, "the ground is " VASTI_RANGE_TEXT);
    return VAST_OK;
}

static vast_result hold(void *user, const vasti_tile *tile, int block, double gap_m) {
    vast_ground_colliders *c = user;
    float heights[VAST_PIECE_POINTS];
    for (int i = 0; i < VAST_PIECE_POINTS; i++)
        heights[i] = block_height(tile, block, i);
    const uint64_t place = vast_hash((uint64_t)block, &tile->key, sizeof tile->key),
                   content = vast_hash(0, heights, sizeof heights);
    if (gap_m > 0 && !vasti_pool_has(&c->pool, place, content))
        return VAST_OK;
    void *item;
    VASTI_TRY(vasti_pool_hold(&c->pool, place, content, &item));
    return item ? describe(c, tile, block, heights, item) : VAST_OK;
}

static vast_result search(vasti_pool *pool, vasti_cover *cover) {
    const vast_ground_colliders *c = (vast_ground_colliders *)pool;
    vasti_tile_watch watch = {0};
    vasti_ground_search ground = {c->terrain,   c->land,      .fringe_m = KEPT_WITHIN_M,
                                  .take = hold, .user = pool, .watch = &watch};
    VASTI_TRY(vasti_search_ground_along(&ground, &cover->from, cover->travel, cover->radius_m, pool->error));
    cover->is_partial = ground.lacks || ground.is_guessed;
    cover->lacks = ground.lacks;
    memcpy(cover->note, &watch, sizeof watch);
    return VAST_OK;
}

static bool is_dirty(const vasti_pool *pool, const vasti_cover *cover) {
    vasti_tile_watch watch;
    memcpy(&watch, cover->note, sizeof watch);
    return vasti_tile_watch_fired(&watch, ((const vast_ground_colliders *)pool)->terrain);
}

static void empty(void *piece) {
    ((vast_ground_piece *)piece)->spacing_m = 0;
}

vast_result vast_ground_colliders_create(const vast_ground_colliders_desc *desc, vast_ground_colliders **out,
                                         vast_error *error) {
    const vasti_pool_kind kind = {sizeof(vast_ground_piece), DEFAULT_CAPACITY, search, is_dirty, empty};
    vast_ground_colliders_desc own;
    VASTI_READ(vast_ground_colliders_desc, &own, desc, error);
    if (!own.land == !own.terrain)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "ground colliders need a land or a terrain, and not both");
    const vast_terrain *terrain = own.land ? own.land->terrain : own.terrain;
    vast_ground_colliders *colliders = vasti_allocate(&terrain->host, 1, sizeof *colliders, error);
    if (!colliders)
        return VAST_ERR_MEMORY;
    colliders->terrain = terrain;
    colliders->land = own.land;
    const vast_result result =
        vasti_pool_init(&colliders->pool, &terrain->host, &kind, own.capacity, own.interval_s, error);
    if (result == VAST_OK)
        *out = colliders;
    else
        vast_ground_colliders_destroy(colliders);
    return result;
}

void vast_ground_colliders_destroy(vast_ground_colliders *colliders) {
    if (!colliders)
        return;
    const vast_host host = colliders->pool.host;
    vasti_pool_release(&colliders->pool);
    VASTI_RELEASE_ARRAY(&host, colliders->lacking);
    vasti_release(&host, colliders, 1, sizeof *colliders);
}

// What a cover lacks may be some steps ahead yet.
static bool lacks_now(const vast_ground_colliders *c, const vast_actor *actor, double step_s) {
    vasti_ground_search ground = {.terrain = c->terrain, .land = c->land};
    return vasti_search_ground_along(&ground, &actor->pos, vasti_scale(actor->velocity, step_s), actor->radius_m,
                                     NULL) != VAST_OK ||
           ground.lacks;
}

vast_result vast_ground_colliders_update(vast_ground_colliders *colliders, const vast_actor *actors, size_t actor_count,
                                         double step_s, vast_ground_events *events, vast_error *error) {
    const vasti_pool *pool = &colliders->pool;
    VASTI_TRY(VASTI_RESERVE(&pool->host, colliders->lacking, actor_count, error));
    VASTI_TRY(vasti_pool_update(&colliders->pool, actors, actor_count, step_s, error));
    colliders->lacking.count = 0;
    for (size_t i = 0; i < actor_count; i++)
        if (vasti_pool_cover(pool, i)->lacks && lacks_now(colliders, &actors[i], step_s))
            colliders->lacking.items[colliders->lacking.count++] = i;
    *events = (vast_ground_events){.left = pool->tables.left,
                                   .left_count = pool->left_count,
                                   .entered = pool->tables.entered,
                                   .entered_count = pool->arrivals.count,
                                   .pool = vasti_pool_item(pool, 0),
                                   .live_count = pool->live_count,
                                   .lacking = colliders->lacking.items,
                                   .lacking_count = colliders->lacking.count};
    return VAST_OK;
}

void vast_ground_colliders_mesh(const vast_ground_colliders *colliders, const vast_ground_piece *piece,
                                vast_vec3 *vertices, uint32_t *indices) {
    const vasti_tiling *tiling = &colliders->terrain->tiling;
    vast_dquat turn;
    const vast_dvec3 zero = zero_of(piece), bent_zero = vasti_tiling_bend(tiling, &piece->tile, zero, &turn);
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            vast_dvec3 point = {i * piece->spacing_m, piece->heights[j * SIDE + i], j * piece->spacing_m};
            if (piece->is_bent)
                point = vasti_unrotate(
                    turn, vasti_sub(vasti_tiling_bend(tiling, &piece->tile, vasti_add(zero, point), NULL), bent_zero));
            *vertices++ = vasti_narrow(point);
        }
    if (!indices)
        return;
    uint16_t narrow[VAST_PIECE_INDICES];
    vasti_square_indices(VAST_PIECE_SQUARES, 0, 0, 0, VAST_PIECE_SQUARES, narrow);
    for (int i = 0; i < VAST_PIECE_INDICES; i++)
        indices[i] = narrow[i];
}
