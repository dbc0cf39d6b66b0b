// Felling a plant and putting it back, with 100,000 plants loaded and with 10 M.
#include "support/stand.h"

enum { SPECIES = 16, EDITS = 512, NEAR_CELLS = 2 };

typedef struct target {
    vast_patch *patch;
    vast_placement plant;
} target;

typedef struct lot {
    target targets[EDITS];
    double uploaded, edits; // Plants, and calls.
} lot;

static void fell_and_plant(void *user, size_t call) {
    lot *l = user;
    const target *t = &l->targets[call];
    vast_patch_change felled, planted;
    must(vast_patch_remove(t->patch, t->plant.id, &felled, NULL));
    must(vast_patch_insert(t->patch, &t->plant, NULL, &planted, NULL));
    l->uploaded += felled.count + planted.count;
    l->edits += 2;
}

static vast_patch_info info_of(const vast_patch *patch) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(patch, &info);
    return info;
}

// Picks plants from the cells that lie within `reach_m` of the middle on both axes.
static void choose_targets(lot *l, const stand *s, double reach_m) {
    ARRAY(vast_patch *) near = {0};
    for (size_t i = 0; i < s->patches.count; i++) {
        vast_patch_info info = info_of(s->patches.items[i]);
        vast_dvec3 corner = vast_pos_diff(&info.pos, &s->origin.pos);
        if (info.plant_count && fmax(fabs(corner.x + CELL_M / 2.0), fabs(corner.z + CELL_M / 2.0)) < reach_m)
            PUSH(near, s->patches.items[i]);
    }
    for (uint64_t i = 0; i < EDITS && near.count; i++) {
        uint64_t luck = vast_hash(0, &i, sizeof i);
        target *t = &l->targets[i];
        t->patch = near.items[luck % near.count];
        vast_patch_info info = info_of(t->patch);
        must(vast_patch_get(t->patch, (luck >> 32) % info.plant_count, &t->plant));
    }
    free(near.items);
}

bool bench_edit(vast_error *error) {
    stand small, large;
    stand_create_standard(&small, 1e5, SPECIES);
    stand_create_standard(&large, 1e7, SPECIES);
    lot *lots = allocate(3, sizeof *lots);
    choose_targets(&lots[0], &small, NEAR_CELLS * CELL_M);
    choose_targets(&lots[1], &large, NEAR_CELLS * CELL_M);
    choose_targets(&lots[2], &large, INFINITY);
    method methods[] = {{fell_and_plant, &lots[0], 0}, {fell_and_plant, &lots[1], 0}, {fell_and_plant, &lots[2], 0}};
    race_warm(methods, COUNT_OF(methods), 15, EDITS);
    bool ok = lots[0].uploaded == lots[1].uploaded || fail(error, "the same edits upload more in the larger stand");
    report("edit_100k_us", methods[0].seconds / 2 * 1e6);
    report("edit_10m_us", methods[1].seconds / 2 * 1e6);
    report_at_most("time_10m_over_100k", methods[1].seconds / methods[0].seconds, 2);
    report("edit_anywhere_in_10m_us", methods[2].seconds / 2 * 1e6);
    report("upload_bytes", lots[0].uploaded / lots[0].edits * sizeof(vast_plant));
    free(lots);
    stand_destroy(&small);
    stand_destroy(&large);
    return ok;
}
