#include "viewer/land/tree_edits.h"
#include "base/lfs.h"
#include "base/number.h"
#include "base/vector.h"
#include "viewer/land/land_places.h"

#include <string.h>
#include <unistd.h>

#define FALL_S 2.6
#define GONE_S 6.5
#define SAPLING_SCALE 0.3
// So that a sapling is never planted round the walker.
#define ELBOW_ROOM_M 1
#define PLOT_RADIUS_M 6
#define PLOT_BANK_M 5

bool tree_edits_open_save(tree_edits *e, const char *file, vast_loader *loader, vast_error *error) {
    const landscape *l = e->landscape;
    uint64_t world_id =
        l->pack ? vast_pack_describe(l->pack)->world_id : vast_hash(l->seed, "forest", strlen("forest"));
    TRY(lfs_refuse_pointer(file, error));
    if (vast_save_open(&counted_host, file, world_id, &e->save, error) != VAST_OK ||
        vast_save_restore(e->save, e->land, error) != VAST_OK)
        return blame(error, "%s", file);
    TRY_VAST(vast_land_edits_check(e->land, loader, error));
    size_t unmatched = vast_land_edits_unmatched(e->land, NULL, 0);
    if (unmatched)
        notice("%zu edits in %s do not fit this world; they are kept", unmatched, file);
    return true;
}

void tree_edits_destroy(tree_edits *e) {
    vast_save_close(e->save);
    free(e->falling.items);
}

// The id of a sapling or a plot is random, so the hash takes its place instead.
static bool record(tree_edits *e, const vast_land_change *change, const vast_pos *pos, vast_error *error) {
    vast_dvec3 place = vast_pos_diff(pos, &e->zero);
    e->hash = vast_hash(e->hash, &place, sizeof place);
    if (e->renderer && change)
        land_renderer_edit(e->renderer, change);
    return !e->save || vast_save_commit(e->save, e->land, NULL, 0, error) == VAST_OK;
}

static bool lift_out(const vast_obstacle *tree, loose_plant *out, vast_error *error) {
    size_t index;
    vast_placement plant;
    TRY(check(vast_patch_find(tree->patch, tree->id, &index), error) &&
        check(vast_patch_get(tree->patch, index, &plant), error));
    *out = (loose_plant){plant.species, plant.tag, .scale = plant.scale};
    return check(vast_patch_pose(tree->patch, index, &out->pos, &out->rotation), error);
}

// A thick ray would start inside a trunk that the walker leans on, so it starts ahead, and a thin one goes first.
static bool pick(const tree_edits *e, const vast_pos *eye, vast_dvec3 direction, double reach_m, double leeway_m,
                 vast_land_hit *hit) {
    hit->distance_m = reach_m;
    vast_ray ray = {sizeof ray, *eye, direction, reach_m, .which = VAST_QUERY_ALL};
    if (vast_land_ray(e->land, &ray, hit, NULL) == VAST_OK && hit->obstacle.patch)
        return true;
    vast_dvec3 ahead = dvec_scale(direction, 2 * leeway_m);
    ray.radius_m = leeway_m;
    ray.length_m = hit->distance_m - 2 * leeway_m;
    return ray.length_m > 0 && vast_pos_add(eye, &ahead, &ray.from) == VAST_OK &&
           vast_land_ray(e->land, &ray, hit, NULL) == VAST_OK && hit->obstacle.patch;
}

static bool is_prop(const tree_edits *e, uint32_t species) {
    return species < e->landscape->species.count && e->landscape->species.items[species].is_prop;
}

bool tree_edits_fell(tree_edits *e, const vast_pos *eye, vast_dvec3 direction, double reach_m, double leeway_m,
                     double time_s, vast_error *error) {
    vast_land_hit hit;
    if (!pick(e, eye, direction, reach_m, leeway_m, &hit) || is_prop(e, hit.obstacle.species))
        return true;
    // Away, and to one side, where it can be watched.
    const vast_dquat turn = land_turn_at(e->land, eye);
    const vast_dvec3 away = vast_dquat_rotate(vast_dquat_inverse(turn), direction);
    falling tree = {
        .axis = vast_dquat_rotate(turn, vast_dvec3_unit((vast_dvec3){away.z + away.x + 1e-9, 0, away.z - away.x})),
        .since_s = time_s};
    TRY(lift_out(&hit.obstacle, &tree.plant, error));
    vast_land_change change;
    TRY_VAST(vast_land_fell(e->land, &hit.plant, &change, error));
    while (e->falling.count && time_s - e->falling.items[0].since_s > GONE_S)
        memmove(e->falling.items, e->falling.items + 1, --e->falling.count * sizeof tree);
    PUSH(e->falling, tree);
    e->felled++;
    e->species = tree.plant.species;
    return record(e, &change, &tree.plant.pos, error);
}

bool tree_edits_plant(tree_edits *e, const vast_pos *eye, vast_dvec3 direction, double reach_m, vast_error *error) {
    vast_terrain_hit ground;
    if (vast_terrain_ray(vast_land_terrain(e->land), eye, &direction, reach_m, &ground, NULL) != VAST_OK)
        return true;
    while (is_prop(e, e->species))
        e->species++;
    vast_dvec3 arm = dvec_scale(direction, ground.distance_m);
    vast_planting sapling = {.struct_size = sizeof sapling, .scale = SAPLING_SCALE, .species = e->species};
    TRY(check(vast_pos_add(eye, &arm, &sapling.pos), error));
    vast_dvec3 place = vast_pos_diff(&sapling.pos, &e->zero);
    const vast_dquat turn = land_turn_at(e->land, &sapling.pos);
    const vast_dvec3 reach = vast_dquat_rotate(vast_dquat_inverse(turn), arm);
    vast_ground_sample sample;
    if (hypot(reach.x, reach.z) < ELBOW_ROOM_M || vast_land_sample(e->land, &sapling.pos, &sample) != VAST_OK ||
        sample.depth_m > 0)
        return true;
    uint64_t luck = vast_hash(0, &place, sizeof place);
    sapling.tag = luck & 0xffff;
    sapling.rotation = vast_dquat_about((vast_dvec3){0, 1, 0}, random_range(&luck, 0, 2 * M_PI));
    if (getentropy(&sapling.id, sizeof sapling.id))
        return fail_on_file(error, "the system's random numbers");
    vast_land_change change;
    vast_result result = vast_land_plant(e->land, &sapling, &change, error);
    // Its cell has not loaded yet, or the world has no species.
    if (result == VAST_ERR_NOT_FOUND)
        return true;
    TRY_VAST(result);
    e->planted++;
    return record(e, &change, &sapling.pos, error);
}

// Keys are random, so they must not decide which of two plots lies on top.
static int64_t next_order(const vast_land *land) {
    int64_t order = 0;
    size_t cursor = 0;
    for (const vast_land_shape *other; (other = vast_land_next_shape(land, &cursor));)
        order = other->order >= order ? other->order + (other->order < INT64_MAX) : order;
    return order;
}

bool tree_edits_level(tree_edits *e, const vast_pos *feet, double yaw, vast_error *error) {
    const vast_dvec3 arm =
        dvec_scale((vast_dvec3){-sin(yaw), 0, -cos(yaw)}, PLOT_RADIUS_M + PLOT_BANK_M + ELBOW_ROOM_M);
    vast_pos middle;
    vast_ground ground;
    TRY(check(vast_pos_add(feet, &arm, &middle), error));
    middle = land_place_bend(e->land, &middle, NULL);
    if (vast_terrain_ground(vast_land_terrain(e->land), &middle, &ground) != VAST_OK)
        return true;
    vast_land_shape plot = {.struct_size = sizeof plot,
                            .order = next_order(e->land),
                            .effects = VAST_EFFECT_LEVEL | VAST_EFFECT_PLANTS | VAST_EFFECT_GRASS,
                            .radius_m = PLOT_RADIUS_M,
                            .falloff_m = PLOT_BANK_M,
                            .level_m = ground.height_m};
    TRY(check(vast_surface_flatten(vast_land_surface(e->land), &middle, &plot.anchor, NULL), error));
    if (getentropy(&plot.key, sizeof plot.key))
        return fail_on_file(error, "the system's random numbers");
    const vast_result result = vast_land_set_shape(e->land, &plot, error);
    // It is off the terrain.
    if (result == VAST_ERR_RANGE)
        return true;
    TRY_VAST(result);
    e->plots++;
    return record(e, NULL, &middle, error);
}

void tree_edits_show(const tree_edits *e, double time_s, land_view *view) {
    for (size_t i = 0; i < e->falling.count; i++) {
        const falling *tree = &e->falling.items[i];
        double age_s = time_s - tree->since_s, lying_s = fmax(age_s - FALL_S, 0),
               angle = 1.5 * pow(clamp(age_s / FALL_S, 0, 1), 2.6) - 0.12 * exp(-3 * lying_s) * fabs(sin(6 * lying_s));
        loose_plant plant = tree->plant;
        plant.rotation = vast_dquat_multiply(vast_dquat_about(tree->axis, angle), plant.rotation);
        vast_dvec3 sunk =
            vast_dquat_rotate(land_turn_at(e->land, &plant.pos),
                              (vast_dvec3){0, -7 * plant.scale * smoothstep(FALL_S + 1, GONE_S, age_s), 0});
        if (age_s < GONE_S && vast_pos_add(&plant.pos, &sunk, &plant.pos) == VAST_OK)
            PUSH(view->loose, plant);
    }
}
