// The mean time of a land's update, for one observer and for 1,000 that behave in several ways; and the cells that one
// wants at several heights. The loads that an update asks for are done before the next, off the clock.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vast/vast.h>

enum { CROWD = 1000, FEW = 10, FEWEST_FRAMES = 4, MOST_FRAMES = 2000 };
#define FIELD_M 20000
#define MOST_US 2e5

typedef struct scene {
    vast_land *land;
    vast_loader *loader;
    size_t count;
    vast_observer observers[CROWD];
    vast_dvec3 places[CROWD]; // y is above the ground.
    uint64_t luck;
} scene;

static void must(vast_result result) {
    if (result != VAST_OK)
        exit(EXIT_FAILURE);
}

static double thread_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static double random_share(scene *s) {
    s->luck = vast_hash(s->luck, "next", 4);
    return (double)(s->luck >> 11) * 0x1p-53;
}

// From 0 to 1 and back in each period.
static double zigzag(double along_m, double period_m) {
    return fabs(2 * (along_m / period_m - floor(along_m / period_m)) - 1);
}

static double height_at(double x_m, double z_m) {
    return 400 * zigzag(x_m, 7000) + 200 * zigzag(z_m, 2300);
}

static vast_result hills(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)error;
    double spacing_m = ldexp(8, (int)key->level);
    for (int64_t z = key->z * VAST_TILE_QUADS - 1; z <= (key->z + 1) * VAST_TILE_QUADS + 1; z++)
        for (int64_t x = key->x * VAST_TILE_QUADS - 1; x <= (key->x + 1) * VAST_TILE_QUADS + 1; x++)
            *heights++ = (float)height_at((double)x * spacing_m, (double)z * spacing_m);
    return VAST_OK;
}

static void put(scene *s, size_t i, vast_dvec3 place) {
    s->places[i] = place;
    place.y += height_at(place.x, place.z);
    s->observers[i].struct_size = sizeof *s->observers;
    must(vast_pos_from_metres(&place, &s->observers[i].pos));
}

static void put_anywhere(scene *s, size_t i, double above_m) {
    double x_m = FIELD_M * random_share(s), z_m = FIELD_M * random_share(s);
    put(s, i, (vast_dvec3){x_m, above_m, z_m});
}

static void begin(scene *s, size_t count, double above_m, uint64_t budget_bytes) {
    const vast_species pine = {.struct_size = sizeof pine, .centre.y = 9, .radius_m = 10};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 1, .per_hectare = 1};
    const vast_land_desc desc = {.struct_size = sizeof desc,
                                 .species = &pine,
                                 .species_count = 1,
                                 .rules = &rule,
                                 .rule_count = 1,
                                 .budget_bytes = budget_bytes,
                                 .max_loads = 1 << 30};
    const vast_land_source source = {.struct_size = sizeof source, .heights = hills};
    s->count = count;
    s->luck = 1;
    must(vast_land_create(&desc, &s->land, NULL));
    must(vast_loader_create(s->land, &source, &s->loader, NULL));
    for (size_t i = 0; i < count; i++)
        put_anywhere(s, i, above_m);
    must(vast_land_fill(s->land, s->loader, s->observers, count, NULL));
}

static vast_stream_status status_of(const scene *s, const vast_observer *around) {
    vast_stream_status status = {.struct_size = sizeof status};
    must(vast_land_status(s->land, around, INFINITY, &status, NULL));
    return status;
}

static void end(scene *s) {
    vast_loader_destroy(s->loader);
    vast_land_destroy(s->land);
}

static void advance(scene *s, size_t count, double step_m) {
    for (size_t i = 0; i < count; i++) {
        const vast_dvec3 at = s->places[i];
        put(s, i, (vast_dvec3){at.x + step_m * cos((double)i + 1), at.y, at.z + step_m * sin((double)i + 1)});
    }
}

static void stand(scene *s) {
    (void)s;
}

static void shuffle(scene *s) {
    for (size_t i = s->count; i > 1; i--) {
        size_t other = (size_t)(random_share(s) * (double)i);
        const vast_dvec3 place = s->places[other];
        put(s, other, s->places[i - 1]);
        put(s, i - 1, place);
    }
}

// The first leaves, so that every other moves up the list.
static void replace_one(scene *s) {
    for (size_t i = 1; i < s->count; i++)
        put(s, i - 1, s->places[i]);
    put_anywhere(s, s->count - 1, 2);
}

static void drive_few(scene *s) {
    advance(s, FEW, 0.5);
}

static void drive_all(scene *s) {
    advance(s, s->count, 0.5);
}

static void fly_all(scene *s) {
    advance(s, s->count, 100);
}

static void teleport_all(scene *s) {
    for (size_t i = 0; i < s->count; i++)
        put_anywhere(s, i, 2);
}

static void time_updates(scene *s, const char *name, void (*behave)(scene *)) {
    double total_us = 0;
    int frames = 0;
    for (; frames < FEWEST_FRAMES || (frames < MOST_FRAMES && total_us < MOST_US); frames++) {
        vast_stream_tasks tasks;
        behave(s);
        double start_us = thread_us();
        must(vast_land_update(s->land, s->observers, s->count, 1.0 / 60, &tasks, NULL));
        total_us += thread_us() - start_us;
        for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
            vast_land_cell *cell;
            if (task->kind != VAST_TASK_LOAD)
                continue;
            must(vast_loader_load(s->loader, &task->key, &cell, NULL));
            must(vast_land_finish(s->land, task, cell, NULL, NULL));
        }
    }
    printf("\"%s_us\": %f, ", name, total_us / frames);
}

static double cells_wanted(scene *s, double above_m) {
    begin(s, 1, above_m, 0);
    uint64_t cells = status_of(s, s->observers).loaded;
    end(s);
    return (double)cells;
}

int main(void) {
    static scene s;
    printf("{");
    begin(&s, CROWD, 2, 0);
    const uint64_t crowd_bytes = status_of(&s, NULL).bytes;
    time_updates(&s, "still", stand);
    time_updates(&s, "shuffled", shuffle);
    time_updates(&s, "one_replaced", replace_one);
    time_updates(&s, "few_driving", drive_few);
    time_updates(&s, "all_driving", drive_all);
    time_updates(&s, "all_flying", fly_all);
    time_updates(&s, "all_teleporting", teleport_all);
    end(&s);
    begin(&s, CROWD, 2, crowd_bytes / 10 * 9);
    time_updates(&s, "short_still", stand);
    time_updates(&s, "short_few_driving", drive_few);
    end(&s);
    begin(&s, 1, 2, 0);
    time_updates(&s, "lone_driving", drive_all);
    time_updates(&s, "lone_flying", fly_all);
    time_updates(&s, "lone_teleporting", teleport_all);
    end(&s);
    printf("\"cells_on_foot\": %f, ", cells_wanted(&s, 2));
    printf("\"cells_at_4_km\": %f, ", cells_wanted(&s, 4000));
    printf("\"cells_at_400_km\": %f}\n", cells_wanted(&s, 400000));
    return EXIT_SUCCESS;
}
