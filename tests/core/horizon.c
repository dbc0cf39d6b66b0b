// The horizon, against cross-sections of the very triangles that are drawn.
#include "foliage/occlusion.h"
#include "land/occlude.h"
#include "support/wood.h"

enum { LEVELS = 3, TOPS = 3, MOST_TILES = TOPS * TOPS * 21, MOST_CUTS = 4000 };
#define SPACING_M 2.0
#define TOP_M (SPACING_M * (VAST_TILE_QUADS << (LEVELS - 1)))

// Rough hills with tiles missing at every level, and a camera on them.
typedef struct scene {
    float heights[MOST_TILES][VAST_TILE_SAMPLES];
    size_t tile_count;
    double roughness_m;
    int64_t wall;     // If not zero, the ground is level but for a ragged wall along the lines where x or z is this.
    uint32_t lowered; // Every tile's level is so much lower, in a terrain whose level 0 is that much coarser.
    bool sees_far;
    vast_pos zero;
    vast_terrain *terrain;
    vast_terrain_eye *eye;
    vast_occlusion *occlusion;
    vast_origin origin;
    lens lens;
    vast_dvec3 viewpoint; // From `zero`, like the vertices.
    vast_tile_vertex vertices[MOST_TILES][VAST_TILE_VERTICES];
    size_t drawn_count;
} scene;

static scene s;

static double height_at(int64_t x, int64_t z) {
    double luck = (double)(vast_hash(1, (int64_t[]){x, z}, 2 * sizeof x) >> 40) / (1 << 24);
    if (s.wall)
        return 900 + (x == s.wall || z == s.wall ? 20 + s.roughness_m * luck : 0);
    return 900 + 14 * sin((double)x / 13 + 1) * cos((double)z / 17) + 5 * sin((double)(x + 2 * z) / 7) +
           s.roughness_m * luck;
}

static void add_tile(vast_cell_key key, double missing_share) {
    if (random_between(0, 1) < missing_share)
        return;
    float *heights = s.heights[s.tile_count++];
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        heights[i] = (float)height_at((key.x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1) * (1 << key.level),
                                      (key.z * VAST_TILE_QUADS + i / VAST_TILE_SIDE - 1) * (1 << key.level));
    assert_ok(
        vast_terrain_add(s.terrain, &(vast_cell_key){0, key.level - s.lowered, key.x, 0, key.z}, heights, NULL, NULL));
    for (int i = 0; key.level && i < 4; i++)
        add_tile((vast_cell_key){.level = key.level - 1, .x = 2 * key.x + i % 2, .z = 2 * key.z + i / 2},
                 missing_share / 4);
}

static void open_scene(double split, double roughness_m, double missing_share) {
    s.tile_count = 0;
    s.roughness_m = roughness_m;
    s.zero = parse_pos("26000ly,-3au,1e9");
    vast_terrain_desc desc = {sizeof desc, .origin = s.zero, .spacing_m = SPACING_M * (1 << s.lowered),
                              .levels = LEVELS - s.lowered, .split = split};
    assert_ok(vast_terrain_create(&desc, &s.terrain, NULL));
    for (int i = 0; i < TOPS * TOPS; i++)
        add_tile((vast_cell_key){.level = LEVELS - 1, .x = i % TOPS - 2, .z = i / TOPS - 2}, missing_share);
    assert_ok(vast_terrain_eye_create(s.terrain, &s.eye, NULL));
    assert_ok(vasti_land_occlusion_create(NULL, &s.occlusion, NULL));
}

static void close_scene(void) {
    vast_occlusion_destroy(s.occlusion);
    vast_terrain_eye_destroy(s.eye);
    vast_terrain_destroy(s.terrain);
}

static vast_dvec3 in_view(vast_dvec3 point) {
    vast_pos pos = moved(s.zero, point.x, point.y, point.z);
    return vast_origin_to_view(&s.origin, &pos);
}

static void occlude(uint32_t depth_range) {
    assert_ok(vasti_land_occlude(s.occlusion, s.eye, &s.lens.camera, s.lens.view_projection, depth_range, INFINITY,
                                 NULL, 0, NULL));
}

static void note_what_is_drawn(void) {
    vast_camera all_round = s.lens.camera;
    vast_tile_draws draws;
    all_round.plane_count = 0;
    assert_ok(vast_terrain_eye_select(s.eye, &all_round, &draws, NULL));
    s.drawn_count = draws.count;
    for (size_t i = 0; i < draws.count; i++) {
        vast_morph_vertex morphing[VAST_TILE_VERTICES];
        vast_tile_draw anchor = {.corner = s.zero, .rotation.w = 1};
        assert_ok(vast_terrain_vertices(s.terrain, &draws.items[i].key, morphing, NULL));
        vast_terrain_morph(s.terrain, &anchor, &draws.items[i], morphing, s.vertices[i]);
    }
}

// `turn` is in the frame's axes. View space is turned and scaled if `is_odd`.
static void look(vast_dvec3 from, vast_dquat turn, double near_m, bool is_odd) {
    s.viewpoint = from;
    s.origin = (vast_origin){.pos = moved(s.zero, from.x + 30, from.y - 11, from.z - 70),
                             .rotation = is_odd ? random_rotation() : (vast_dquat){.w = 1},
                             .units_per_m = is_odd ? 3.28 : 1};
    lens_aim(&s.lens, &s.origin, in_view(from), vasti_quat_multiply(vasti_quat_inverse(s.origin.rotation), turn),
             near_m * s.origin.units_per_m, s.sees_far ? 1e6 : 5000);
    occlude(VAST_DEPTH_MINUS_ONE_TO_ONE);
}

static vast_dvec3 above_ground(double x, double z, double by_m) {
    vast_pos pos = moved(s.zero, x, 0, z);
    vast_ground ground = {.height_m = 900};
    vast_terrain_ground(s.terrain, &pos, &ground);
    return (vast_dvec3){x, ground.height_m + by_m, z};
}

static vast_dquat facing(double heading) {
    return (vast_dquat){0, sin(heading / 2), 0, cos(heading / 2)};
}

// Where the upright plane of one bearing cuts a triangle: how far out and up from the eye, at the near end and the far.
typedef struct cut {
    double out[2], up[2];
} cut;

typedef struct section {
    double east, south;
    cut cuts[MOST_CUTS];
    size_t count;
} section;

static void cut_triangle(section *c, const vast_tile_vertex *vertices, const uint16_t *corners, const double *aside) {
    cut made;
    int ends = 0;
    for (int k = 0; k < 3; k++) {
        int from = corners[k], to = corners[(k + 1) % 3];
        if ((aside[from] < 0) == (aside[to] < 0))
            continue;
        vast_vec3 a = vertices[from].pos, b = vertices[to].pos;
        double t = aside[from] / (aside[from] - aside[to]);
        made.out[ends] =
            (a.x + t * (b.x - a.x) - s.viewpoint.x) * c->east + (a.z + t * (b.z - a.z) - s.viewpoint.z) * c->south;
        made.up[ends++] = a.y + t * (b.y - a.y) - s.viewpoint.y;
    }
    if (ends < 2 || fmax(made.out[0], made.out[1]) <= 0)
        return;
    assert_true(c->count < MOST_CUTS);
    c->cuts[c->count++] =
        made.out[0] < made.out[1] ? made : (cut){{made.out[1], made.out[0]}, {made.up[1], made.up[0]}};
}

static void cut_ground(section *c, double heading) {
    uint16_t indices[VAST_TILE_INDICES];
    size_t index_count = vast_tile_indices(0, indices);
    c->east = -sin(heading), c->south = -cos(heading), c->count = 0;
    for (size_t tile = 0; tile < s.drawn_count; tile++) {
        double aside[VAST_TILE_VERTICES];
        int left = 0;
        for (int i = 0; i < VAST_TILE_VERTICES; i++) {
            vast_vec3 p = s.vertices[tile][i].pos;
            left += (aside[i] = (p.x - s.viewpoint.x) * c->south - (p.z - s.viewpoint.z) * c->east) < 0;
        }
        for (size_t i = 0; left % VAST_TILE_VERTICES && i < index_count; i += 3)
            cut_triangle(c, s.vertices[tile], indices + i, aside);
    }
}

static vast_dvec3 point_of(const section *c, double out, double slope) {
    return in_view(
        (vast_dvec3){s.viewpoint.x + out * c->east, s.viewpoint.y + out * slope, s.viewpoint.z + out * c->south});
}

static bool is_on_screen(vast_dvec3 p) {
    for (const vast_plane *plane = s.lens.planes; plane < s.lens.planes + s.lens.camera.plane_count; plane++)
        if (plane->x * p.x + plane->y * p.y + plane->z * p.z + plane->d < 0)
            return false;
    return true;
}

// Whether the ray comes down on a triangle, which the near plane has not cut away.
static bool is_blocked(const section *c, double out, double slope) {
    for (const cut *k = c->cuts; k < c->cuts + c->count; k++) {
        double before = slope * k->out[0] - k->up[0], after = slope * k->out[1] - k->up[1];
        if (before < 0 || after >= 0)
            continue;
        double at = k->out[0] + (k->out[1] - k->out[0]) * before / (before - after);
        if (at > 0 && at < out && is_on_screen(point_of(c, at, slope)))
            return true;
    }
    return false;
}

static bool hides(vast_dvec3 p, vast_dvec3 low, vast_dvec3 high) {
    return vast_occlusion_hides(
        s.occlusion, NULL,
        &(vast_vec3){(float)(p.x - fabs(low.x)), (float)(p.y - fabs(low.y)), (float)(p.z - fabs(low.z))},
        &(vast_vec3){(float)(p.x + fabs(high.x)), (float)(p.y + fabs(high.y)), (float)(p.z + fabs(high.z))});
}

typedef struct tally {
    size_t seen, blocked, hidden;
} tally;

static double skyline_within(const section *c, double out) {
    double steepest = -1;
    for (const cut *k = c->cuts; k < c->cuts + c->count; k++)
        if (k->out[1] < out)
            steepest = fmax(steepest, k->up[1] / k->out[1]);
    return steepest;
}

// Half of the rays graze the skyline, where a horizon that is too high shows.
static void probe(double heading, int count, tally *t) {
    static section c;
    cut_ground(&c, heading);
    for (int i = 0; i < count; i++) {
        double out = i % 4 < 2 ? exp(random_between(1, 6.5)) : random_between(1, 700),
               slope = skyline_within(&c, out) + (i % 2 ? 1e-5 : random_between(-0.2, 0));
        vast_dvec3 p = point_of(&c, out, slope);
        if (!is_on_screen(p))
            continue;
        bool said = hides(p, (vast_dvec3){0}, (vast_dvec3){0});
        if (is_blocked(&c, out, slope)) {
            t->blocked++;
            t->hidden += said;
            continue;
        }
        t->seen++;
        assert_false(said);
        assert_false(hides(p, random_vector(i), random_vector(i)));
    }
}

TEST(it_hides_most_of_what_is_behind_the_ground_and_nothing_that_is_seen) {
    tally t = {0};
    for (int round = 0; round < 12; round++) {
        if (round % 4 == 0)
            open_scene(1 + round / 4.0, 0.3 * round / 4, 0);
        // Some stand on a line of the grid, and some look along one or at the corner between two faces.
        double heading = round % 3 ? random_between(0, 7) : round * M_PI / 12,
               x = round % 2 ? random_between(-200, -50) : -128;
        look(above_ground(x, random_between(-200, -50), random_between(1.5, 8)), facing(heading), 0.2, round % 5 == 0);
        note_what_is_drawn();
        for (int i = 0; i < 5; i++)
            probe(heading + (i ? random_between(-0.8, 0.8) : 0), 300, &t);
        if (round % 4 == 3)
            close_scene();
    }
    assert_true(t.seen > 1000 && t.blocked > 5000 && t.hidden > 0.6 * t.blocked);
}

TEST(it_hides_nothing_that_is_seen_past_missing_tiles_from_below_or_through_the_near_plane) {
    tally t = {0};
    for (int round = 0; round < 48; round++) {
        if (round % 6 == 0)
            open_scene(random_between(0.4, 2), random_between(0, 4), 0.25);
        double heading = random_between(0, 7), above_m = round % 4 ? exp(random_between(-2, 4)) : random_between(-9, 1);
        vast_dquat tilt = vasti_turn_about(vasti_direction_or(random_vector(1), (vast_dvec3){1, 0, 0}),
                                           random_between(0, round % 3 ? 0.4 : 2));
        look(above_ground(random_between(-2.1, 1.1) * TOP_M, random_between(-2.1, 1.1) * TOP_M, above_m),
             vasti_quat_multiply(facing(heading), tilt), round % 5 ? 0.1 : exp(random_between(0, 4)), round % 2);
        note_what_is_drawn();
        for (int i = 0; i < 3; i++)
            probe(heading + random_between(-1, 1), 300, &t);
        if (round % 6 == 5)
            close_scene();
    }
    assert_true(t.seen > 3000 && t.hidden > 1000);
}

// Tiles 150 km off make the horizon count in coarser samples than the nearest tiles have.
TEST(tiles_below_level_zero_hide_nothing_that_is_seen_even_where_they_are_left_out) {
    static const float far_ground[VAST_TILE_SAMPLES];
    for (int round = 0; round < 4; round++) {
        tally t = {0};
        s.lowered = 1 + round % 2;
        s.sees_far = round >= 2;
        open_scene(1, 0.5, 0);
        for (int i = 0; s.sees_far && i < 8; i++) {
            const vast_cell_key key = {0, LEVELS - 1 - s.lowered, (int64_t)(600 * cos(i * M_PI / 4)), 0,
                                       (int64_t)(600 * sin(i * M_PI / 4))};
            assert_ok(vast_terrain_add(s.terrain, &key, far_ground, NULL, NULL));
        }
        for (int place = 0; place < 3; place++) {
            const double heading = random_between(0, 7);
            look(above_ground(random_between(-200, -50), random_between(-200, -50), random_between(3, 8)),
                 facing(heading), 1, false);
            assert_true(s.occlusion->horizon->unit_m == (s.sees_far ? 2 : 1) * SPACING_M);
            note_what_is_drawn();
            for (int i = 0; i < 4; i++)
                probe(heading + random_between(-0.8, 0.8), 300, &t);
        }
        assert_true(t.seen > 200 && t.hidden > (s.sees_far ? 0 : 0.5) * t.blocked);
        close_scene();
    }
    s.lowered = s.sees_far = 0;
}

static double face_the_wall(bool along_x) {
    double heading = random_between(-0.7, 0.7) + (along_x ? M_PI / 2 : 0),
           along = (double)s.wall * SPACING_M + exp(random_between(2, 5.5)), across = random_between(-400, 200);
    look((vast_dvec3){along_x ? along : across, 900 + random_between(2, 35), along_x ? across : along}, facing(heading),
         0.1, false);
    return heading;
}

static bool sees_the_wall_morph(void) {
    vast_tile_draws draws;
    assert_ok(vast_terrain_eye_select(s.eye, &s.lens.camera, &draws, NULL));
    for (const vast_tile_draw *tile = draws.items; tile < draws.items + draws.count; tile++)
        if (tile->key.level == 0 && tile->morph > 20000 && (tile->key.x == s.wall >> 5 || tile->key.z == s.wall >> 5))
            return true;
    return false;
}

// A wall on a tile's edge, beside one, and on lines that morph and that do not.
TEST(no_gap_in_a_wall_is_closed_as_tiles_morph_and_meet_coarser_ones) {
    const int64_t walls[] = {-64, -64, -63, -33, -48, -50, -45};
    tally t = {0};
    for (size_t round = 0; round < 24 * COUNT(walls); round++) {
        if (round % 24 == 0) {
            s.wall = walls[round / 24];
            open_scene(random_between(0.5, 1.5), 20, 0.15);
        }
        double heading = face_the_wall(round % 2);
        for (int tries = 0; round % 4 < 2 && tries < 100 && !sees_the_wall_morph(); tries++)
            heading = face_the_wall(round % 2);
        note_what_is_drawn();
        for (int i = 0; i < 10; i++)
            probe(heading + random_between(-0.8, 0.8), 20, &t);
        if (round % 24 == 23)
            close_scene();
    }
    s.wall = 0;
    assert_true(t.seen > 5000 && t.hidden > 500);
}

TEST(reversed_depth_with_no_far_plane_hides_the_same) {
    open_scene(1.5, 0.2, 0);
    look(above_ground(-100, -140, 2), facing(1), 0.2, false);
    vast_dvec3 points[500];
    bool before[COUNT(points)];
    size_t hidden = 0;
    for (size_t i = 0; i < COUNT(points); i++) {
        points[i] =
            in_view(above_ground(random_between(-400, -200), random_between(-300, -170), random_between(0, 30)));
        hidden += before[i] = hides(points[i], (vast_dvec3){0}, (vast_dvec3){0});
    }
    for (int column = 0; column < 4; column++)
        s.lens.view_projection[4 * column + 2] = column == 3 ? 0.2f : 0;
    s.lens.camera.plane_count = vast_planes_from_matrix(s.lens.view_projection, VAST_DEPTH_ZERO_TO_ONE, s.lens.planes);
    occlude(VAST_DEPTH_ZERO_TO_ONE);
    for (size_t i = 0; i < COUNT(points); i++)
        assert_int_equal(hides(points[i], (vast_dvec3){0}, (vast_dvec3){0}), before[i]);
    assert_true(hidden > 50 && hidden < COUNT(points));
    assert_false(hides((vast_dvec3){NAN, 0, 0}, (vast_dvec3){0}, (vast_dvec3){0}));
    assert_false(hides(points[0], (vast_dvec3){INFINITY, 0, 0}, (vast_dvec3){0}));
    close_scene();
}

static void assert_same_faces(const vasti_horizon *a, const vasti_horizon *b) {
    for (const vasti_horizon_face *x = a->faces, *y = b->faces; x < a->faces + VASTI_HORIZON_FACES; x++, y++) {
        if (x->first_bin == x->end_bin)
            continue;
        assert_memory_equal(x->row_of, y->row_of, sizeof x->row_of);
        assert_memory_equal(x->rows, y->rows, (x->row_of[VASTI_HORIZON_BANDS - 1] + 1u) * sizeof *x->rows);
    }
}

static uint32_t hides_eight(const vasti_horizon *horizon, const vasti_boxes *boxes) {
    const float(*low)[8] = boxes->sides[0], (*high)[8] = boxes->sides[1];
    uint32_t faces = 0;
    for (int i = 0; i < VASTI_HORIZON_FACES; i++)
        faces |= (uint32_t)(horizon->faces[i].first_bin < horizon->faces[i].end_bin) << i;
    return vasti_horizon_hides_eight(horizon, faces,
                                     &(vasti_eight_boxes){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}},
                                     &(vasti_box_shift){{0}, {0}}, 255);
}

TEST(the_vector_kernels_give_the_bits_of_the_scalar_ones_and_eight_boxes_the_answers_of_one) {
    static vasti_horizon scalar;
    size_t hidden = 0, kept = 0;
    open_scene(1.5, 1, 0);
    vasti_horizon *horizon = s.occlusion->horizon;
    for (int round = 0; round < 10; round++) {
        horizon->simd = VASTI_SCALAR;
        look(above_ground(random_between(-200, 0), random_between(-200, 0), 3), facing(round), 0.1, false);
        scalar = *horizon;
        for (horizon->simd = VASTI_SCALAR; horizon->simd <= vasti_simd_best(); horizon->simd++) {
            occlude(VAST_DEPTH_MINUS_ONE_TO_ONE);
            assert_same_faces(&scalar, horizon);
            for (int batch = 0; batch < 100; batch++) {
                vasti_boxes boxes;
                uint32_t singly = 0;
                for (size_t i = 0; i < 8; i++) {
                    vast_dvec3 centre = random_vector(batch * 3), half = vasti_abs(random_vector(batch % 10 * 6));
                    vasti_box box = vasti_box_around((vast_dvec3){centre.x, centre.y / 5, centre.z}, half);
                    vasti_boxes_set(&boxes, i, box);
                    singly |= (uint32_t)vasti_horizon_hides(&scalar, vasti_narrow(box.low), vasti_narrow(box.high),
                                                            &(uint32_t){0})
                              << i;
                }
                assert_int_equal(hides_eight(horizon, &boxes), singly);
                hidden += vasti_count_bits(singly);
                kept += 8 - vasti_count_bits(singly);
            }
        }
    }
    assert_true(hidden > 1000 && kept > 1000);
    close_scene();
}

RUN_TESTS(CASE(it_hides_most_of_what_is_behind_the_ground_and_nothing_that_is_seen),
          CASE(it_hides_nothing_that_is_seen_past_missing_tiles_from_below_or_through_the_near_plane),
          CASE(no_gap_in_a_wall_is_closed_as_tiles_morph_and_meet_coarser_ones),
          CASE(tiles_below_level_zero_hide_nothing_that_is_seen_even_where_they_are_left_out),
          CASE(reversed_depth_with_no_far_plane_hides_the_same),
          CASE(the_vector_kernels_give_the_bits_of_the_scalar_ones_and_eight_boxes_the_answers_of_one))
