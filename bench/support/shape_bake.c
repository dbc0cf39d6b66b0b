// Each time is from opening the folder to closing it, with the pack on the disk.
#include "support/shape_bake.h"
#include "platform/threads.h"
#include "support/bench.h"
#include "world/bake/bake.h"
#include "world/import/scatter_rule.h"
#include "world/import/shape.h"
#include "world/import/terrain.h"

enum { ROUNDS = 7 };
enum { FULL, PACK, CACHE, WAYS };
#define PAD_M 1000.0

static bool make_world(const char *name, const char *terrain, vast_error *error) {
    const scatter_options spruce = {.species = "spruce", .rule.per_hectare = 200, .scale = {0.7, 1.25}, .area = {NAN}};
    world w;
    bool ok = world_open(&w, name, true, error) &&
              import_terrain(&w, terrain, &(terrain_options)TERRAIN_DEFAULTS, error) && world_commit(&w, error) &&
              scatter_add(&w, &spruce, error) && world_commit(&w, error);
    world_close(&w);
    return ok;
}

static bool add_pad(const char *name, double x_m, vast_error *error) {
    shape_options pad = {.coords = COORDS_LAND, .outline.radius_m = 8, .effects = NO_SHAPE_EFFECTS};
    PUSH(pad.outline.points, (outline_point){x_m, 0});
    pad.effects.level_m = PAD_M;
    pad.effects.clear = true;
    world w;
    bool ok = world_open(&w, name, false, error) && shape_add(&w, &pad, &(shape_outcome){0}, error) &&
              world_commit(&w, error);
    world_close(&w);
    shape_outline_release(&pad.outline);
    return ok;
}

static bool time_bake(const char *name, const char *file, bake_options options, double *seconds, vast_error *error) {
    double start = wall_seconds();
    world w;
    options.quiet = true;
    bool ok = world_open(&w, name, false, error) && bake(&w, file, &options, &(bake_report){0}, error);
    world_close(&w);
    *seconds = wall_seconds() - start;
    return ok;
}

static bool has_shapes(const char *file, size_t count, vast_error *error) {
    vast_pack *pack;
    TRY_VAST(vast_pack_open(NULL, file, &pack, error));
    size_t found = vast_pack_describe(pack)->ground->shape_count;
    vast_pack_close(pack);
    return found == count || fail(error, "%s has %zu shapes, and the world has %zu", file, found, count);
}

// In each round, the bakes after the shape are the first since a full one.
static bool measure(const char *folder, const char *terrain, vast_error *error) {
    path name = path_format("%s/world", folder), pack = path_format("%s/pack.vast", folder),
         cache = path_format("%s/cache.vast", folder);
    double seconds[WAYS][ROUNDS], medians[WAYS];
    TRY(make_world(name.text, terrain, error));
    for (size_t i = 0; i < ROUNDS; i++) {
        remove(pack.text);
        TRY(time_bake(name.text, cache.text, (bake_options){.full = true}, &(double){0}, error) &&
            time_bake(name.text, pack.text, (bake_options){0}, &seconds[FULL][i], error) &&
            add_pad(name.text, 100 * (double)i, error) &&
            time_bake(name.text, pack.text, (bake_options){0}, &seconds[PACK][i], error) &&
            time_bake(name.text, cache.text, (bake_options){.cache = true}, &seconds[CACHE][i], error) &&
            has_shapes(pack.text, i + 1, error) && has_shapes(cache.text, i + 1, error));
    }
    for (size_t i = 0; i < WAYS; i++)
        medians[i] = percentile(seconds[i], ROUNDS, 0.5);
    report("full_bake_ms", 1e3 * medians[FULL]);
    report("bake_after_shape_ms", 1e3 * medians[PACK]);
    report_at_most("bake_after_shape_share", medians[PACK] / medians[FULL], 0.05);
    report_at_most("cache_after_shape_share", medians[CACHE] / medians[FULL], 0.05);
    return true;
}

bool measure_shape_bake(vast_error *error) {
    const char *data = getenv("VAST_TEST_DATA");
    if (!data) {
        report_text("bake_after_shape", "skipped: VAST_TEST_DATA is not set");
        return true;
    }
    // /tmp is often in memory, where a sync takes no time.
    path folder = path_format("%s/vast-bench-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/var/tmp");
    if (!mkdtemp(folder.text))
        return fail_on_file(error, folder.text);
    bool ok = measure(folder.text, path_format("%s/terrain/N44W072.hgt", data).text, error);
    folder_remove(folder.text);
    return ok;
}
