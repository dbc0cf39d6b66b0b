// Large imports and the bake after one edit. Each step is a process of its own, so its peak memory is its own.
#include "base/number.h"
#include "platform/threads.h"
#include "support/bench.h"
#include "world/bake/bake.h"
#include "world/geo/geo.h"
#include "world/import/plants.h"
#include "world/import/terrain.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FEW_PLANTS = 1000000, MANY_PLANTS = 10000000, FEW_RUNS = 3, RASTER_SIDE = 16384, RASTER_BLOCK = 512 };
#define WEST 500000.0
#define SOUTH 4300000.0
#define M2_A_PLANT 16
#define MOST_MB 1000

typedef struct step {
    bool (*run)(world *w, const char *file, vast_error *error);
    const char *world, *file; // In the scratch folder.
    double seconds, cpu_seconds, peak_mb;
} step;

static bool take_step(const char *folder, step *s, vast_error *error) {
    path name = path_format("%s/%s", folder, s->world), file = path_format("%s/%s", folder, s->file);
    fflush(NULL);
    double start = wall_seconds();
    pid_t child = fork();
    if (child == 0) {
        world w;
        bool ok = world_open(&w, name.text, true, error) && s->run(&w, file.text, error);
        world_close(&w);
        if (!ok)
            notice("%s", error->message);
        _exit(!ok);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status)
        return fail(error, "the step with %s failed", s->file);
    s->seconds = wall_seconds() - start;
    s->cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    s->peak_mb = (double)usage.ru_maxrss * 1024 / 1e6;
    return true;
}

static bool add_plants(world *w, const char *file, vast_error *error) {
    return import_plants(w, file, &(plant_options){.add = true}, error) && world_commit(w, error);
}

static bool update_plants(world *w, const char *file, vast_error *error) {
    return import_plants(w, file, &(plant_options){0}, error) && world_commit(w, error);
}

static bool add_terrain(world *w, const char *file, vast_error *error) {
    return import_terrain(w, file, &(terrain_options)TERRAIN_DEFAULTS, error) && world_commit(w, error);
}

static bool bake_world(world *w, const char *file, vast_error *error) {
    return bake(w, file, &(bake_options){.quiet = true}, &(bake_report){0}, error);
}

static bool bake_cache(world *w, const char *file, vast_error *error) {
    return bake(w, file, &(bake_options){.quiet = true, .cache = true}, &(bake_report){0}, error);
}

// The rows are in no order, which is the worst for sorting them into cells.
static bool write_plants(const char *folder, const char *name, size_t count, double east_m, vast_error *error) {
    static const char *const species[] = {"spruce", "pine", "birch", "oak"};
    path file = path_format("%s/%s", folder, name);
    FILE *out = file_create(file.text, error);
    TRY(out);
    double side_m = sqrt((double)count * M2_A_PLANT);
    uint64_t luck = count;
    fputs("easting,northing,species,yaw,scale\n", out);
    for (size_t i = 0; i < count; i++) {
        double x = random_range(&luck, 0, side_m), y = random_range(&luck, 0, side_m),
               yaw = random_range(&luck, 0, 360);
        fprintf(out, "%.3f,%.3f,%s,%.1f,%.2f\n", WEST + east_m + x, SOUTH + y, species[i % COUNT_OF(species)], yaw,
                random_range(&luck, 0.5, 1.5));
    }
    return file_finish(out, file.text, error);
}

// Tiled and with a few voids, as surveys come. Its last bits are noise, so it compresses as badly as they do.
static bool write_raster(world *w, const char *file, vast_error *error) {
    (void)w;
    geo_start();
    GDALDatasetH raster = GDALCreate(GDALGetDriverByName("GTiff"), file, RASTER_SIDE, RASTER_SIDE, 1, GDT_Float32,
                                     (char *[]){"TILED=YES", "BLOCKXSIZE=512", "BLOCKYSIZE=512", NULL});
    if (!raster)
        return fail_in_gdal(error, file);
    GDALSetGeoTransform(raster, (double[]){WEST, 1, 0, SOUTH + RASTER_SIDE, 0, -1});
    float *block = allocate((size_t)RASTER_BLOCK * RASTER_BLOCK, sizeof *block);
    uint64_t luck = 1;
    bool ok = true;
    for (int index = 0, across = RASTER_SIDE / RASTER_BLOCK; ok && index < across * across; index++) {
        int column = index % across, row = index / across;
        for (int y = 0; y < RASTER_BLOCK; y++)
            for (int x = 0; x < RASTER_BLOCK; x++)
                block[y * RASTER_BLOCK + x] = (float)(0.05 * (column * RASTER_BLOCK + x) +
                                                      0.02 * (row * RASTER_BLOCK + y) + random_range(&luck, 0, 0.1));
        block[index] = NAN;
        ok = GDALWriteBlock(GDALGetRasterBand(raster, 1), column, row, block) == CE_None || fail_in_gdal(error, file);
    }
    free(block);
    GDALClose(raster);
    return ok;
}

static bool measure_plants(const char *folder, vast_error *error) {
    double seconds[FEW_RUNS], cpu_seconds[FEW_RUNS];
    TRY(write_plants(folder, "few.csv", FEW_PLANTS, 0, error) &&
        write_plants(folder, "many.csv", MANY_PLANTS, 0, error));
    for (int i = 0; i < FEW_RUNS; i++) {
        path name = path_format("few-%d", i);
        step few = {.run = add_plants, .world = name.text, .file = "few.csv"};
        TRY(take_step(folder, &few, error));
        seconds[i] = few.seconds, cpu_seconds[i] = few.cpu_seconds;
    }
    step many = {.run = add_plants, .world = "many", .file = "many.csv"};
    TRY(take_step(folder, &many, error));
    report("plants_1m_s", percentile(seconds, FEW_RUNS, 0.5));
    report("plants_10m_s", many.seconds);
    report_at_most("plants_10m_vs_1m", many.seconds / percentile(seconds, FEW_RUNS, 0.5), 12);
    report("plants_10m_vs_1m_cpu", many.cpu_seconds / percentile(cpu_seconds, FEW_RUNS, 0.5));
    report_at_most("plants_10m_peak_mb", many.peak_mb, MOST_MB);
    return true;
}

// With no ids, so that every row must be found by its place.
static bool measure_update(const char *folder, vast_error *error) {
    step moved = {.run = update_plants, .world = "few-0", .file = "few.csv"};
    TRY(write_plants(folder, moved.file, FEW_PLANTS, 0.5, error) && take_step(folder, &moved, error));
    report("update_1m_s", moved.seconds);
    report_at_most("update_1m_peak_mb", moved.peak_mb, MOST_MB);
    return true;
}

static bool add_one_plant(const char *folder, const char *file, double east_m, vast_error *error) {
    return write_plants(folder, file, 1, east_m, error) &&
           take_step(folder, &(step){.run = add_plants, .world = "many", .file = file}, error);
}

static bool measure_bake(const char *folder, vast_error *error) {
    step full = {.run = bake_world, .world = "many", .file = "many.vast"}, again = full, cache = full;
    cache.run = bake_cache;
    TRY(take_step(folder, &full, error) && add_one_plant(folder, "one.csv", 0.5, error) &&
        take_step(folder, &again, error) && add_one_plant(folder, "two.csv", 50, error) &&
        take_step(folder, &cache, error));
    path file = path_format("%s/%s", folder, full.file);
    vast_pack *pack;
    TRY_VAST(vast_pack_open(NULL, file.text, &pack, error));
    uint64_t count = vast_pack_describe(pack)->placed_count;
    vast_pack_close(pack);
    if (count != MANY_PLANTS + 2)
        return fail(error, "the pack has %llu plants after the edits", (unsigned long long)count);
    report("bake_10m_s", full.seconds);
    report("bake_10m_peak_mb", full.peak_mb);
    report("bake_after_edit_s", again.seconds);
    report_at_most("bake_after_edit_share", again.seconds / full.seconds, 0.05);
    report_at_most("cache_after_edit_share", cache.seconds / full.seconds, 0.05);
    return true;
}

static bool measure_raster(const char *folder, vast_error *error) {
    step taken = {.run = add_terrain, .world = "terrain", .file = "large.tif"};
    TRY(take_step(folder, &(step){.run = write_raster, .world = taken.world, .file = taken.file}, error) &&
        take_step(folder, &taken, error));
    report("raster_s", taken.seconds);
    report_at_most("raster_peak_mb", taken.peak_mb, MOST_MB);
    return true;
}

bool bench_import(vast_error *error) {
    // It needs about 4 GB, and /tmp is often in memory.
    path folder = path_format("%s/vast-bench-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/var/tmp");
    if (!mkdtemp(folder.text))
        return fail_on_file(error, folder.text);
    bool ok = measure_plants(folder.text, error) && measure_update(folder.text, error) &&
              measure_bake(folder.text, error) && measure_raster(folder.text, error);
    folder_remove(folder.text);
    return ok;
}
