// The grass of a land's eye, against the ground that the terrain answers with.
#include "support/land.h"
#include "support/valley.h"

enum { REACH_M = 24, MOST_BLADES = 1 << 17 };

typedef struct meadow {
    valley valley;
    vast_land_eye *eye;
    vast_blade buffer[MOST_BLADES]; // As the GPU would hold it.
    size_t uploads;
    outlook outlook;
    const vast_land_draws *draws;
} meadow;

static meadow m;

static void upload(void *user, size_t first, const vast_blade *blades, size_t count) {
    assert_true(user == &m && first + count <= MOST_BLADES);
    memcpy(m.buffer + first, blades, count * sizeof *blades);
    m.uploads++;
}

static void open_meadow(valley_desc land, vast_land_eye_desc desc) {
    const vast_grass_desc grass = {sizeof grass, .reach_m = REACH_M, .per_m2 = 12, .user = &m, .upload = upload};
    desc.struct_size = sizeof desc;
    desc.grass = &grass;
    assert_ok(valley_create(&m.valley, land));
    assert_ok(vast_land_eye_create(m.valley.land, &desc, &m.eye, NULL));
}

static void close_meadow(void) {
    vast_land_eye_destroy(m.eye);
    valley_destroy(&m.valley);
}

static void load_around(double x, double z) {
    assert_ok(load_land_around(m.valley.land, m.valley.loader, valley_place(&m.valley, x, z, 2)));
}

// Returns how many tiles were uploaded.
static size_t look_from(double x, double z, double above_m, double heading, uint32_t most) {
    outlook_aim(&m.outlook, &m.valley, valley_place(&m.valley, x, z, above_m), heading);
    m.outlook.camera.max_grass_tiles = most;
    m.uploads = 0;
    assert_ok(vast_land_eye_cull(m.eye, &m.outlook.camera, &m.draws, NULL));
    return m.uploads;
}

typedef struct census {
    size_t blades, tagged;
    double worst_gap_m; // Between a root and the finest ground that is loaded.
    double nearest_m;   // To the eye.
} census;

static census take_census(void) {
    census c = {.nearest_m = INFINITY};
    for (size_t i = 0; i < m.draws->grass_count; i++) {
        const vast_grass_range *range = &m.draws->grass[i];
        for (const vast_blade *b = m.buffer + range->first; b < m.buffer + range->first + range->count; b++) {
            vast_dvec3 arm = rotated(range->tile->rotation, (vast_dvec3){b->pos.x, b->pos.y, b->pos.z});
            vast_pos root = moved(range->tile->pos, arm.x, arm.y, arm.z), flat;
            vast_ground ground;
            assert_ok(vast_terrain_ground(vast_land_terrain(m.valley.land), &root, &ground));
            assert_ok(vast_surface_flatten(vast_land_surface(m.valley.land), &root, &flat, NULL));
            c.worst_gap_m = fmax(c.worst_gap_m, fabs(vast_fixed_to_double(flat.y) - ground.height_m));
            c.nearest_m = fmin(c.nearest_m, vast_dvec3_length(vast_pos_diff(&root, &m.outlook.eye)));
            c.blades++;
            c.tagged += b->tag != 0;
        }
    }
    return c;
}

static void assert_stands_on_the_ground(void) {
    census c = take_census();
    assert_true(c.blades > 300 && c.nearest_m < 4);
    assert_near(c.worst_gap_m, 0, 1e-3);
}

TEST(it_stands_on_a_plane_and_across_the_seam_of_a_ring) {
    for (int ring = 0; ring < 2; ring++) {
        open_meadow((valley_desc){.ring_radius_m = 300 * ring, .levels = 3}, (vast_land_eye_desc){0});
        load_around(0, 0);
        for (int x = -30; x <= 30; x += 3) {
            // A step uploads only the rim, at the seam too.
            assert_true(look_from(x + 0.1, 5, 1.7, x, UINT32_MAX) < (x > -30 ? 70u : 244u));
            assert_int_equal(m.draws->grass_tiles_missing, 0);
            assert_stands_on_the_ground();
            assert_int_equal(look_from(x + 0.1, 5, 1.7, x + 2, 0), 0);
        }
        close_meadow();
    }
}

static void load_one_level(uint32_t level, vast_stream_tasks tasks) {
    for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        vast_land_cell *cell;
        if (task->kind != VAST_TASK_LOAD || task->key.grid != VAST_GRID_TERRAIN || task->key.level != level)
            continue;
        assert_ok(vast_loader_load(m.valley.loader, &task->key, &cell, NULL));
        assert_ok(vast_land_finish(m.valley.land, task, cell, NULL, NULL));
    }
}

static void catch_up(void) {
    for (int frame = 0; frame == 0 || m.draws->grass_tiles_missing; frame++) {
        assert_true(look_from(3, 5, 1.7, 1, 0) <= 16 && frame < 100);
        assert_true(m.draws->grass_count > 0);
    }
}

TEST(it_follows_the_ground_as_tiles_arrive_and_go_a_few_tiles_a_frame) {
    open_meadow((valley_desc){.levels = 3}, (vast_land_eye_desc){0});
    assert_true(look_from(3, 5, 1.7, 1, 0) == 0 && m.draws->grass_count == 0);
    vast_stream_tasks tasks;
    const vast_observer player = {sizeof player, .pos = valley_place(&m.valley, 3, 5, 2)};
    assert_ok(vast_land_update(m.valley.land, &player, 1, 0, &tasks, NULL));
    load_one_level(2, tasks);
    catch_up();
    assert_stands_on_the_ground();

    load_around(3, 5);
    assert_true(take_census().worst_gap_m > 0.3);
    assert_int_equal(look_from(3, 5, 1.7, 1, 0), 16);
    assert_true(m.draws->grass_tiles_missing > 100);
    catch_up();
    assert_stands_on_the_ground();

    assert_ok(vast_land_fill(m.valley.land, m.valley.loader, NULL, 0, NULL));
    assert_true(look_from(3, 5, 1.7, 1, 0) == 0 && m.draws->grass_count == 0);
    close_meadow();
}

TEST(a_runner_gets_little_each_frame_and_the_nearest_first) {
    open_meadow((valley_desc){0}, (vast_land_eye_desc){0});
    load_around(0, 0);
    assert_int_equal(look_from(0, 0, 1.7, 0, 5), 5);
    assert_true(take_census().nearest_m < 4);
    look_from(0, 0, 1.7, 0, UINT32_MAX);
    size_t all = 0;
    for (int frame = 1; frame <= 400; frame++) {
        size_t made = look_from(0.02 * frame, 0.01 * frame, 1.7, 0, 0);
        assert_true(made <= 2 && m.draws->grass_tiles_missing < 12);
        all += made;
    }
    assert_true(all > 50);
    close_meadow();
}

TEST(none_is_made_for_a_camera_high_above_it_or_one_that_wants_none) {
    open_meadow((valley_desc){0}, (vast_land_eye_desc){0});
    load_around(0, 0);
    assert_int_equal(look_from(0, 0, 3 * REACH_M, 0, 0), 0);
    outlook_aim(&m.outlook, &m.valley, valley_place(&m.valley, 0, 0, 2), 0);
    m.outlook.camera.flags = VAST_CULL_NO_GRASS;
    assert_ok(vast_land_eye_cull(m.eye, &m.outlook.camera, &m.draws, NULL));
    assert_true(m.uploads == 0 && m.draws->grass_count == 0);
    close_meadow();
}

// Nothing grows west of zero. Every other blade is tagged, and moved.
static void choose(void *user, const vast_grass_tile *tile, vast_blade *blades, const vast_blade_ground *grounds,
                   size_t count) {
    const vast_layout *layout = &((meadow *)user)->valley.layout;
    const vast_dvec3 corner = vast_pos_to_metres(&tile->pos);
    for (size_t i = 0; i < count; i++) {
        vast_vec3 *root = &blades[i].pos;
        vast_pos flat = moved(tile->pos, root->x, 0, root->z), pos;
        vast_ground ground;
        assert_ok(vast_surface_place(vast_land_surface(m.valley.land), &flat, &pos, NULL));
        assert_ok(vast_terrain_ground(vast_land_terrain(m.valley.land), &pos, &ground));
        assert_near(root->y, ground.height_m, 1e-4);
        assert_near(grounds[i].slope, ground.slope, 1e-4);
        double row = (corner.z + root->z - layout->corner_z_m) / layout->spacing_m;
        assert_near(remainder(grounds[i].row - row, VAST_TILE_QUADS), 0, 1e-4);
        root->y = corner.x + root->x < 0 ? NAN : root->y;
        blades[i].tag = i % 2;
        root->z += 0.7f * (float)(i % 2);
    }
}

TEST(the_host_chooses_what_grows_and_what_it_moves_stands_again) {
    for (int ring = 0; ring < 2; ring++) {
        open_meadow((valley_desc){.ring_radius_m = 300 * ring}, (vast_land_eye_desc){.choose_grass = choose});
        load_around(0, 0);
        look_from(0, 0, 1.7, -M_PI / 2, UINT32_MAX);
        assert_stands_on_the_ground();
        census east = take_census();
        assert_near((double)east.tagged / (double)east.blades, 0.5, 0.05);
        look_from(-4, 0, 1.7, M_PI / 2, UINT32_MAX);
        assert_int_equal(take_census().blades, 0);

        vast_grass_forget(vast_land_eye_grass(m.eye), &(vast_pos){0}, 1);
        assert_int_equal(vast_grass_update(vast_land_eye_grass(m.eye), &(vast_pos){0}, NULL), VAST_ERR_ARGUMENT);
        assert_true(look_from(-4, 0, 1.7, 0, UINT32_MAX) > 0);
        close_meadow();
    }
}

static vast_result cliff_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)error;
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        heights[i] = key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1 <= 0 ? 300 : 0;
    return VAST_OK;
}

TEST(it_grows_on_a_cliff_top_for_a_camera_out_over_the_drop) {
    const vast_layout layout = {sizeof layout, .spacing_m = 2, .levels = 1};
    const vast_grass_desc grass = {sizeof grass, .reach_m = REACH_M, .per_m2 = 12, .user = &m, .upload = upload};
    const vast_origin origin = {.pos = moved((vast_pos){0}, 4, 302, 0), .units_per_m = 1};
    const vast_land_source source = {sizeof source, .heights = cliff_heights};
    const vast_land_desc desc = {sizeof desc, .layout = &layout, .horizon_m = 200};
    m.valley = (valley){0};
    assert_ok(vast_land_create(&desc, &m.valley.land, NULL));
    assert_ok(vast_loader_create(m.valley.land, &source, &m.valley.loader, NULL));
    assert_ok(load_land_around(m.valley.land, m.valley.loader, origin.pos));
    assert_ok(
        vast_land_eye_create(m.valley.land, &(vast_land_eye_desc){sizeof(vast_land_eye_desc), &grass}, &m.eye, NULL));
    lens west;
    lens_aim(&west, &origin, (vast_dvec3){0}, vast_dquat_about((vast_dvec3){0, 1, 0}, M_PI / 2), 0.1, 400);
    const vast_land_camera camera = {sizeof camera, &origin, west.view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE,
                                     .max_grass_tiles = UINT32_MAX};
    assert_ok(vast_land_eye_cull(m.eye, &camera, &m.draws, NULL));
    m.outlook.eye = origin.pos;
    assert_true(take_census().nearest_m < 6);
    close_meadow();
}

static void set_shape(vast_land_shape shape) {
    shape.struct_size = sizeof shape;
    assert_ok(vast_land_set_shape(m.valley.land, &shape, NULL));
    load_around(3, 5);
}

// Of the blades that are drawn all round the eye.
static uint64_t hash_blades(void) {
    uint64_t sum = 0;
    for (int heading = 0; heading < 6; heading++) {
        assert_int_equal(look_from(3.3, 5.2, 1.7, heading, UINT32_MAX), 0);
        for (const vast_grass_range *range = m.draws->grass; range < m.draws->grass + m.draws->grass_count; range++)
            sum += vast_hash(0, m.buffer + range->first, range->count * sizeof *m.buffer);
    }
    return sum;
}

TEST(it_is_made_again_just_where_a_change_reaches_and_is_then_as_new_grass_would_be) {
    static const uint32_t effects[] = {VAST_EFFECT_GRASS, VAST_EFFECT_RAISE, VAST_EFFECT_GRASS, VAST_EFFECT_LEVEL};
    for (int ring = 0; ring < 2; ring++) {
        open_meadow((valley_desc){.ring_radius_m = 300 * ring, .levels = 3}, (vast_land_eye_desc){0});
        load_around(3, 5);
        const size_t all = look_from(3.3, 5.2, 1.7, 1, UINT32_MAX);
        uint64_t before = hash_blades();
        for (size_t i = 0; i < 8; i++) {
            const vast_dvec3 at = random_vector(1.5);
            set_shape((vast_land_shape){.effects = effects[i % 4],
                                        .anchor = moved((vast_pos){0}, at.x - 6, 0, at.z + 17),
                                        .radius_m = 2,
                                        .falloff_m = 2,
                                        .raise_m = 1,
                                        .level_m = 2});
            assert_in_range(look_from(3.3, 5.2, 1.7, 1, UINT32_MAX), 1, i ? all : all / 2);
            const uint64_t redone = hash_blades();
            const vast_pos corner = moved((vast_pos){0}, -1e4, 0, -1e4);
            vast_grass_forget(vast_land_eye_grass(m.eye), &corner, 2e4);
            look_from(3.3, 5.2, 1.7, 1, UINT32_MAX);
            assert_true(redone != before);
            assert_true(redone == hash_blades());
            before = redone;
        }
        close_meadow();
    }
}

TEST(grass_with_no_upload_is_refused) {
    vast_land_eye *eye;
    vast_error error;
    assert_ok(valley_create(&m.valley, (valley_desc){0}));
    const vast_land_eye_desc desc = {sizeof desc, &(vast_grass_desc){sizeof(vast_grass_desc)}};
    assert_int_equal(vast_land_eye_create(m.valley.land, &desc, &eye, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "upload");
    valley_destroy(&m.valley);
}

RUN_TESTS(CASE(it_stands_on_a_plane_and_across_the_seam_of_a_ring),
          CASE(it_follows_the_ground_as_tiles_arrive_and_go_a_few_tiles_a_frame),
          CASE(a_runner_gets_little_each_frame_and_the_nearest_first),
          CASE(none_is_made_for_a_camera_high_above_it_or_one_that_wants_none),
          CASE(the_host_chooses_what_grows_and_what_it_moves_stands_again),
          CASE(it_grows_on_a_cliff_top_for_a_camera_out_over_the_drop),
          CASE(it_is_made_again_just_where_a_change_reaches_and_is_then_as_new_grass_would_be),
          CASE(grass_with_no_upload_is_refused))
