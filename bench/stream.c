// Flight at 300 m/s over the built-in forest, in real time, with two threads loading it.
#include "cli/start_target.h"
#include "platform/threads.h"
#include "support/bench.h"
#include "viewer/land/land_scene.h"

enum { SPEED_M_S = 300, FPS = 60, FRAMES = 20 * FPS };

typedef ARRAY(vast_cell_key) cell_keys;

// Adds the cells of plants that are near enough to be drawn, and are not loaded.
static void note_late_cells(const land_scene *s, double north_m, cell_keys *late) {
    double cell_m = s->landscape.layout->cell_m, reach_m = land_renderer_reach_at(s->options.quality).plants_m;
    int64_t cells = (int64_t)(reach_m / cell_m) + 1, own_z = (int64_t)floor(-north_m / cell_m);
    for (int64_t z = own_z - cells; z <= own_z + cells; z++)
        for (int64_t x = -cells; x <= cells; x++) {
            vast_cell_key key = {.grid = VAST_GRID_PLANTS, .x = x, .z = z};
            double away_m = hypot(fmax(fabs(((double)x + 0.5) * cell_m) - cell_m / 2, 0),
                                  fmax(fabs(((double)z + 0.5) * cell_m + north_m) - cell_m / 2, 0));
            bool fine = away_m > reach_m || vast_land_find(s->land, &key);
            for (size_t i = 0; !fine && i < late->count; i++)
                fine = late->items[i].x == x && late->items[i].z == z;
            if (!fine)
                PUSH(*late, key);
        }
}

static bool fly(const land_scene *s, cell_keys *late, vast_error *error) {
    vast_observer observer = {.struct_size = sizeof observer, .velocity = {0, 0, -SPEED_M_S}};
    TRY(streaming_wait(s->streaming, &observer, error));
    double times[FRAMES], first_s = wall_seconds();
    for (int index = 0; index < FRAMES; index++) {
        double north_m = (double)index * SPEED_M_S / FPS;
        must(vast_pos_add(&s->options.at, &(vast_dvec3){0, 0, -north_m}, &observer.pos));
        double start_s = wall_seconds();
        TRY(streaming_update(s->streaming, &observer, 1.0 / FPS, error));
        times[index] = (wall_seconds() - start_s) * 1e6;
        note_late_cells(s, north_m, late);
        sleep_seconds(first_s + (index + 1.0) / FPS - wall_seconds());
    }
    vast_stream_status status = {.struct_size = sizeof status};
    must(vast_land_status(s->land, NULL, 0, &status, NULL));
    report("cells_held", (double)status.loaded);
    report("update_median_us", percentile(times, FRAMES, 0.5));
    report("update_p99_us", percentile(times, FRAMES, 0.99));
    report("update_worst_us", percentile(times, FRAMES, 1));
    report("late_cells", (double)late->count);
    return true;
}

bool bench_stream(vast_error *error) {
    scene_options options = {.target = "forest", .shift_at_m = NAN, .threads = 2, .quality = QUALITY_MEDIUM};
    viewer v;
    cell_keys late = {0};
    bool ok = start_target(&v, &options, error) && fly(v.scene, &late, error);
    viewer_stop(&v);
    free(late.items);
    return ok;
}
