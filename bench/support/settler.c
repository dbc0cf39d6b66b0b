#include "support/settler.h"

bool settler_create(settler *s, const vast_land_desc *desc, const vast_land_source *source, vast_error *error) {
    *s = (settler){0};
    TRY_VAST(vast_land_create(desc, &s->land, error));
    TRY_VAST(vast_terrain_eye_create(vast_land_terrain(s->land), &s->terrain_eye, error));
    for (size_t i = 0; i < SETTLER_THREADS; i++)
        TRY_VAST(vast_loader_create(s->land, source, &s->loaders[i], error));
    s->pool = thread_pool_create(SETTLER_THREADS, error);
    return s->pool;
}

void settler_destroy(settler *s) {
    thread_pool_destroy(s->pool);
    for (size_t i = 0; i < SETTLER_THREADS; i++)
        vast_loader_destroy(s->loaders[i]);
    vast_terrain_eye_destroy(s->terrain_eye);
    vast_land_destroy(s->land);
    free(s->loads.items);
    free(s->cells.items);
}

static void load_share(void *context, size_t loader) {
    settler *s = context;
    for (size_t i = loader; i < s->loads.count; i += SETTLER_THREADS)
        must(vast_loader_load(s->loaders[loader], &s->loads.items[i].key, &s->cells.items[i], NULL));
}

static void finish(settler *s, const vast_stream_task *load, vast_land_cell *cell) {
    vast_patch_info info = {.struct_size = sizeof info};
    if (cell->patch)
        vast_patch_describe(cell->patch, &info);
    s->plants_grown += (double)info.plant_count;
    must(vast_land_finish(s->land, load, cell, (void *)cell->heights, NULL));
}

void settler_follow(settler *s, const vast_observer *observer, double elapsed_s) {
    do {
        vast_stream_tasks tasks;
        must(vast_land_update(s->land, observer, 1, elapsed_s, &tasks, NULL));
        elapsed_s = 0;
        s->loads.count = 0;
        for (size_t i = 0; i < tasks.count; i++)
            if (tasks.items[i].kind == VAST_TASK_LOAD)
                PUSH(s->loads, tasks.items[i]);
        RESERVE(s->cells, s->loads.count + 1);
        if (s->loads.count)
            thread_pool_run(s->pool, SETTLER_THREADS, load_share, s);
        for (size_t i = 0; i < s->loads.count; i++)
            finish(s, &s->loads.items[i], s->cells.items[i]);
    } while (s->loads.count);
}
