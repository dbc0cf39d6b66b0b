#include "support/land.h"

enum { AXES = 4 };

// East, up and north in each set of axes, as the engines define them.
static const vast_dvec3 compass[AXES][3] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
                                            {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                            {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                                            {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};

static vast_dvec3 in_axes(uint32_t axes, double east, double up, double north) {
    const vast_dvec3 *c = compass[axes];
    return (vast_dvec3){east * c[0].x + up * c[1].x + north * c[2].x, east * c[0].y + up * c[1].y + north * c[2].y,
                        east * c[0].z + up * c[1].z + north * c[2].z};
}

static vast_dvec3 converted(uint32_t from, uint32_t to, vast_dvec3 v) {
    vast_pos pos = moved((vast_pos){0}, v.x, v.y, v.z);
    assert_ok(vast_axes_pos(from, to, &pos));
    return vast_pos_diff(&pos, &(vast_pos){0});
}

TEST(points_rotations_and_matrices_mean_the_same_in_any_axes) {
    for (uint32_t pair = 0; pair < AXES * AXES; pair++) {
        uint32_t from = pair / AXES, to = pair % AXES;
        vast_dvec3 v = in_axes(from, 1, 2, 3), expected = in_axes(to, 1, 2, 3);
        float floats[3] = {v.x, v.y, v.z}, m[16];
        assert_ok(vast_axes_vectors(from, to, floats, 1, 0));
        assert_true(floats[0] == expected.x && floats[1] == expected.y && floats[2] == expected.z);
        assert_near(distance_between(converted(from, to, v), expected), 0, 0);

        vast_dquat q = random_rotation();
        vast_dvec3 turned = converted(from, to, rotated(q, v));
        vast_origin_matrix(&(vast_origin){.units_per_m = 1}, &(vast_pos){0}, &q, m);
        assert_ok(vast_axes_rotation(from, to, &q));
        assert_ok(vast_axes_matrices(from, to, m, 1, 0));
        assert_near(distance_between(rotated(q, expected), turned), 0, 1e-9);
        assert_near(m[1] * expected.x + m[5] * expected.y + m[9] * expected.z, turned.y, 1e-5);
    }
    assert_int_equal(vast_axes_pos(0, AXES, &(vast_pos){0}), VAST_ERR_ARGUMENT);
}

// The z row of a projection is `scale` times the distance ahead, plus `offset` times the near plane's.
typedef struct depth_convention {
    uint32_t range;
    double scale, offset;
} depth_convention;

// The matrix that an engine in these axes would have, for a camera that looks north-east and a little down.
static void engine_matrix(uint32_t axes, double unit, depth_convention depth, vast_dvec3 eye, float *m) {
    const vast_dvec3 ahead = in_axes(axes, 0.576, -0.28, 0.768), right = in_axes(axes, 0.8, 0, -0.6),
                     up = in_axes(axes, 0.168, 0.96, 0.224), rows[4] = {right, up, ahead, ahead};
    const double scales[4] = {1.1, 1.9, depth.scale, 1};
    for (int row = 0; row < 4; row++) {
        vast_dvec3 r = rows[row];
        const double entries[4] = {r.x, r.y, r.z, -(r.x * eye.x + r.y * eye.y + r.z * eye.z)};
        for (int column = 0; column < 4; column++)
            m[4 * column + row] = entries[column] * scales[row] + (row == 2 && column == 3 ? depth.offset * unit : 0);
    }
}

// A sum of the ids of the plants that the engine's camera sees. Each must be on its screen, and upright.
static uint64_t seen_by_engine(const hills *h, uint32_t axes, double unit, depth_convention depth, size_t *count) {
    vast_origin origin = {.pos = h->origin, .units_per_m = unit};
    vast_dvec3 at = in_axes(axes, -7 * unit, 15 * unit, 3 * unit), up = compass[axes][1];
    float clip[16], m[1024][16];
    vast_plane planes[6];
    engine_matrix(axes, unit, depth, at, clip);
    vast_camera camera = {sizeof camera, &origin, planes, vast_planes_from_matrix(clip, depth.range, planes),
                          .pos = {at.x, at.y, at.z}};
    assert_ok(vast_axes_vectors(axes, VAST_AXES_Y_UP, &planes->x, camera.plane_count, sizeof *planes));
    assert_ok(vast_axes_vectors(axes, VAST_AXES_Y_UP, &camera.pos.x, 1, 0));
    vast_eye *eye;
    vast_visible visible;
    assert_ok(vast_eye_create(NULL, &eye, NULL));
    assert_ok(vast_foliage_cull_plants(vast_land_foliage(h->land), eye, &camera, &visible, NULL));
    uint64_t sum = 0;
    for (size_t r = 0; r < visible.range_count; r++) {
        const vast_range *range = &visible.ranges[r];
        vast_patch_info info = {.struct_size = sizeof info};
        vast_patch_describe(range->patch, &info);
        vast_visible_matrices(&visible, r, &origin, m[0]);
        assert_ok(vast_axes_matrices(VAST_AXES_Y_UP, axes, m[0], range->count, 0));
        for (uint32_t i = 0; i < range->count; i++) {
            const float *p = m[i] + 12;
            double x = clip[0] * p[0] + clip[4] * p[1] + clip[8] * p[2] + clip[12],
                   w = clip[3] * p[0] + clip[7] * p[1] + clip[11] * p[2] + clip[15];
            assert_true(fabs(x) < w + 10 * unit);
            assert_near(m[i][5] * up.y + m[i][10] * up.z, unit, 1e-3 * unit);
            sum += vast_hash(info.ids[visible.indices[range->first + i]], &info.pos, sizeof info.pos);
        }
    }
    *count = visible.plant_count;
    vast_eye_destroy(eye);
    return sum;
}

TEST(one_world_shows_the_same_plants_in_any_axes_units_and_depth_convention) {
    // From 1 m to 81 m: ordinary and reversed, in each range.
    const depth_convention depths[] = {{VAST_DEPTH_ZERO_TO_ONE, 81.0 / 80, -81.0 / 80},
                                       {VAST_DEPTH_ZERO_TO_ONE, -1.0 / 80, 81.0 / 80},
                                       {VAST_DEPTH_MINUS_ONE_TO_ONE, 82.0 / 80, -162.0 / 80},
                                       {VAST_DEPTH_MINUS_ONE_TO_ONE, -82.0 / 80, 162.0 / 80}};
    hills h;
    size_t usual_count, count;
    assert_ok(hills_create(&h, (hills_desc){.height_m = 5, .per_hectare = 600}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    uint64_t usual = seen_by_engine(&h, VAST_AXES_Y_UP, 1, depths[0], &usual_count);
    assert_in_range(usual_count, 200, 600);
    for (uint32_t axes = 0; axes < AXES; axes++)
        for (size_t i = 0; i < 2 * COUNT(depths); i++) {
            assert_int_equal(seen_by_engine(&h, axes, i % 2 ? 100 : 1, depths[i / 2], &count), usual);
            assert_int_equal(count, usual_count);
        }
    hills_destroy(&h);
}

static void repair(const vast_shift *shift, vast_dvec3 *point, vast_dvec3 *velocity) {
    const vast_array points = {point, 1, 0, VAST_ARRAY_DOUBLE};
    assert_ok(vast_shift_points(shift, &points));
    assert_ok(vast_shift_velocities(shift, &(vast_array){velocity, 1, 0, VAST_ARRAY_DOUBLE}, &points));
}

TEST(a_converted_shift_repairs_converted_points_and_velocities) {
    for (uint32_t from = 0; from <= VAST_AXES_Z_UP_LEFT; from++)
        for (uint32_t to = 0; to <= VAST_AXES_Z_UP_LEFT; to++) {
            vast_shift shift = {random_rotation(), random_vector(100), 3, random_vector(10), random_vector(1), 1};
            vast_dvec3 ours[2] = {random_vector(100), random_vector(10)}, theirs[2] = {ours[0], ours[1]};
            repair(&shift, &ours[0], &ours[1]);
            for (size_t i = 0; i < 2; i++) {
                assert_ok(vast_axes_dvec3(from, to, &ours[i]));
                assert_ok(vast_axes_dvec3(from, to, &theirs[i]));
            }
            assert_ok(vast_axes_shift(from, to, &shift));
            repair(&shift, &theirs[0], &theirs[1]);
            assert_near(distance_between(ours[0], theirs[0]) + distance_between(ours[1], theirs[1]), 0, 1e-11);
        }
}

RUN_TESTS(CASE(a_converted_shift_repairs_converted_points_and_velocities),
          CASE(points_rotations_and_matrices_mean_the_same_in_any_axes),
          CASE(one_world_shows_the_same_plants_in_any_axes_units_and_depth_convention))
