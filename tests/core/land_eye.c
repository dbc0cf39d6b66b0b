// The one call for a camera, against the separate calls and against rays.
#include "support/land.h"
#include "support/valley.h"

static const double ring_radii_m[] = {0, 700};

static vast_land_eye *open_valley(valley *v, valley_desc desc, const vast_land_eye_desc *eye_desc) {
    vast_land_eye *eye;
    assert_ok(valley_create(v, desc));
    assert_ok(load_land_around(v->land, v->loader, valley_place(v, 0, 0, 2)));
    assert_ok(vast_land_eye_create(v->land, eye_desc, &eye, NULL));
    return eye;
}

// An eye may outlive its land.
static void close_valley(valley *v, vast_land_eye *eye) {
    valley_destroy(v);
    vast_land_eye_destroy(eye);
}

static void aim_anywhere(outlook *o, const valley *v) {
    outlook_aim(o, v, valley_place(v, random_between(-40, 40), random_between(-40, 40), 2), random_between(0, 7));
}

static const vast_land_draws *cull(vast_land_eye *eye, const vast_land_camera *camera) {
    const vast_land_draws *draws;
    vast_error error;
    if (vast_land_eye_cull(eye, camera, &draws, &error) != VAST_OK)
        fail_msg("%s", error.message);
    return draws;
}

static void assert_same_range(const vast_visible *a, size_t i, const vast_visible *b, size_t j) {
    const vast_range *x = &a->ranges[i], *y = &b->ranges[j];
    assert_true(x->patch == y->patch && x->count == y->count && x->species == y->species && x->lod == y->lod &&
                x->fade == y->fade && !a->indices == !b->indices);
    if (a->indices)
        assert_memory_equal(a->indices + x->first, b->indices + y->first, x->count * sizeof *a->indices);
    else
        assert_int_equal(x->first, y->first);
}

// Each group must be what a filter of the plain list gives, and together they must be all of it.
static void assert_grouped(const vast_land_pass *pass, const vast_visible *plain, const uint32_t *drawn_as) {
    size_t ranges = 0;
    for (const vast_plant_group *group = pass->groups; group < pass->groups + pass->group_count; group++) {
        assert_true(group == pass->groups || group->lod > group[-1].lod ||
                    (group->lod == group[-1].lod && group->species > group[-1].species));
        assert_ptr_equal(group->plants.ranges, pass->plants.ranges + ranges);
        size_t found = 0, plants = 0;
        for (size_t i = 0; i < plain->range_count; i++) {
            const vast_range *range = &plain->ranges[i];
            if (range->lod != group->lod || (drawn_as ? drawn_as[range->species] : range->species) != group->species)
                continue;
            assert_true(found < group->plants.range_count);
            assert_same_range(&group->plants, found++, plain, i);
            plants += range->count;
        }
        assert_true(found > 0 && found == group->plants.range_count && plants == group->plants.plant_count);
        ranges += found;
    }
    assert_true(ranges == plain->range_count && ranges == pass->plants.range_count);
    assert_int_equal(pass->plants.plant_count, plain->plant_count);
}

static void assert_selected(const valley *v, const vast_tile_draws *tiles, const vast_camera *camera) {
    vast_terrain_eye *eye;
    vast_tile_draws plain;
    assert_ok(vast_terrain_eye_create(vast_land_terrain(v->land), &eye, NULL));
    assert_ok(vast_terrain_eye_select(eye, camera, &plain, NULL));
    assert_true(plain.count > 0 && plain.count == tiles->count);
    for (size_t i = 0; i < plain.count; i++) {
        assert_memory_equal(&tiles->items[i].key, &plain.items[i].key, sizeof(vast_cell_key));
        assert_int_equal(tiles->items[i].stitch, plain.items[i].stitch);
    }
    vast_terrain_eye_destroy(eye);
}

static void check_against_separate_calls(const valley *v, vast_land_eye *eye, uint32_t flags,
                                         const uint32_t *drawn_as) {
    outlook o;
    aim_anywhere(&o, v);
    lens lights[3];
    vast_cascade cascades[COUNT(lights)];
    for (size_t i = 0; i < COUNT(lights); i++) {
        lens_aim(&lights[i], &o.origin, vast_origin_to_view(&o.origin, &o.eye), random_rotation(), o.origin.units_per_m,
                 200 * o.origin.units_per_m);
        cascades[i] = (vast_cascade){lights[i].planes + 4, .plane_count = 2};
    }
    o.camera.flags = flags | VAST_CULL_NO_OCCLUSION;
    o.camera.detail = (float)random_between(0.6, 1.5);
    o.camera.cascades = cascades;
    o.camera.cascade_count = COUNT(cascades);
    o.camera.cascades_of_tiles_alone = 1 << 1;
    const vast_land_draws *draws = cull(eye, &o.camera);
    vast_dvec3 pos = {draws->pos.x, draws->pos.y, draws->pos.z};
    assert_near(distance_between(pos, vast_origin_to_view(&o.origin, &o.eye)) / o.origin.units_per_m, 0, 1e-3);

    vast_camera camera = o.lens.camera;
    camera.pos = draws->pos;
    camera.detail = o.camera.detail;
    vast_cull_desc desc = {sizeof desc, NULL, &camera, cascades, COUNT(cascades), .flags = flags};
    vast_passes plain;
    assert_ok(vast_eye_create(NULL, &desc.eye, NULL));
    assert_ok(vast_foliage_cull_passes(vast_land_foliage(v->land), &desc, 1, &plain, NULL));
    assert_true(plain.camera.plant_count > 20);
    assert_grouped(&draws->camera, &plain.camera, drawn_as);
    assert_selected(v, &draws->camera.tiles, &camera);
    for (size_t i = 0; i < COUNT(cascades); i++) {
        camera.planes = cascades[i].planes;
        camera.plane_count = cascades[i].plane_count;
        assert_grouped(&draws->cascades[i], i == 1 ? &(vast_visible){0} : &plain.cascades[i], drawn_as);
        assert_selected(v, &draws->cascades[i].tiles, &camera);
    }
    assert_true(!draws->cascades[COUNT(cascades)].tiles.count && !draws->occluded.group_count && !draws->grass_count);
    vast_eye_destroy(desc.eye);
}

TEST(it_lists_what_the_separate_calls_do_in_groups) {
    const uint32_t species[] = {1, 3, 70};
    for (size_t i = 0; i < 2 * COUNT(species); i++) {
        valley v;
        vast_land_eye *eye = open_valley(&v, (valley_desc){NULL, ring_radii_m[i % 2], 3, species[i / 2]}, NULL);
        for (uint32_t round = 0; round < 6; round++)
            check_against_separate_calls(&v, eye, round % 2 ? VAST_CULL_SINGLE_PLANTS : 0, NULL);
        close_valley(&v, eye);
    }
}

TEST(species_that_are_drawn_as_one_share_its_groups) {
    uint32_t drawn_as[5] = {3, 1, 3, 3, 1};
    const vast_land_eye_desc desc = {sizeof desc, .drawn_as = drawn_as};
    valley v;
    vast_land_eye *eye = open_valley(&v, (valley_desc){.species = COUNT(drawn_as)}, &desc), *refused;
    check_against_separate_calls(&v, eye, 0, drawn_as);
    drawn_as[4] = 5;
    assert_int_equal(vast_land_eye_create(v.land, &desc, &refused, NULL), VAST_ERR_NOT_FOUND);
    close_valley(&v, eye);
}

static bool is_on_screen(const outlook *o, const vast_pos *pos) {
    vast_dvec3 p = vast_origin_to_view(&o->origin, pos);
    for (const vast_plane *plane = o->lens.planes; plane < o->lens.planes + 6; plane++)
        if (plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->d < 0)
            return false;
    return true;
}

static bool can_be_seen(const valley *v, const outlook *o, const vast_pos *pos) {
    vast_dvec3 way = vast_pos_diff(pos, &o->eye);
    vast_terrain_hit hit;
    return is_on_screen(o, pos) && vast_terrain_ray(vast_land_terrain(v->land), &o->eye, &way,
                                                    distance_between(way, (vast_dvec3){0}), &hit, NULL) != VAST_OK;
}

static void assert_tops_unseen(const valley *v, const outlook *o, const vast_visible *hidden) {
    for (const vast_range *range = hidden->ranges; range < hidden->ranges + hidden->range_count; range++)
        for (size_t i = range->first; i < range->first + range->count; i++) {
            vast_pos root;
            vast_dquat turn;
            assert_ok(vast_patch_pose(range->patch, i, &root, &turn));
            vast_dvec3 up = rotated(turn, (vast_dvec3){0, 1.95, 0});
            vast_pos top = moved(root, up.x, up.y, up.z);
            assert_false(can_be_seen(v, o, &top));
        }
}

TEST(the_ground_hides_many_plants_and_none_that_a_ray_reaches) {
    for (size_t i = 0; i < COUNT(ring_radii_m); i++) {
        valley v;
        vast_land_eye *eye = open_valley(&v, (valley_desc){NULL, ring_radii_m[i], .species = 2}, NULL);
        size_t hidden = 0, all = 0;
        for (int round = 0; round < 24; round++) {
            outlook o;
            aim_anywhere(&o, &v);
            o.camera.flags = VAST_CULL_NO_OCCLUSION;
            size_t in_view = cull(eye, &o.camera)->camera.plants.plant_count;
            o.camera.flags = VAST_CULL_LIST_OCCLUDED;
            // Distances from elsewhere must not move the point that the ground is seen from.
            o.camera.pos = round % 4 ? NULL : &(vast_vec3){0};
            const vast_land_draws *draws = cull(eye, &o.camera);
            assert_tops_unseen(&v, &o, &draws->occluded.plants);
            if (o.camera.pos)
                continue;
            assert_int_equal(draws->camera.plants.plant_count + draws->occluded.plants.plant_count, in_view);
            hidden += draws->occluded.plants.plant_count;
            all += in_view;
        }
        assert_true(hidden > all / 4);
        close_valley(&v, eye);
    }
}

TEST(a_box_is_seen_if_a_ray_reaches_it_and_most_others_are_not) {
    valley v;
    vast_land_eye *eye = open_valley(&v, (valley_desc){0}, NULL);
    const vast_vec3 low = {-0.5f, -0.5f, -0.5f}, high = {0.5f, 0.5f, 0.5f};
    assert_true(vast_land_eye_sees(eye, NULL, &low, &high));
    int seen = 0, behind = 0, behind_and_kept = 0, off_screen_and_kept = 0;
    for (int round = 0; round < 20; round++) {
        outlook o;
        aim_anywhere(&o, &v);
        cull(eye, &o.camera);
        for (int i = 0; i < 100; i++) {
            vast_pos pos = valley_place(&v, random_between(-200, 200), random_between(-200, 200), random_between(1, 9));
            vast_dquat turn = random_rotation();
            float matrix[16];
            vast_origin_matrix(&o.origin, &pos, &turn, matrix);
            bool kept = vast_land_eye_sees(eye, matrix, &low, &high), reached = can_be_seen(&v, &o, &pos);
            assert_true(kept || !reached);
            seen += reached;
            behind += !reached && is_on_screen(&o, &pos);
            behind_and_kept += kept && !reached && is_on_screen(&o, &pos);
            off_screen_and_kept += kept && !is_on_screen(&o, &pos);
        }
    }
    assert_true(seen > 20 && behind_and_kept < behind / 2 && off_screen_and_kept < 10);
    close_valley(&v, eye);
}

TEST(a_camera_drops_just_the_boxes_whose_corners_are_all_outside_one_plane) {
    int dropped = 0;
    for (int round = 0; round < 2000; round++) {
        lens l;
        float m[16];
        lens_aim(&l, NULL, random_vector(20), random_rotation(), 1, 50);
        const vast_dvec3 at = random_vector(30), half = random_vector(9);
        const vast_pos pos = moved((vast_pos){0}, at.x, at.y, at.z);
        const vast_dquat turn = random_rotation();
        vast_origin_matrix(&(vast_origin){.units_per_m = random_between(0.5, 2)}, &pos, &turn, m);
        const vast_vec3 low = {1, -2, 3}, high = {1 + fabsf((float)half.x), fabsf((float)half.y), 3};
        double deepest = INFINITY;
        for (const vast_plane *p = l.planes; p < l.planes + 6; p++) {
            double most = -INFINITY;
            for (int i = 0; i < 4; i++) {
                double x = i & 1 ? high.x : low.x, y = i & 2 ? high.y : low.y, corner[3];
                for (int row = 0; row < 3; row++)
                    corner[row] = m[row] * x + m[4 + row] * y + m[8 + row] * low.z + m[12 + row];
                most = fmax(most, p->x * corner[0] + p->y * corner[1] + p->z * corner[2] + p->d);
            }
            deepest = fmin(deepest, most);
        }
        bool kept = vast_camera_sees(&l.camera, m, &low, &high);
        assert_true(kept ? deepest > -1e-3 : deepest < 0);
        dropped += !kept;
    }
    assert_true(dropped > 200 && dropped < 1900);
}

static bool lists_ground_at(const valley *v, const vast_tile_draws *tiles, double x_m, double z_m) {
    double block_m = v->layout.spacing_m * VAST_TILE_QUADS / 4;
    double x = floor((x_m - v->layout.corner_x_m) / block_m), z = floor((z_m - v->layout.corner_z_m) / block_m);
    for (const vast_tile_draw *tile = tiles->items; tile < tiles->items + tiles->count; tile++) {
        double across = x - 4 * (double)tile->key.x, along = z - 4 * (double)tile->key.z;
        if (across >= 0 && across < 4 && along >= 0 && along < 4)
            return tile->blocks >> (int)(4 * along + across) & 1;
    }
    return false;
}

TEST(ground_that_a_ray_reaches_is_listed_and_much_other_ground_is_not) {
    valley v;
    vast_land_eye *eye = open_valley(&v, (valley_desc){0}, NULL);
    int reached = 0, behind = 0, left_out = 0;
    for (int round = 0; round < 20; round++) {
        outlook o;
        aim_anywhere(&o, &v);
        const vast_tile_draws *tiles = &cull(eye, &o.camera)->camera.tiles;
        for (int i = 0; i < 200; i++) {
            double x = random_between(-200, 200), z = random_between(-200, 200);
            vast_pos pos = valley_place(&v, x, z, 0.001);
            bool listed = lists_ground_at(&v, tiles, x, z), seen = can_be_seen(&v, &o, &pos);
            assert_true(listed || !seen);
            reached += seen;
            behind += !seen && is_on_screen(&o, &pos);
            left_out += !listed && is_on_screen(&o, &pos);
        }
    }
    assert_true(reached > 20 && left_out > behind / 4);
    close_valley(&v, eye);
}

TEST(the_hosts_wall_hides_plants_from_the_camera_and_not_from_a_shadow_map) {
    valley v;
    vast_land_eye *eye = open_valley(&v, (valley_desc){.species = 1}, NULL);
    outlook o;
    outlook_aim(&o, &v, valley_place(&v, 0, 0, 60), 0);
    const vast_cascade cascade = {o.lens.planes, .plane_count = 6};
    o.camera.cascades = &cascade;
    o.camera.cascade_count = 1;
    const vast_land_draws *draws = cull(eye, &o.camera);
    size_t casting = draws->cascades[0].plants.plant_count, casting_tiles = draws->cascades[0].tiles.count;
    assert_true(draws->camera.plants.plant_count > 0);
    float matrix[16];
    vast_origin_matrix(&o.origin, &o.eye, NULL, matrix);
    const vast_vec3 corners[] = {{-9, -9, -2}, {9, -9, -2}, {0, 30, -2}};
    o.camera.occluders = &(vast_occluder){sizeof(vast_occluder), matrix, corners, .vertex_count = 3};
    o.camera.occluder_count = 1;
    draws = cull(eye, &o.camera);
    assert_int_equal(draws->camera.plants.plant_count, 0);
    assert_true(draws->cascades[0].plants.plant_count == casting && draws->cascades[0].tiles.count == casting_tiles);
    close_valley(&v, eye);
}

TEST(a_parallel_view_occludes_nothing_and_measures_from_the_ground_in_its_middle) {
    valley v;
    vast_land_eye *eye = open_valley(&v, (valley_desc){.species = 1}, NULL);
    const vast_pos middle = valley_place(&v, 5, 5, 0);
    const vast_origin origin = {.pos = moved(middle, 7, 900, -3), .units_per_m = 1};
    for (int reversed = 0; reversed < 2; reversed++) {
        // Straight down from the origin's height to 5 km below it, over 100 m square.
        float sign = reversed ? -1 : 1,
              m[16] = {0.02f, 0, 0, 0, 0, 0, -sign / 5000, 0, 0, -0.02f, 0, 0, 0.14f, 0.06f, (float)reversed, 1};
        m[7] = reversed ? 1e-10f : 0; // As rounding might leave it.
        const vast_land_camera camera = {sizeof camera, &origin, m, .flags = VAST_CULL_LIST_OCCLUDED};
        const vast_land_draws *draws = cull(eye, &camera);
        assert_near(distance_between((vast_dvec3){draws->pos.x, draws->pos.y, draws->pos.z}, (vast_dvec3){-7, -900, 3}),
                    0, 0.01);
        assert_true(draws->camera.plants.plant_count > 100 && draws->camera.groups[0].lod == 0);
        assert_true(draws->camera.tiles.count >= 4 && draws->occluded.plants.plant_count == 0);
    }
    close_valley(&v, eye);
}

TEST(each_part_can_be_left_out) {
    valley v;
    vast_land_eye *eye = open_valley(&v, (valley_desc){.species = 1}, NULL);
    outlook o;
    outlook_aim(&o, &v, valley_place(&v, 0, 0, 30), 1);
    for (uint32_t i = 0; i < 4; i++) {
        o.camera.flags = (i & 1 ? VAST_CULL_NO_TILES : 0) | (i & 2 ? VAST_CULL_NO_PLANTS : 0);
        const vast_land_pass *pass = &cull(eye, &o.camera)->camera;
        assert_true((pass->tiles.count == 0) == (i & 1) && (pass->group_count == 0) == (i >> 1));
    }
    close_valley(&v, eye);
}

TEST(eyes_on_one_land_do_not_disturb_each_other) {
    valley v;
    vast_land_eye *eyes[3] = {open_valley(&v, (valley_desc){.levels = 3, .species = 4}, NULL)};
    for (int i = 1; i < 3; i++)
        assert_ok(vast_land_eye_create(v.land, NULL, &eyes[i], NULL));
    outlook first, second;
    outlook_aim(&first, &v, valley_place(&v, 0, 0, 30), 1);
    aim_anywhere(&second, &v);
    const vast_land_pass *kept = &cull(eyes[0], &first.camera)->camera;
    cull(eyes[1], &second.camera);
    cull(eyes[2], &second.camera);
    const vast_land_pass *again = &cull(eyes[2], &first.camera)->camera;
    assert_true(kept->group_count > 3 && kept->tiles.count == again->tiles.count);
    assert_grouped(kept, &again->plants, NULL);
    vast_land_eye_destroy(eyes[1]);
    vast_land_eye_destroy(eyes[2]);
    close_valley(&v, eyes[0]);
}

TEST(a_bad_camera_is_refused_by_name) {
    valley v;
    vast_land_eye *eye = open_valley(&v, (valley_desc){.species = 1}, NULL);
    outlook o;
    aim_anywhere(&o, &v);
    const float *good = o.lens.view_projection, zeros[16] = {0}, nans[16] = {NAN};
    const vast_cascade cascade = {&(vast_plane){0}, .plane_count = 1};
    const struct {
        vast_land_camera camera;
        const char *cause;
    } cases[] = {{{0, .view_projection = NULL}, "view_projection"},
                 {{0, .view_projection = nans}, "finite"},
                 {{0, .view_projection = zeros}, "inverse"},
                 {{0, .view_projection = good, .depth_range = 2}, "VAST_DEPTH_"},
                 {{0, .view_projection = good, .flags = 1 << 20}, "flags"},
                 {{0, .view_projection = good, .detail = -1}, "detail"},
                 {{0, .view_projection = good, .hysteresis_m = NAN}, "hysteresis"},
                 {{0, .view_projection = good, .pos = &(vast_vec3){.y = INFINITY}}, "position"},
                 {{0, .view_projection = good, .origin = &(vast_origin){.units_per_m = 0}}, "units_per_m"},
                 {{0, .view_projection = good, .cascades = &cascade, .cascade_count = 1}, "plane"},
                 {{0, .view_projection = good, .cascades = &cascade, .cascade_count = 9}, "cascades"},
                 {{0, .view_projection = good, .occluder_count = 1}, "occluders"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        vast_land_camera camera = cases[i].camera;
        camera.struct_size = sizeof camera;
        camera.origin = camera.origin ? camera.origin : &o.origin;
        const vast_land_draws *draws = NULL;
        vast_error error;
        assert_int_not_equal(vast_land_eye_cull(eye, &camera, &draws, &error), VAST_OK);
        assert_contains(error.message, cases[i].cause);
        assert_null(draws);
    }
    check_against_separate_calls(&v, eye, 0, NULL);
    close_valley(&v, eye);
}

static void upload_nowhere(void *user, size_t first, const vast_blade *blades, size_t count) {
    (void)user, (void)first, (void)blades, (void)count;
}

static void choose_all(void *user, const vast_grass_tile *tile, vast_blade *blades, const vast_blade_ground *grounds,
                       size_t count) {
    (void)user, (void)tile, (void)blades, (void)grounds, (void)count;
}

// A refused call is made again, and must then give what an eye that never failed gives.
TEST(any_allocation_may_be_refused_and_a_steady_frame_makes_none) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    const vast_grass_desc grass = {sizeof grass, .reach_m = 20, .per_m2 = 2, .upload = upload_nowhere};
    const vast_land_eye_desc desc = {sizeof desc, &grass, .choose_grass = choose_all};
    valley v;
    vast_land_eye *sound = open_valley(&v, (valley_desc){&host, .levels = 2, .species = 3}, &desc);
    outlook o;
    outlook_aim(&o, &v, valley_place(&v, 0, 0, 2), 2);
    o.camera.cascades = &(vast_cascade){o.lens.planes, .plane_count = 3};
    o.camera.cascade_count = 1;
    o.camera.max_grass_tiles = UINT32_MAX;
    const vast_land_draws *expected = cull(sound, &o.camera), *draws;
    assert_true(expected->grass_count > 0 && expected->cascades[0].group_count > 0);
    size_t live_bytes = heap.live_bytes, refusals = 0;
    for (bool refused = true; refused; refusals++) {
        vast_land_eye *eye = NULL;
        heap.refuse_call = heap.calls + 1 + refusals;
        vast_result result = vast_land_eye_create(v.land, &desc, &eye, NULL);
        result = result == VAST_OK ? vast_land_eye_cull(eye, &o.camera, &draws, NULL) : result;
        refused = heap.calls >= heap.refuse_call;
        assert_int_equal(result, refused ? VAST_ERR_MEMORY : VAST_OK);
        heap.refuse_call = 0;
        if (eye) {
            draws = cull(eye, &o.camera);
            assert_grouped(&draws->camera, &expected->camera.plants, NULL);
            assert_true(draws->grass_count == expected->grass_count &&
                        draws->camera.tiles.count == expected->camera.tiles.count);
        }
        vast_land_eye_destroy(eye);
        assert_int_equal(heap.live_bytes, live_bytes);
    }
    assert_true(refusals > 15);
    size_t calls = heap.calls;
    for (int frame = 0; frame < 3; frame++)
        cull(sound, &o.camera);
    assert_int_equal(heap.calls, calls);
    close_valley(&v, sound);
    assert_int_equal(heap.live_bytes, 0);
}

RUN_TESTS(CASE(it_lists_what_the_separate_calls_do_in_groups), CASE(species_that_are_drawn_as_one_share_its_groups),
          CASE(the_ground_hides_many_plants_and_none_that_a_ray_reaches),
          CASE(a_box_is_seen_if_a_ray_reaches_it_and_most_others_are_not),
          CASE(a_camera_drops_just_the_boxes_whose_corners_are_all_outside_one_plane),
          CASE(ground_that_a_ray_reaches_is_listed_and_much_other_ground_is_not),
          CASE(the_hosts_wall_hides_plants_from_the_camera_and_not_from_a_shadow_map),
          CASE(a_parallel_view_occludes_nothing_and_measures_from_the_ground_in_its_middle),
          CASE(each_part_can_be_left_out), CASE(eyes_on_one_land_do_not_disturb_each_other),
          CASE(a_bad_camera_is_refused_by_name), CASE(any_allocation_may_be_refused_and_a_steady_frame_makes_none))
