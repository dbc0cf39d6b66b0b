// A whole frame's culling, the camera and four cascades, beside five passes over every plant.
#include "support/flat.h"
#include "support/sunlit.h"

typedef struct field {
    stand stand;
    flat flat;
    sunlit boxed[HEADINGS], swept[HEADINGS];
    vast_passes passes;
} field;

static void by_ranges(void *user, size_t heading) {
    field *f = user;
    must(vast_foliage_cull_passes(f->stand.foliage, &f->boxed[heading].cull, 1, &f->passes, NULL));
}

static void by_swept_ranges(void *user, size_t heading) {
    field *f = user;
    must(vast_foliage_cull_passes(f->stand.foliage, &f->swept[heading].cull, 1, &f->passes, NULL));
}

static void by_flat(void *user, size_t heading) {
    field *f = user;
    for (size_t pass = 0; pass <= CASCADES; pass++)
        flat_cull(&f->flat, f->boxed[heading].planes[pass]);
}

static void by_fused(void *user, size_t heading) {
    field *f = user;
    for (size_t pass = 0; pass <= CASCADES; pass++)
        flat_cull_fused(&f->flat, f->boxed[heading].planes[pass]);
}

static const vast_visible *list_of(const field *f, size_t pass) {
    return pass ? &f->passes.cascades[pass - 1] : &f->passes.camera;
}

typedef struct tally {
    double ranges, most_ranges, plants;
} tally;

static tally tally_frames(field *f, void (*cull)(void *user, size_t heading)) {
    tally t = {0};
    for (size_t heading = 0; heading < HEADINGS; heading++) {
        double ranges = 0;
        cull(f, heading);
        for (size_t pass = 0; pass <= CASCADES; pass++) {
            ranges += (double)list_of(f, pass)->range_count;
            t.plants += (double)list_of(f, pass)->plant_count / HEADINGS;
        }
        t.ranges += ranges / HEADINGS;
        t.most_ranges = fmax(t.most_ranges, ranges);
    }
    return t;
}

// Each pass's ranges must hold all that the flat test finds within the draw distance.
static bool compare(field *f, size_t heading, bool *listed, double *needed, vast_error *error) {
    by_ranges(f, heading);
    for (size_t pass = 0; pass <= CASCADES; pass++) {
        const vast_visible *visible = list_of(f, pass);
        memset(listed, 0, f->flat.count);
        for (const vast_range *range = visible->ranges; range < visible->ranges + visible->range_count; range++)
            memset(listed + (size_t)range->user + range->first, true, range->count);
        size_t count = flat_cull(&f->flat, f->boxed[heading].planes[pass]);
        for (const uint32_t *plant = f->flat.list; plant < f->flat.list + count; plant++) {
            if (hypotf(f->flat.x[*plant] - f->stand.eye_pos.x, f->flat.z[*plant] - f->stand.eye_pos.z) > DRAW_M)
                continue;
            if (!listed[*plant])
                return fail(error, "pass %zu at heading %zu misses a plant that the flat test sees", pass, heading);
            *needed += 1.0 / HEADINGS;
        }
    }
    return true;
}

static void race_frames(field *f, double needed) {
    method methods[] = {{by_ranges, f, 0}, {by_swept_ranges, f, 0}, {by_flat, f, 0}, {by_fused, f, 0}};
    race_warm(methods, COUNT_OF(methods), 5, HEADINGS);
    double flat_s = fmin(methods[2].seconds, methods[3].seconds);
    tally boxed = tally_frames(f, by_ranges), swept = tally_frames(f, by_swept_ranges);
    report("plants_in_all_passes", needed);
    report("frame_us", methods[0].seconds * 1e6);
    report("flat_avx2_us", flat_s * 1e6);
    report_at_least("vs_flat_avx2", flat_s / methods[0].seconds, 40);
    report_at_most("ranges", boxed.most_ranges, 10000);
    report("mean_ranges", boxed.ranges);
    report("extra_share", boxed.plants / needed - 1);
    report("caster_planes_us", methods[1].seconds * 1e6);
    report("caster_planes_ranges", swept.most_ranges);
    report("caster_planes_plants_share", swept.plants / boxed.plants);
}

bool bench_frame(vast_error *error) {
    field *f = allocate(1, sizeof *f);
    stand_create_standard(&f->stand, 1e6, FRAME_SPECIES);
    flat_create(&f->flat, &f->stand);
    bool *listed = allocate(f->flat.count, sizeof *listed), ok = true;
    double needed = 0;
    for (size_t heading = 0; heading < HEADINGS && ok; heading++) {
        sunlit_aim(&f->boxed[heading], &f->stand, f->stand.eye, f->stand.eye_pos, heading, false);
        sunlit_aim(&f->swept[heading], &f->stand, f->stand.eye, f->stand.eye_pos, heading, true);
        ok = compare(f, heading, listed, &needed, error);
    }
    if (ok)
        race_frames(f, needed);
    free(listed);
    flat_destroy(&f->flat);
    stand_destroy(&f->stand);
    free(f);
    return ok;
}
