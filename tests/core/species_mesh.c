// A species from a mesh, for shapes whose answers are known.
#include "support/test.h"

typedef struct vertex {
    vast_vec3 pos;
    float other[2];
} vertex;

enum { BOX_INDICES = 36 };

static vertex vertices[16];
static uint32_t indices[2 * BOX_INDICES];

static void put_box(uint32_t place, vast_vec3 low, vast_vec3 high) {
    const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (uint32_t i = 0; i < 8; i++)
        vertices[8 * place + i] =
            (vertex){{i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z}, {NAN, NAN}};
    for (uint32_t i = 0; i < BOX_INDICES; i++)
        indices[place * BOX_INDICES + i] = 8 * place + faces[i / 6][(int[]){0, 1, 2, 0, 2, 3}[i % 6]];
}

static vast_species_mesh mesh_of(size_t boxes) {
    return (vast_species_mesh){sizeof(vast_species_mesh), &vertices->pos, 8 * boxes,
                               sizeof *vertices,          indices,        .index_count = BOX_INDICES * boxes};
}

static vast_species species_of(vast_species_mesh mesh) {
    vast_species species = {sizeof species, .lod_m = {70}, .fade_m = 3, .sway_m = 1};
    assert_ok(vast_species_from_mesh(&mesh, &species, NULL));
    assert_true(species.lod_m[0] == 70 && species.fade_m == 3 && species.sway_m == 1);
    return species;
}

TEST(a_tree_gets_a_sphere_round_it_and_a_capsule_for_its_trunk) {
    put_box(0, (vast_vec3){0.75f, -2, -0.25f}, (vast_vec3){1.25f, 6, 0.25f});
    put_box(1, (vast_vec3){-1, 4, -3}, (vast_vec3){3, 10, 3});
    vast_species tree = species_of(mesh_of(2));
    assert_true(tree.centre.x == 1 && tree.centre.y == 4 && tree.centre.z == 0 && tree.radius_m == 7);
    assert_true(tree.shape.kind == VAST_SHAPE_CAPSULE && tree.shape.radius_m == 0.25f);
    assert_true(tree.shape.a.x == 1 && tree.shape.a.y == 0 && tree.shape.b.x == 1 && tree.shape.b.y == 8);
    vast_foliage *foliage;
    assert_ok(
        vast_foliage_create(&(vast_foliage_desc){sizeof(vast_foliage_desc), .species = &tree, 1}, &foliage, NULL));
    vast_foliage_destroy(foliage);
}

TEST(leaves_that_reach_the_ground_are_not_a_trunk) {
    put_box(0, (vast_vec3){-0.25f, 0, -0.25f}, (vast_vec3){0.25f, 9, 0.25f});
    put_box(1, (vast_vec3){-3, 0, -3}, (vast_vec3){3, 10, 3});
    vast_species_mesh mesh = mesh_of(2);
    assert_true(species_of(mesh).shape.radius_m == 3);
    mesh.solid_indices = indices;
    mesh.solid_index_count = BOX_INDICES;
    assert_true(species_of(mesh).shape.radius_m == 0.25f);
}

TEST(a_rock_gets_a_box_and_a_pebble_or_a_card_nothing) {
    put_box(0, (vast_vec3){-2, 0, -1}, (vast_vec3){2, 1.5f, 1});
    vast_shape rock = species_of(mesh_of(1)).shape;
    assert_true(rock.kind == VAST_SHAPE_BOX && rock.a.x == -2 && rock.b.y == 1.5f && rock.b.z == 1);
    put_box(0, (vast_vec3){-2, 0, -1}, (vast_vec3){2, 0.4f, 1});
    assert_int_equal(species_of(mesh_of(1)).shape.kind, VAST_SHAPE_DEFAULT);
    const vast_vec3 cards[] = {{-1, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, -1}, {0, 0, 1}, {0, 2, 0}};
    vast_species bush = species_of((vast_species_mesh){sizeof(vast_species_mesh), cards, COUNT(cards)});
    assert_true(bush.shape.kind == VAST_SHAPE_DEFAULT && bush.radius_m == sqrtf(2));
}

TEST(a_boulder_with_a_round_underside_gets_a_box) {
    enum { RINGS = 12, SIDES = 16 };
    for (float width = 0.5f; width < 3; width += 0.5f) {
        vast_vec3 ball[RINGS * SIDES * 6];
        for (size_t i = 0; i < COUNT(ball); i++) {
            size_t square = i / 6, ring = square / SIDES + (0x16 >> i % 6 & 1),
                   side = square % SIDES + (0x34 >> i % 6 & 1);
            double up = M_PI * (double)ring / RINGS, round = 2 * M_PI * (double)side / SIDES;
            ball[i] = (vast_vec3){(float)(width * sin(up) * cos(round)), (float)(1 - cos(up)),
                                  (float)(width * sin(up) * sin(round))};
        }
        vast_shape rock = species_of((vast_species_mesh){sizeof(vast_species_mesh), ball, COUNT(ball)}).shape;
        assert_true(rock.kind == VAST_SHAPE_BOX && rock.b.x == width && rock.b.y == 2);
    }
}

TEST(a_rocks_box_leaves_out_its_leaves_and_other_models_vertices) {
    put_box(0, (vast_vec3){-1, 0, -1}, (vast_vec3){1, 1, 1});
    put_box(1, (vast_vec3){-3, 0, -3}, (vast_vec3){3, 1, 3});
    vast_species_mesh mesh = mesh_of(2);
    mesh.solid_indices = indices;
    mesh.solid_index_count = BOX_INDICES;
    assert_true(species_of(mesh).shape.kind == VAST_SHAPE_BOX && species_of(mesh).shape.b.x == 1);
    put_box(1, (vast_vec3){-3, 0, -3}, (vast_vec3){3, 20, 3});
    mesh.index_count = BOX_INDICES;
    assert_true(species_of(mesh).shape.kind == VAST_SHAPE_BOX && species_of(mesh).shape.b.y == 1);
}

TEST(a_bad_mesh_is_refused_and_changes_nothing) {
    const char *causes[] = {"triangle", "three", "vertex 7", "stride", "vertex 99", "NaN"};
    for (size_t i = 0; i < COUNT(causes); i++) {
        put_box(0, (vast_vec3){0}, (vast_vec3){1, i == 5 ? NAN : 1, 1});
        vast_species_mesh mesh = mesh_of(1);
        mesh.index_count = i == 0 ? 0 : i == 1 ? 4 : BOX_INDICES;
        mesh.vertex_count -= i == 2;
        mesh.vertex_stride = i == 3 ? 8 : sizeof *vertices;
        mesh.solid_indices = (const uint32_t[]){0, 1, i == 4 ? 99 : 2};
        mesh.solid_index_count = 3;
        vast_species species = {sizeof species, .radius_m = 5};
        vast_error error;
        assert_int_equal(vast_species_from_mesh(&mesh, &species, &error), VAST_ERR_ARGUMENT);
        assert_contains(error.message, causes[i]);
        assert_true(species.radius_m == 5);
    }
}

RUN_TESTS(CASE(a_tree_gets_a_sphere_round_it_and_a_capsule_for_its_trunk),
          CASE(leaves_that_reach_the_ground_are_not_a_trunk), CASE(a_rock_gets_a_box_and_a_pebble_or_a_card_nothing),
          CASE(a_boulder_with_a_round_underside_gets_a_box),
          CASE(a_rocks_box_leaves_out_its_leaves_and_other_models_vertices),
          CASE(a_bad_mesh_is_refused_and_changes_nothing))
