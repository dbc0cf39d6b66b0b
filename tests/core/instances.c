// Plants as matrices, against their exact poses.
#include "support/wood.h"

enum { PATCHES = 6, EACH = 90, MOST = 2 * PATCHES * EACH, RECORD_BYTES = 75, TAG_AT = 65, FADE_AT = 70 };

static unsigned char records[MOST + 1][RECORD_BYTES];

static vast_visible cull_a_wood(wood *w, bool single_plants) {
    const vast_species kind = {sizeof kind, .radius_m = 1, .lod_m = {40, 500}, .fade_m = 30};
    assert_ok(wood_create(w, NULL, (vast_species[]){kind, kind}, 2));
    assert_ok(wood_fill(w, PATCHES, EACH, 60, 2));
    const vast_camera camera = {sizeof camera, &w->origin, &(vast_plane){1, 0, 0, 20}, .plane_count = 1};
    vast_visible visible;
    assert_ok(
        (single_plants ? vast_foliage_cull_plants : vast_foliage_cull)(w->foliage, w->eye, &camera, &visible, NULL));
    assert_true(visible.plant_count > MOST / 4);
    return visible;
}

static float float_at(const unsigned char *bytes) {
    float value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static void check_instance(const unsigned char *record, const vast_instances *out, const vast_origin *origin,
                           const vast_range *range, size_t index) {
    vast_placement plant;
    vast_pos pos;
    vast_dquat rotation;
    float expected[16];
    assert_ok(vast_patch_get(range->patch, index, &plant) || vast_patch_pose(range->patch, index, &pos, &rotation));
    vast_origin_matrix(origin, &pos, &rotation, expected);
    assert_ok(vast_axes_matrices(VAST_AXES_Y_UP, (uint32_t)out->axes, expected, 1, 0));
    uint64_t layout = out->matrices.layout;
    size_t rows = layout & VAST_ARRAY_3X4 ? 3 : 4;
    for (size_t column = 0; column < 4; column++)
        for (size_t row = 0; row < rows; row++)
            assert_near(float_at(record + 4 * (layout & VAST_ARRAY_ROWS ? 4 * row + column : rows * column + row)),
                        expected[4 * column + row] * (column < 3 ? plant.scale : 1),
                        row == 3 ? 0 : origin->units_per_m * (column < 3 ? 3e-6 : 1e-4));
    assert_true(float_at(record + TAG_AT) == (float)plant.tag && float_at(record + FADE_AT) == range->fade);
    assert_true(record[16 * rows] == 0xee && record[FADE_AT - 1] == 0xee && record[RECORD_BYTES - 1] == 0xee);
}

TEST(each_layout_holds_every_plants_pose_tag_and_fade_and_nothing_more) {
    for (uint32_t round = 0; round < 32; round++) {
        wood w;
        vast_visible visible = cull_a_wood(&w, round & 16);
        const vast_origin origin = {.pos = wood_pos(&w, random_vector(50)),
                                    .rotation = random_rotation(),
                                    .units_per_m = pow(10, random_between(-3, 3))};
        const vast_instances out = {sizeof out,
                                    {records, visible.plant_count, RECORD_BYTES,
                                     (round & 1 ? VAST_ARRAY_ROWS : 0) | (round & 2 ? VAST_ARRAY_3X4 : 0)},
                                    .axes = round >> 2 & 3,
                                    (void *)&records[0][TAG_AT],
                                    RECORD_BYTES,
                                    (void *)&records[0][FADE_AT],
                                    RECORD_BYTES};
        memset(records, 0xee, sizeof records);
        assert_ok(vast_visible_instances(&visible, &origin, &out, NULL));
        size_t done = 0, fading = 0;
        for (const vast_range *range = visible.ranges; range < visible.ranges + visible.range_count; range++)
            for (size_t i = range->first; i < range->first + range->count; i++, fading += range->fade < 0)
                check_instance(records[done++], &out, &origin, range, visible.indices ? visible.indices[i] : i);
        assert_true(fading > 0 && records[done][0] == 0xee && records[done][TAG_AT] == 0xee);
        wood_destroy(&w);
    }
}

TEST(packed_arrays_are_the_default_and_hold_what_one_range_does) {
    static float matrices[MOST][16], one_range[EACH][16], tags[MOST], fades[MOST];
    wood w;
    vast_visible visible = cull_a_wood(&w, false);
    const vast_instances out = {sizeof out, {matrices, MOST}, .tags = tags, .fades = fades};
    assert_ok(vast_visible_instances(&visible, &w.origin, &out, NULL));
    for (size_t i = 0, done = 0; i < visible.range_count; done += visible.ranges[i++].count) {
        vast_placement first;
        assert_ok(vast_patch_get(visible.ranges[i].patch, visible.ranges[i].first, &first));
        vast_visible_matrices(&visible, i, &w.origin, one_range[0]);
        assert_memory_equal(one_range, matrices[done], visible.ranges[i].count * sizeof *matrices);
        assert_true(tags[done] == (float)first.tag && fades[done] == visible.ranges[i].fade);
    }
    wood_destroy(&w);
}

TEST(too_little_room_or_a_bad_layout_writes_nothing) {
    wood w;
    vast_visible visible = cull_a_wood(&w, false);
    const uint64_t size = sizeof(vast_instances);
    const vast_instances bad[] = {{size, {records, MOST, 63}},
                                  {size, {NULL, MOST}},
                                  {size, {records, MOST / 2, 0, VAST_ARRAY_DOUBLE}},
                                  {size, {records, MOST}, .axes = 4},
                                  {size, {records, MOST}, .tags = (void *)records, .tag_stride = 1}};
    vast_error error;
    memset(records, 0, sizeof records);
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(vast_visible_instances(&visible, NULL, &bad[i], NULL), VAST_ERR_ARGUMENT);
    const vast_instances small = {size, {records, visible.plant_count - 1}};
    assert_int_equal(vast_visible_instances(&visible, NULL, &small, &error), VAST_ERR_LIMIT);
    assert_contains(error.message, "room");
    assert_true(float_at(&records[0][60]) == 0);
    assert_ok(vast_visible_instances(&(vast_visible){0}, NULL, &(vast_instances){size}, NULL));
    wood_destroy(&w);
}

RUN_TESTS(CASE(each_layout_holds_every_plants_pose_tag_and_fade_and_nothing_more),
          CASE(packed_arrays_are_the_default_and_hold_what_one_range_does),
          CASE(too_little_room_or_a_bad_layout_writes_nothing))
