// One camera's cull, beside peers that give the same kind of answer: single plants, or draws of many.
#include "support/bullet.h"
#include "support/flat.h"
#include "support/quadtree.h"
#include "support/release.h"
#include "world/table/table.h"

typedef struct field {
    stand stand;
    flat flat;
    bullet_tree *tree;
    quadtree chunks;
    vast_visible visible; // Of the library's last cull.
    size_t listed;        // By a peer's.
} field;

enum { RANGES, EXACT, FLAT, FUSED, BULLET, CGLM, QUADTREE, METHODS };

static void by_ranges(void *user, size_t heading) {
    field *f = user;
    vast_camera camera = stand_camera(&f->stand, heading);
    must(vast_foliage_cull(f->stand.foliage, f->stand.eye, &camera, &f->visible, NULL));
}

static void by_exact(void *user, size_t heading) {
    field *f = user;
    vast_camera camera = stand_camera(&f->stand, heading);
    must(vast_foliage_cull_plants(f->stand.foliage, f->stand.eye, &camera, &f->visible, NULL));
}

static void by_flat(void *user, size_t heading) {
    field *f = user;
    f->listed = flat_cull(&f->flat, f->stand.planes[heading]);
}

static void by_fused(void *user, size_t heading) {
    field *f = user;
    f->listed = flat_cull_fused(&f->flat, f->stand.planes[heading]);
}

static void by_bullet(void *user, size_t heading) {
    field *f = user;
    f->listed = bullet_tree_cull(f->tree, f->stand.planes[heading], f->flat.list);
}

static void by_cglm(void *user, size_t heading) {
    field *f = user;
    f->listed = flat_cull_cglm(&f->flat, f->stand.planes[heading]);
}

static void by_quadtree(void *user, size_t heading) {
    field *f = user;
    f->listed = quadtree_cull(&f->chunks, f->stand.planes[heading], f->stand.eye_pos);
}

static void (*const runs[METHODS])(void *, size_t) = {by_ranges, by_exact, by_flat,    by_fused,
                                                      by_bullet, by_cglm,  by_quadtree};
static const char *const names[METHODS] = {"ranges", "exact", "flat_avx2", "flat_avx2_fma",
                                           "bullet", "cglm",  "quadtree"};

// Sets a method's bit in the mark of each plant that it sees.
static void mark_seen(field *f, int which, size_t heading, uint8_t *marks) {
    runs[which](f, heading);
    for (size_t i = 0; which == QUADTREE && i < f->listed; i++) {
        const uint32_t *first = &f->chunks.firsts[f->chunks.draws[i].chunk];
        for (uint32_t j = first[0]; j < first[1]; j++)
            marks[f->chunks.plants[j]] |= 1 << QUADTREE;
    }
    for (size_t i = 0; which >= FLAT && which != QUADTREE && i < f->listed; i++)
        marks[f->flat.list[i]] |= (uint8_t)(1 << which);
    for (size_t i = 0; which < FLAT && i < f->visible.range_count; i++) {
        const vast_range *range = &f->visible.ranges[i];
        for (uint32_t j = range->first; j < range->first + range->count; j++)
            marks[(size_t)range->user + (f->visible.indices ? f->visible.indices[j] : j)] |= (uint8_t)(1 << which);
    }
}

// The exact list must be the flat one, and ranges must hold all of it. The other peers round differently or test
// boxes, so they may miss a plant in 10,000, and those that list single plants may add 5%.
static bool compare(field *f, double seen[METHODS], vast_error *error) {
    uint8_t *marks = allocate(f->flat.count, 1);
    double missed[METHODS] = {0};
    for (size_t heading = 0; heading < HEADINGS; heading++) {
        memset(marks, 0, f->flat.count);
        for (int which = 0; which < METHODS; which++)
            mark_seen(f, which, heading, marks);
        for (size_t i = 0; i < f->flat.count; i++)
            for (int which = 0; marks[i] && which < METHODS; which++) {
                seen[which] += marks[i] >> which & 1;
                missed[which] += marks[i] >> FLAT & ~marks[i] >> which & 1;
            }
    }
    free(marks);
    for (int which = 0; which < METHODS; which++)
        if (missed[which] > (which < FLAT ? 0 : seen[FLAT] / 1e4) ||
            (which != RANGES && which != QUADTREE && seen[which] > seen[FLAT] * (which == EXACT ? 1 : 1.05)))
            return fail(error, "%s sees %.0f plants, and misses %.0f of the %.0f that the flat test sees", names[which],
                        seen[which], missed[which], seen[FLAT]);
    return true;
}

static bool race_field(field *f, method methods[METHODS], double seen[METHODS], vast_error *error) {
    flat_create(&f->flat, &f->stand);
    f->tree = bullet_tree_create(f->flat.spheres, f->flat.count);
    quadtree_create(&f->chunks, &f->flat);
    TRY(compare(f, seen, error));
    for (int which = 0; which < METHODS; which++)
        methods[which] = (method){runs[which], f, 0};
    race_warm(methods, METHODS, 9, HEADINGS);
    return true;
}

static void field_destroy(field *f) {
    bullet_tree_destroy(f->tree);
    quadtree_destroy(&f->chunks);
    flat_destroy(&f->flat);
    stand_destroy(&f->stand);
}

// Returns the time of the faster flat loop.
static double report_times(const char *prefix, const method methods[METHODS]) {
    for (int which = 0; which < METHODS; which++) {
        char key[64];
        snprintf(key, sizeof key, "%s%s_us", prefix, names[which]);
        report(key, methods[which].seconds * 1e6);
    }
    return fmin(methods[FLAT].seconds, methods[FUSED].seconds);
}

static void report_draws(field *f) {
    double ranges = 0, chunks = 0;
    for (size_t heading = 0; heading < HEADINGS; heading++) {
        by_ranges(f, heading);
        by_quadtree(f, heading);
        ranges += (double)f->visible.range_count;
        chunks += (double)f->listed;
    }
    report("ranges_draws", ranges / HEADINGS);
    report("quadtree_draws", chunks / HEADINGS);
}

static bool race_standard(field *f, vast_error *error) {
    method methods[METHODS];
    double seen[METHODS] = {0};
    stand_create_standard(&f->stand, 1e6, 1);
    TRY(race_field(f, methods, seen, error));
    report("plants", (double)f->stand.plant_count);
    report("visible", seen[FLAT] / HEADINGS);
    double flat_s = report_times("", methods);
    report_at_least("exact_vs_flat_avx2", flat_s / methods[EXACT].seconds, 10);
    report_at_least("exact_vs_bullet", methods[BULLET].seconds / methods[EXACT].seconds, 15);
    // Both take microseconds, so they race again alone, and for long enough to outlast a disturbance.
    method draws[] = {methods[RANGES], methods[QUADTREE]};
    race_warm(draws, COUNT_OF(draws), 301, HEADINGS);
    report_at_least("ranges_vs_quadtree", draws[1].seconds / draws[0].seconds, 3);
    report_draws(f);
    report("quadtree_extra_share", seen[QUADTREE] / seen[FLAT] - 1);
    report_at_least("ranges_vs_flat_avx2", flat_s / methods[RANGES].seconds, 100);
    report_at_least("ranges_vs_bullet", methods[BULLET].seconds / methods[RANGES].seconds, 150);
    report("ranges_vs_cglm", methods[CGLM].seconds / methods[RANGES].seconds);
    report_at_most("ranges_extra_share", seen[RANGES] / seen[FLAT] - 1, 0.15);

    field large = {0};
    stand_create_standard(&large.stand, 1e7, 1);
    method sizes[] = {{by_ranges, f, 0}, {by_ranges, &large, 0}};
    race_warm(sizes, COUNT_OF(sizes), 101, HEADINGS);
    stand_destroy(&large.stand);
    if (large.visible.plant_count != f->visible.plant_count)
        return fail(error, "the larger stand shows other plants");
    report_at_most("time_10m_over_1m", sizes[1].seconds / sizes[0].seconds, 1.5);

    race_cold(methods, METHODS, HEADINGS / 2);
    report("cold_ranges_vs_flat_avx2", report_times("cold_", methods) / methods[RANGES].seconds);
    return true;
}

// `scene` is one of both/standard_cull.c's.
static bool race_many_species(const char *scene, const char *prefix, vast_error *error) {
    raced_figure figures[] = {{.key = "ranges_plants"}, {.key = "exact_plants"}, {.key = "ranges_us"},
                              {.key = "ranges_draws"},  {.key = "exact_us"},     {.key = "bytes_a_plant"}};
    TRY(release_race(BOTH("standard_cull"), scene, 3, figures, COUNT_OF(figures), error));
    if (figures[1].now != figures[1].then || fabs(figures[0].now / figures[0].then - 1) > 1e-3)
        return fail(error, "with 1,000 species the release lists other plants");
    for (size_t i = 2; i < COUNT_OF(figures); i++) {
        char key[64];
        snprintf(key, sizeof key, "%s_%s", prefix, figures[i].key);
        report(key, figures[i].now);
        snprintf(key, sizeof key, "%s_release_%s", prefix, figures[i].key);
        report(key, figures[i].then);
    }
    return true;
}

enum { PLOT_CELLS = 3 };
typedef ARRAY(vast_placement) plot_cell;

static bool add_stem(void *user, table_row *row, vast_error *error) {
    double x, z;
    TRY(table_number(row, 0, &x, error) && table_number(row, 1, &z, error));
    if (fmin(x, z) < 0 || fmax(x, z) >= PLOT_CELLS * CELL_M)
        return fail(error, "the stem is off the plot");
    plot_cell *cell = (plot_cell *)user + (int)(z / CELL_M) * PLOT_CELLS + (int)(x / CELL_M);
    PUSH(*cell, (vast_placement){.pos = {(float)fmod(x, CELL_M), 0, (float)fmod(z, CELL_M)}});
    return true;
}

// Real stems, which are clumped, seen from the middle of their 400 by 640 m plot.
static bool race_plot(field *f, const char *data, vast_error *error) {
    plot_cell cells[PLOT_CELLS * PLOT_CELLS] = {0};
    path file = path_format("%s/plants/scbi_stems_plot.csv", data);
    bool ok =
        table_read(file.text, (table_column[]){{"px", "px", true}, {"py", "py", true}}, 2, add_stem, cells, error);
    stand_create(&f->stand, 1, 200, 320);
    for (int i = 0; i < PLOT_CELLS * PLOT_CELLS; i++) {
        stand_add_cell(&f->stand, i % PLOT_CELLS, i / PLOT_CELLS, cells[i].items, cells[i].count);
        free(cells[i].items);
    }
    method methods[METHODS];
    double seen[METHODS] = {0};
    TRY(ok && race_field(f, methods, seen, error));
    report("plot_visible", seen[FLAT] / HEADINGS);
    report("plot_ranges_vs_flat_avx2", report_times("plot_", methods) / methods[RANGES].seconds);
    report("plot_ranges_extra_share", seen[RANGES] / seen[FLAT] - 1);
    return true;
}

bool bench_cull(vast_error *error) {
    const char *data = getenv("VAST_TEST_DATA");
    field standard = {0}, plot = {0};
    bool ok = race_standard(&standard, error) && (!data || race_plot(&plot, data, error));
    if (!data)
        report_text("plot", "skipped: VAST_TEST_DATA is not set");
    field_destroy(&standard);
    field_destroy(&plot);
    return ok && race_many_species("alike", "species_1000", error) && race_many_species("varied", "varied_1000", error);
}
