#include "support/land.h"

#define RADIUS_M 150.0

static void start(hills *h) {
    assert_ok(hills_create(h, (hills_desc){.ring_radius_m = RADIUS_M, .height_m = 6, .per_hectare = 300}));
    assert_ok(load_land_around(h->land, h->loader, hills_place(h, 1, 2, 0)));
}

TEST(a_point_is_placed_by_the_closed_form_and_flattens_back) {
    vast_surface ring = {sizeof ring, parse_pos("1e26,0,26000ly"), 4000};
    for (int i = 0; i < 500; i++) {
        double x = random_between(0, 25000), y = random_between(-100, 3900);
        vast_pos flat = moved(parse_pos("0,0,5ly+1mm"), x, y, 0), pos, back;
        vast_dquat turn;
        assert_ok(vast_surface_place(&ring, &flat, &pos, &turn));
        vast_dvec3 from_axis = vast_pos_diff(&pos, &ring.origin), up = rotated(turn, (vast_dvec3){0, 1, 0});
        assert_near(from_axis.x, (4000 - y) * sin(x / 4000), 1e-9);
        assert_near(from_axis.y, (y - 4000) * cos(x / 4000), 1e-9);
        assert_near(hypot(up.x + from_axis.x / (4000 - y), up.y + from_axis.y / (4000 - y)), 0, 1e-10);
        assert_ok(vast_surface_flatten(&ring, &pos, &back, NULL));
        assert_near(distance_between(vast_pos_diff(&back, &flat), (vast_dvec3){0}), 0, 1e-7);
    }
    vast_pos flat;
    assert_ok(vast_surface_flatten(&ring, &ring.origin, &flat, NULL));
    assert_near(vast_fixed_to_double(flat.y), 4000, 0);
    ring.ring_radius_m = -1;
    assert_int_equal(vast_surface_flatten(&ring, &ring.origin, &flat, NULL), VAST_ERR_ARGUMENT);
}

TEST(a_grid_that_wraps_loads_each_cell_once_the_short_way) {
    for (uint64_t wrap = 4; wrap <= 13; wrap++) {
        vast_stream_layer layer = {sizeof layer, {.cell_m = {10, 0, 0}}, .load_radius_m = 34, .wrap = {wrap}};
        vast_streamer *streamer;
        vast_stream_tasks tasks;
        double x = random_between(-300, 300);
        assert_ok(vast_streamer_create(&(vast_streamer_desc){sizeof(vast_streamer_desc), .layers = &layer, 1},
                                       &streamer, NULL));
        assert_ok(vast_streamer_update(streamer,
                                       &(vast_observer){sizeof(vast_observer), .pos = moved((vast_pos){0}, x, 0, 0)}, 1,
                                       0, &tasks, NULL));
        int loads[13] = {0};
        for (size_t i = 0; i < tasks.count; i++) {
            assert_in_range(tasks.items[i].key.x, 0, wrap - 1);
            loads[tasks.items[i].key.x]++;
        }
        for (uint64_t cell = 0; cell < wrap; cell++)
            assert_int_equal(loads[cell], fabs(remainder(cell * 10.0 + 5 - x, wrap * 10.0)) - 5 <= 34);
        vast_streamer_destroy(streamer);
    }
}

TEST(plants_stand_on_the_floor_towards_the_axis_on_both_sides_of_the_seam) {
    hills h;
    start(&h);
    vast_origin origin = {.pos = h.origin, .units_per_m = 1};
    vast_eye *eye;
    vast_visible visible;
    assert_ok(vast_eye_create(NULL, &eye, NULL));
    assert_ok(vast_foliage_cull(vast_land_foliage(h.land), eye, &(vast_camera){sizeof(vast_camera), .origin = &origin},
                                &visible, NULL));
    int beside[2] = {0};
    for (size_t r = 0; r < visible.range_count; r++) {
        float(*m)[16] = malloc(visible.ranges[r].count * sizeof *m);
        vast_visible_matrices(&visible, r, &origin, m[0]);
        for (size_t i = 0; i < visible.ranges[r].count; i++) {
            double across = m[i][12], down = -m[i][13], radius = hypot(across, down),
                   x = atan2(across, down) * RADIUS_M;
            assert_near(hypot(m[i][4] + m[i][12] / radius, m[i][5] + m[i][13] / radius), 0, 0.006);
            if (fabs(x) > 40 || fabsf(m[i][14]) > 40)
                continue;
            assert_near(RADIUS_M - radius, hills_ground(&h, x, m[i][14]), 0.003);
            beside[x > 0]++;
        }
        free(m);
    }
    assert_near(beside[0], 40 * 80 * 0.03, 8);
    assert_near(beside[1], 40 * 80 * 0.03, 8);
    assert_near(hills_ground(&h, -1e-6, 7), hills_ground(&h, 1e-6, 7), 1e-4);
    vast_eye_destroy(eye);
    hills_destroy(&h);
}

// An open edge along the ring would be a crack. Only its two ends may be open.
TEST(the_ground_closes_on_itself_with_no_crack) {
    hills h;
    start(&h);
    vast_origin origin = {.pos = h.origin, .units_per_m = 1};
    vast_terrain_mesh mesh;
    vast_terrain_eye *eye;
    assert_ok(vast_terrain_eye_create(vast_land_terrain(h.land), &eye, NULL));
    assert_ok(vast_terrain_eye_occluders(
        eye, &(vast_camera){sizeof(vast_camera), .origin = &origin, .pos = {1, -130, 0}}, 1e9, 16, &mesh, NULL));
    double open_turns = 0;
    for (size_t a = 0; a < mesh.index_count; a++) {
        uint32_t from = mesh.indices[a], to = mesh.indices[a - a % 3 + (a + 1) % 3];
        bool shared = false;
        for (size_t b = 0; b < mesh.index_count; b++)
            shared |= mesh.indices[b] == to && mesh.indices[b - b % 3 + (b + 1) % 3] == from;
        vast_vec3 p = mesh.vertices[from], q = mesh.vertices[to];
        assert_true(shared || fabsf(p.z) > 200);
        open_turns +=
            shared ? 0 : fabs(remainder(atan2((double)p.x, p.y) - atan2((double)q.x, q.y), 2 * M_PI)) / (2 * M_PI);
    }
    assert_near(open_turns, 2, 1e-4);
    vast_terrain_eye_destroy(eye);
    hills_destroy(&h);
}

RUN_TESTS(CASE(a_point_is_placed_by_the_closed_form_and_flattens_back),
          CASE(a_grid_that_wraps_loads_each_cell_once_the_short_way),
          CASE(plants_stand_on_the_floor_towards_the_axis_on_both_sides_of_the_seam),
          CASE(the_ground_closes_on_itself_with_no_crack))
