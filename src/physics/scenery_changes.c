// What a change to the land does to bodies: it lifts those that it buries, and wakes the sleepers that it touches.
#include "base/hash.h"
#include "foliage/boxes.h"
#include "land/ground_search.h"
#include "physics/scenery_state.h"
#include "space/box_distance.h"
#include "space/fixed.h"

#define LEAST_LIFT_M 0.01
// A thing that moves by less than one of these, as by rounding, has mostly not changed.
#define STEPS_A_METRE 1024.0
enum { SIDE = VAST_PIECE_SQUARES + 1 };

// ---- Lifting

typedef struct plumb {
    vast_pos flat;
    vast_dvec3 up;
    double height_m, ground_m;
    bool is_finest; // Or else the ground is a coarse tile's.
} plumb;

// False if no tile is loaded there.
static bool measure(const vast_land *land, const vast_pos *pos, plumb *out) {
    vast_dquat axes;
    vast_ground ground;
    vasti_ground_search search = {land->terrain, land, .headroom_m = HUGE_VAL};
    if (vast_terrain_ground(land->terrain, pos, &ground) != VAST_OK ||
        vast_surface_flatten(&land->surface, pos, &out->flat, &axes) != VAST_OK ||
        vasti_search_ground(&search, pos, 0, NULL) != VAST_OK)
        return false;
    out->up = vasti_rotate(axes, (vast_dvec3){0, 1, 0});
    out->height_m = vast_fixed_to_double(out->flat.y);
    out->ground_m = ground.height_m;
    out->is_finest = !search.lacks;
    return true;
}

void vasti_note_footing(const vasti_scenery *scenery, size_t slot) {
    vasti_visitor *visitor = &scenery->visitors.items[slot];
    vasti_footing_note *note = &visitor->footing;
    const vast_pos *pos = &scenery->actors.items[slot].pos;
    plumb here;
    const bool is_measured = measure(scenery->land, pos, &here);
    if (is_measured && here.is_finest) {
        *note = (vasti_footing_note){*pos, here.ground_m, .has_ground = true,
                                     .is_above = here.height_m >= here.ground_m, .is_lifted = note->is_lifted};
        return;
    }
    note->has_ground &= vasti_length(vasti_pos_diff(pos, &note->at)) < visitor->outlook.radius_m;
    note->is_above |= is_measured && visitor->outlook.is_complete && here.height_m >= here.ground_m;
}

// False if the point is not over the piece.
static bool height_on(const vast_land *land, const vast_ground_piece *piece, const vast_pos *flat, double *height_m) {
    vast_cell_key key;
    vast_dvec3 at;
    if (vasti_tiling_locate(&land->tiles, piece->tile.level, flat, &key, &at) != VAST_OK ||
        !vasti_cell_equal(&key, &piece->tile))
        return false;
    const uint32_t column = piece->block % VASTI_BLOCKS_A_SIDE, row = piece->block / VASTI_BLOCKS_A_SIDE;
    const double x = at.x / piece->spacing_m - column * VAST_PIECE_SQUARES,
                 z = at.z / piece->spacing_m - row * VAST_PIECE_SQUARES;
    if (!(x >= 0 && x < VAST_PIECE_SQUARES && z >= 0 && z < VAST_PIECE_SQUARES))
        return false;
    const float *corner = &piece->heights[(int)z * SIDE + (int)x];
    const double u = x - floor(x), v = z - floor(z), between = corner[u > v ? 1 : SIDE];
    *height_m = piece->height_m + corner[0] + vasti_max(u, v) * (between - corner[0]) +
                vasti_min(u, v) * (corner[SIDE + 1] - between);
    return true;
}

// The pieces that a body holds are still those of the old ground. One that holds none goes by how much the ground has
// risen where it last looked. Returns −HUGE_VAL if all that is known is that it was above.
static double old_ground_m(const vasti_scenery *scenery, size_t slot, const plumb *here) {
    const vasti_footing_note *note = &scenery->visitors.items[slot].footing;
    const vasti_pool *pool = &scenery->ground->pool;
    const vasti_cover *cover = vasti_pool_cover(pool, slot);
    double height_m;
    for (size_t i = 0; cover && !note->is_lifted && i < cover->count; i++)
        if (height_on(scenery->land, vasti_pool_held(pool, cover, i), &here->flat, &height_m))
            return height_m;
    plumb there;
    return note->has_ground && measure(scenery->land, &note->at, &there) && there.is_finest
               ? here->ground_m - (there.ground_m - note->ground_m)
               : -HUGE_VAL;
}

// Sets how far the ground has risen under a body, and returns how far the body must rise.
static double lift_needed_m(const vast_physics *physics, size_t slot) {
    const vasti_scenery *scenery = physics->scenery;
    const vasti_member *member = &physics->members.items[slot];
    vasti_visitor *visitor = &scenery->visitors.items[slot];
    plumb here;
    visitor->footing.rise_m = 0;
    if (!visitor->footing.is_above || member->is_teleported ||
        !vasti_tile_watch_fired(&visitor->outlook.watch, scenery->land->terrain) ||
        !measure(scenery->land, &scenery->actors.items[slot].pos, &here) || !here.is_finest)
        return 0;
    const double old_m = old_ground_m(scenery, slot, &here),
                 needed_m = vasti_min(here.height_m - old_m, member->now.radius_m) - (here.height_m - here.ground_m);
    if (!isinf(old_m))
        visitor->footing.rise_m = here.ground_m - old_m;
    else if (here.height_m < here.ground_m)
        visitor->footing.rise_m = needed_m;
    return visitor->footing.rise_m > 0 ? needed_m : 0;
}

static vast_result lift(vast_physics *physics, size_t slot, double lift_m, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    vasti_member *member = &physics->members.items[slot];
    vast_pos *pos = &scenery->actors.items[slot].pos;
    plumb here;
    if (!measure(scenery->land, pos, &here))
        return VAST_OK;
    const vast_dvec3 way = vasti_scale(here.up, lift_m);
    vast_local state = member->now.state;
    state.pos = vasti_add(state.pos, way);
    VASTI_TRY(vasti_member_write(physics, member, &state, error));
    vasti_member_wake(physics, member);
    scenery->visitors.items[slot].footing.is_lifted = true;
    return vast_pos_add(pos, &way, pos);
}

// The others of a buried body's island rise with their own ground, up to as far, which keeps stacks and joints whole.
vast_result vasti_lift_buried(vast_physics *physics, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    VASTI_TRY(VASTI_RESERVE(&physics->host, scenery->lifts_m, physics->worlds.count, error));
    double *lifts_m = scenery->lifts_m.items;
    bool any = false;
    for (size_t i = 0; i < physics->worlds.count; i++)
        lifts_m[i] = 0;
    for (size_t i = 0; i < scenery->visitors.count; i++) {
        const double needed_m = lift_needed_m(physics, i);
        if (needed_m < LEAST_LIFT_M)
            continue;
        const size_t island = physics->members.items[i].island.slot;
        lifts_m[island] = vasti_max(lifts_m[island], needed_m);
        any = true;
    }
    for (size_t i = 0; any && i < scenery->visitors.count; i++) {
        const double rise_m = scenery->visitors.items[i].footing.rise_m,
                     lift_m = rise_m > 0 ? vasti_min(rise_m, lifts_m[physics->members.items[i].island.slot]) : 0;
        if (lift_m >= LEAST_LIFT_M)
            VASTI_TRY(lift(physics, i, lift_m, error));
    }
    return VAST_OK;
}

// ---- Waking. A hash is of shapes and places alone, so it is the same in any island, and after a cell loads again.

static uint64_t with_length(uint64_t hash, double length_m) {
    return vasti_combine(hash, (uint64_t)(int64_t)floor(vasti_clamp(length_m * STEPS_A_METRE + 0.5, -1e18, 1e18)));
}

static uint64_t with_vector(uint64_t hash, vast_dvec3 v) {
    return with_length(with_length(with_length(hash, v.x), v.y), v.z);
}

static uint64_t hash_of_piece(const vasti_scenery *scenery, const vast_ground_piece *piece, const vasti_touch *touch) {
    vast_vec3 vertices[VAST_PIECE_POINTS];
    vast_ground_colliders_mesh(scenery->ground, piece, vertices, NULL);
    const vast_dvec3 at = vasti_unrotate(piece->rotation, vasti_pos_diff(&touch->at, &piece->pos));
    uint64_t sum = 0;
    for (int j = 0; j < VAST_PIECE_SQUARES; j++)
        for (int i = 0; i < VAST_PIECE_SQUARES; i++) {
            const int first = j * SIDE + i, corners[4] = {first, first + 1, first + SIDE, first + SIDE + 1};
            vasti_box box = VASTI_NO_BOX;
            for (int k = 0; k < 4; k++)
                box = vasti_box_union(box, vasti_box_around(vasti_widen(vertices[corners[k]]), (vast_dvec3){0}));
            if (vasti_box_distance(at, vasti_box_centre(box), vasti_box_half(box)) > touch->radius_m)
                continue;
            uint64_t hash = vast_hash(vasti_combine(piece->block, (uint64_t)first), &piece->tile, sizeof piece->tile);
            for (int k = 0; k < 4; k++)
                hash = with_length(hash, piece->height_m + piece->heights[corners[k]]);
            sum += hash;
        }
    return sum;
}

static uint64_t hash_of_plant(const vast_obstacle *plant, const vasti_touch *touch) {
    const vast_volume *volume = &plant->volume;
    const vast_dvec3 at = vasti_unrotate(volume->rotation, vasti_pos_diff(&touch->at, &volume->pos));
    if (vasti_box_distance(at, (vast_dvec3){0}, volume->half_m) > volume->radius_m + touch->radius_m)
        return 0;
    return with_length(with_vector(with_vector(vasti_mix(plant->id), at), volume->half_m), volume->radius_m);
}

static uint64_t hash_of_touched(const vasti_scenery *scenery, size_t slot) {
    const vasti_touch *touch = &scenery->visitors.items[slot].touch;
    const vasti_pool *ground = &scenery->ground->pool, *plants = &scenery->plants->pool;
    const vasti_cover *pieces = vasti_pool_cover(ground, slot), *trunks = vasti_pool_cover(plants, slot);
    uint64_t sum = 0;
    for (size_t i = 0; i < pieces->count; i++)
        sum += hash_of_piece(scenery, vasti_pool_held(ground, pieces, i), touch);
    for (size_t i = 0; i < trunks->count; i++)
        sum += hash_of_plant(vasti_pool_held(plants, trunks, i), touch);
    return sum;
}

static void note_touch(const vast_physics *physics, size_t slot) {
    const vasti_scenery *scenery = physics->scenery;
    vasti_touch *touch = &scenery->visitors.items[slot].touch;
    touch->at = scenery->actors.items[slot].pos;
    touch->radius_m = physics->members.items[slot].now.radius_m + VASTI_SLEEPER_TOUCH_M;
    touch->hash = hash_of_touched(scenery, slot);
    touch->is_known = true;
}

void vasti_note_touches(const vast_physics *physics) {
    const vasti_scenery *scenery = physics->scenery;
    for (size_t i = 0; i < scenery->visitors.count; i++) {
        vasti_touch *touch = &scenery->visitors.items[i].touch;
        if (!physics->members.items[i].now.is_asleep)
            touch->is_known = false;
        else if (touch->was_served && !touch->is_known)
            note_touch(physics, i);
    }
}

void vasti_wake_disturbed(vast_physics *physics, bool checks_all) {
    const vasti_scenery *scenery = physics->scenery;
    for (size_t i = 0; i < scenery->visitors.count; i++) {
        vasti_member *member = &physics->members.items[i];
        vasti_visitor *visitor = &scenery->visitors.items[i];
        vasti_touch *touch = &visitor->touch;
        const bool may_differ = checks_all || !touch->was_served ||
                                vasti_pool_cover(&scenery->ground->pool, i)->searched ||
                                vasti_pool_cover(&scenery->plants->pool, i)->searched;
        visitor->footing.is_lifted = false;
        touch->was_served = visitor->id.generation && member->native && !member->is_waiting;
        if (touch->was_served && touch->is_known && may_differ && hash_of_touched(scenery, i) != touch->hash) {
            vasti_member_wake_pile(physics, member);
            touch->is_known = false;
        }
    }
}
