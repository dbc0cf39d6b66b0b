#include "support/wood.h"

static const vast_species kinds[] = {
    {.struct_size = sizeof *kinds, {0, 6, 0}, 7},
    {sizeof *kinds, {1, 0.5f, -2}, 0.7f, .shape = {VAST_SHAPE_CAPSULE, 0.2f, .b.y = 3}},
    {.struct_size = sizeof *kinds, {0, 0, 0}, 2},
    {.struct_size = sizeof *kinds, {0, 1, 0}, 1}};
enum { IDS = 300 };

// What the patch should hold, and a host's copies, which only the changes keep up to date.
typedef struct model {
    vast_placement given[IDS];
    float own_radius[IDS];
    bool present[IDS];
    vast_plant uploaded[IDS];
    uint64_t ids[IDS];
    float matrix[16];
} model;

static vast_patch_info info_of(const vast_patch *patch) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(patch, &info);
    return info;
}

static void edit_at_random(wood *w, model *m, double reach_m) {
    vast_patch *patch = w->patches[0];
    uint64_t id = random_bits() % IDS;
    vast_patch_change change;
    if (m->present[id]) {
        assert_ok(vast_patch_remove(patch, id, &change, NULL));
        memmove(m->ids + change.index, m->ids + change.index + 1, (change.plant_count - change.index) * sizeof id);
    } else {
        m->given[id] = random_plant(id, reach_m, COUNT(kinds));
        m->own_radius[id] = random_bits() % 50 ? 0 : (float)random_between(1, 20);
        assert_ok(vast_patch_insert(
            patch, &m->given[id],
            m->own_radius[id] ? &(vast_shape){.kind = VAST_SHAPE_CAPSULE, m->own_radius[id]} : NULL, &change, NULL));
        memmove(m->ids + change.index + 1, m->ids + change.index, (change.plant_count - 1 - change.index) * sizeof id);
        m->ids[change.index] = id;
    }
    m->present[id] ^= true;
    vast_patch_info info = info_of(patch);
    memcpy(m->uploaded + change.first, info.plants + change.first, change.count * sizeof *info.plants);
    if (change.moved)
        vast_patch_matrix(patch, &w->origin, m->matrix);
    float matrix[16];
    vast_patch_matrix(patch, &w->origin, matrix);
    assert_int_equal(change.plant_count, info.plant_count);
    assert_memory_equal(matrix, m->matrix, sizeof matrix);
    assert_memory_equal(m->uploaded, info.plants, info.plant_count * sizeof *info.plants);
    assert_memory_equal(m->ids, info.ids, info.plant_count * sizeof *info.ids);
}

static void check_plants(const wood *w, const model *m) {
    for (uint64_t id = 0; id < IDS; id++) {
        size_t index, count, found = 0;
        vast_placement kept;
        assert_int_equal(vast_patch_find(w->patches[0], id, &index), m->present[id] ? VAST_OK : VAST_ERR_NOT_FOUND);
        if (!m->present[id])
            continue;
        assert_ok(vast_patch_get(w->patches[0], index, &kept));
        vast_dvec3 given = {m->given[id].pos.x, m->given[id].pos.y, m->given[id].pos.z};
        assert_near(distance_between((vast_dvec3){kept.pos.x, kept.pos.y, kept.pos.z}, given), 0, 5e-4);
        assert_true(kept.species == m->given[id].species && kept.tag == m->given[id].tag);
        // A query from the top of the hierarchy finds it, with its own shape.
        static vast_obstacle near[IDS];
        vast_volume region = {wood_pos(w, rotated(info_of(w->patches[0]).rotation, given)), .radius_m = 4};
        assert_ok(vast_foliage_obstacles(w->foliage, &region, VAST_QUERY_ALL, near, IDS, &count, NULL));
        for (size_t i = 0; i < count; i++)
            found += near[i].id == id && (!m->own_radius[id] || near[i].volume.radius_m == m->own_radius[id]);
        assert_int_equal(found, 1);
    }
}

static void check_cull(const wood *w) {
    static vast_sphere spheres[IDS];
    vast_patch_spheres(w->patches[0], &w->origin, spheres);
    for (int round = 0; round < 20; round++) {
        vast_dvec3 n = rotated(random_rotation(), (vast_dvec3){1, 0, 0});
        vast_plane p = {(float)n.x, (float)n.y, (float)n.z, (float)random_between(-100, 100)};
        vast_visible visible;
        size_t expected = 0;
        assert_ok(vast_foliage_cull_plants(
            w->foliage, w->eye, &(vast_camera){.struct_size = sizeof(vast_camera), &w->origin, &p, 1}, &visible, NULL));
        for (size_t i = 0; i < info_of(w->patches[0]).plant_count; i++)
            expected += p.x * spheres[i].centre.x + p.y * spheres[i].centre.y + p.z * spheres[i].centre.z + p.d >=
                        -spheres[i].radius;
        assert_int_equal(visible.plant_count, expected);
    }
}

TEST(random_edits_keep_every_plant_and_report_all_that_changed) {
    for (int round = 0; round < 8; round++) {
        wood w;
        static model m;
        m = (model){0};
        size_t start = round % 2 * 100;
        for (uint64_t id = 0; id < start; id++) {
            m.given[id] = random_plant(id, 40, 2);
            m.given[id].species *= 2;
            m.present[id] = true;
        }
        assert_ok(wood_create(&w, NULL, kinds, COUNT(kinds)));
        assert_ok(wood_add(&w, (vast_dvec3){0},
                           (vast_patch_desc){.rotation = round / 2 % 2 ? random_rotation() : (vast_dquat){0},
                                             .plants = m.given,
                                             .plant_count = start,
                                             .subcell_m = round / 4 ? 20 : 0}));
        memcpy(m.uploaded, info_of(w.patches[0]).plants, start * sizeof *m.uploaded);
        memcpy(m.ids, info_of(w.patches[0]).ids, start * sizeof *m.ids);
        vast_patch_matrix(w.patches[0], &w.origin, m.matrix);
        for (int edit = 1; edit <= 600; edit++) {
            edit_at_random(&w, &m, 20 + edit / 3.0);
            if (edit % 100 == 0) {
                check_plants(&w, &m);
                check_cull(&w);
            }
        }
        wood_destroy(&w);
    }
}

TEST(a_refused_edit_changes_nothing) {
    wood w;
    test_heap heap = {0};
    vast_host host = test_host(&heap);
    assert_ok(wood_create(&w, &host, kinds, COUNT(kinds)));
    wood_plant(&w, (vast_placement[]){{.id = 1}, {.id = 2, {500, 0, 0}}}, 2);
    vast_patch *patch = w.patches[0];
    vast_patch_info before = info_of(patch);
    uint64_t hash = vast_hash(0, before.plants, 2 * sizeof *before.plants);
    assert_int_equal(vast_patch_remove(patch, 3, NULL, NULL), VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_patch_insert(patch, &(vast_placement){.id = 2}, NULL, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_patch_insert(patch, &(vast_placement){3, .species = COUNT(kinds)}, NULL, NULL, NULL),
                     VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_patch_insert(patch, &(vast_placement){3, .pos.y = NAN}, NULL, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_patch_insert(patch, &(vast_placement){.id = 3}, &(vast_shape){.kind = 9}, NULL, NULL),
                     VAST_ERR_ARGUMENT);
    for (int i = 0; i < 3; i++)
        assert_int_equal(
            vast_patch_insert(patch, &(vast_placement){3, .pos.x = (float[]){-530, 1025, 1e30f}[i]}, NULL, NULL, NULL),
            VAST_ERR_LIMIT);
    heap.refuse_call = heap.calls + 1;
    assert_int_equal(vast_patch_insert(patch, &(vast_placement){3, .pos.x = -100}, NULL, NULL, NULL), VAST_ERR_MEMORY);
    vast_patch_info after = info_of(patch);
    assert_memory_equal(&before, &after, sizeof after);
    assert_int_equal(vast_hash(0, after.plants, 2 * sizeof *after.plants), hash);
    size_t calls = heap.calls;
    assert_ok(vast_patch_remove(patch, 1, NULL, NULL));
    assert_int_equal(heap.calls, calls);
    wood_destroy(&w);
    assert_int_equal(heap.live_bytes, 0);
}

TEST(subcells_hold_each_plant_once_and_bound_it) {
    enum { PLANTS = 300 };
    const vast_species kinds[3] = {{sizeof *kinds, {0, 2, 0}, 3}, {sizeof *kinds, .radius_m = 1}, {sizeof *kinds}};
    wood w;
    vast_subcell subcell;
    vast_patch_info info = {.struct_size = sizeof info};
    assert_ok(wood_create(&w, NULL, kinds, COUNT(kinds)));
    assert_ok(wood_fill(&w, 1, PLANTS, 50, 2));
    const vast_placement below = {PLANTS, {-99, -99, -99}, .species = 1};
    assert_ok(vast_patch_insert(w.patches[0], &below, NULL, NULL, NULL));
    assert_ok(vast_patch_describe(w.patches[0], &info));
    uint32_t next = 0;
    for (uint32_t species = 0; species < COUNT(kinds); species++)
        for (size_t index = 0; index < info.subcell_count; index++) {
            assert_ok(vast_patch_subcell(w.patches[0], index, species, &subcell));
            assert_true(subcell.count == 0 || subcell.first == next);
            for (uint32_t end = next + subcell.count; next < end; next++) {
                vast_placement plant;
                assert_ok(vast_patch_get(w.patches[0], next, &plant));
                vast_dvec3 at = {plant.pos.x - info.corner_m.x, plant.pos.y - info.corner_m.y,
                                 plant.pos.z - info.corner_m.z};
                assert_true(plant.species == species && at.x > subcell.min.x && at.x < subcell.max.x &&
                            at.y > subcell.min.y && at.y < subcell.max.y && at.z > subcell.min.z &&
                            at.z < subcell.max.z && subcell.max.x - subcell.min.x < 32 + 2 * 2 * 5);
            }
        }
    assert_int_equal(next, PLANTS + 1);
    assert_int_equal(vast_patch_subcell(w.patches[0], info.subcell_count, 0, &subcell), VAST_ERR_NOT_FOUND);
    wood_destroy(&w);
}

RUN_TESTS(CASE(random_edits_keep_every_plant_and_report_all_that_changed), CASE(a_refused_edit_changes_nothing),
          CASE(subcells_hold_each_plant_once_and_bound_it))
