#include "app/support/game.h"

const vast_cell_key home_cell = {VAST_GRID_PLANTS, 0, 0, 0, -1};

void game_walk_to(game *g, double x, double z) {
    vast_stream_tasks tasks;
    do {
        const vast_observer player = {sizeof player, .pos = moved((vast_pos){0}, x, 100, z)};
        assert_ok(vast_land_update(g->land, &player, 1, 1000, &tasks, NULL));
        for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
            vast_land_cell *cell = NULL;
            if (task->kind == VAST_TASK_LOAD) {
                assert_ok(vast_loader_load(g->loader, &task->key, &cell, NULL));
                assert_ok(vast_land_finish(g->land, task, cell, NULL, NULL));
            }
            if (memcmp(&task->key, &home_cell, sizeof home_cell) == 0)
                g->patch = cell ? cell->patch : NULL;
        }
    } while (tasks.count);
}

game game_start(const char *pack, const char *save) {
    game g = {0};
    vast_land_desc desc = {.struct_size = sizeof desc, .plant_radius_m = 100};
    vast_land_source source = {.struct_size = sizeof source};
    assert_ok(vast_pack_open(NULL, pack, &g.pack, NULL));
    vast_pack_land(g.pack, &desc);
    vast_pack_source(g.pack, &source);
    assert_ok(vast_land_create(&desc, &g.land, NULL));
    assert_ok(vast_loader_create(g.land, &source, &g.loader, NULL));
    assert_ok(vast_save_open(NULL, save, vast_pack_describe(g.pack)->world_id, &g.save, NULL));
    assert_ok(vast_save_restore(g.save, g.land, NULL));
    game_walk_to(&g, 128, -128);
    return g;
}

void game_stop(game *g) {
    vast_save_close(g->save);
    vast_loader_destroy(g->loader);
    vast_land_destroy(g->land);
    vast_pack_close(g->pack);
}

id_list game_standing(const game *g) {
    vast_patch_info info = {.struct_size = sizeof info};
    id_list list = {0};
    vast_patch_describe(g->patch, &info);
    assert_true(info.plant_count <= MOST_PLANTS);
    list.count = info.plant_count;
    memcpy(list.items, info.ids, list.count * sizeof *list.items);
    return list;
}

bool ids_have(const id_list *list, uint64_t id) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == id)
            return true;
    return false;
}
