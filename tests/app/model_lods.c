// The LODs, the shadow impostor and the trunk that are made for a model.
#include "app/support/outline.h"
#include "model/model.h"

static void add_facet(model *m, vec3s a, vec3s b, vec3s c) {
    vec3s normal = glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
    uint32_t first = model_vertex(m, a, normal, 0, 0, glms_vec3_one());
    model_vertex(m, b, normal, 0, 0, glms_vec3_one());
    model_vertex(m, c, normal, 0, 0, glms_vec3_one());
    model_triangle(m, first, first + 1, first + 2);
}

// A flat-shaded ellipsoid.
static void add_blob(model *m, vec3s centre, vec3s radii, int rings) {
    model_begin_part(m, 0, 0);
    for (int i = 0; i < rings * rings; i++) {
        vec3s p[4];
        for (int corner = 0; corner < 4; corner++) {
            int ring = i / rings + corner / 2;
            float down = GLM_PIf * ring / rings, round = 2 * GLM_PIf * ((i + corner % 2) % rings) / rings,
                  out = ring % rings ? sinf(down) : 0;
            p[corner] = glms_vec3_add(
                centre, glms_vec3_mul(radii, (vec3s){{out * cosf(round), cosf(down), out * sinf(round)}}));
        }
        if (i >= rings)
            add_facet(m, p[0], p[1], p[2]);
        if (i < rings * (rings - 1))
            add_facet(m, p[1], p[3], p[2]);
    }
}

static void add_trunk(model *m) {
    add_blob(m, (vec3s){{0.5f, 0, 0}}, (vec3s){{0.3f, 8, 0.3f}}, 8);
}

static void assert_crown_is_kept(model *m, double least_kept) {
    vec3s before[2], after[2];
    model_box(m->vertices.items, m->vertices.count, before);
    model_add_lods(m);
    model_box(m->vertices.items, m->vertices.count, after);
    assert_memory_equal(before, after, sizeof before);
    vast_model view = model_view(m, 0, "");
    assert_true(model_lod_count(&view) >= 3);
    for (uint32_t lod = 1; lod < view.billboard_lod; lod++)
        assert_true(4 * model_triangles(&view, lod) <= 3 * model_triangles(&view, lod - 1));
    assert_true(vertices_in(&view, VAST_LOD_SHADOW) <= 0.28 * vertices_in(&view, 0));
    const uint32_t lods[] = {1, VAST_LOD_SHADOW};
    for (size_t i = 0; i < COUNT(lods); i++) {
        double kept, cast;
        outline_shares(&view, lods[i], &kept, &cast);
        assert_near(kept, 1, 1 - least_kept);
        assert_near(cast, 1, 0.15);
    }
    vast_shape trunk = model_species(&view).shape;
    assert_int_equal(trunk.kind, VAST_SHAPE_CAPSULE);
    assert_near(trunk.radius_m, 0.3, 0.02);
    assert_near(trunk.a.x, 0.5, 0.01);
    assert_true(trunk.a.y == 0 && trunk.b.y > 6);
    model_destroy(m);
}

TEST(a_flat_shaded_tree_gets_lods_a_shadow_and_a_trunk) {
    model m = {0};
    add_trunk(&m);
    add_blob(&m, (vec3s){{0, 8, 0}}, (vec3s){{4, 4, 4}}, 16);
    assert_crown_is_kept(&m, 0.88);
}

// A quarter of these leaves, left at their size, would cover about half as much.
TEST(a_crown_of_separate_leaves_stays_as_full) {
    model m = {0};
    add_trunk(&m);
    model_begin_part(&m, 0, 0);
    for (int leaves = 0; leaves < 1500;) {
        vast_dvec3 at = random_vector(4);
        vec3s corners[3];
        for (int i = 0; i < 3; i++) {
            vast_dvec3 off = random_vector(0.5);
            corners[i] = (vec3s){{at.x + off.x, 8 + at.y + off.y, at.z + off.z}};
        }
        if (distance_between(at, (vast_dvec3){0}) < 4)
            add_facet(&m, corners[0], corners[1], corners[2]), leaves++;
    }
    assert_crown_is_kept(&m, 0.78);
}

static uint32_t shape_of(model *m) {
    vast_model view = model_view(m, 0, "");
    uint32_t kind = model_species(&view).shape.kind;
    model_destroy(m);
    return kind;
}

TEST(a_rock_is_a_box_and_grass_is_not_solid_and_keeps_its_blades) {
    model rock = {0}, pebble = {0}, grass = {0};
    add_blob(&rock, glms_vec3_zero(), (vec3s){{2, 1, 2}}, 8);
    add_blob(&pebble, glms_vec3_zero(), (vec3s){{0.2f, 0.1f, 0.2f}}, 8);
    assert_int_equal(shape_of(&rock), VAST_SHAPE_BOX);
    assert_int_equal(shape_of(&pebble), VAST_SHAPE_DEFAULT);
    model_begin_part(&grass, 0, 0);
    for (int i = 0; i < 6; i++) {
        float x = 0.3f * i;
        const vec3s p[] = {{{x, 0, x}}, {{x + 0.2f, 0, x}}, {{x, 1, x + 0.3f}}, {{x + 0.2f, 1, x + 0.3f}}};
        for (int back = 0; back <= 1; back++) {
            add_facet(&grass, p[0], p[1 + back], p[2 - back]);
            add_facet(&grass, p[3], p[2 - back], p[1 + back]);
        }
    }
    model_add_lods(&grass);
    vast_model view = model_view(&grass, 0, "");
    double kept, cast;
    outline_shares(&view, VAST_LOD_SHADOW, &kept, &cast);
    assert_near(kept, 1, 0.1);
    assert_int_equal(shape_of(&grass), VAST_SHAPE_DEFAULT);
}

RUN_TESTS(CASE(a_flat_shaded_tree_gets_lods_a_shadow_and_a_trunk), CASE(a_crown_of_separate_leaves_stays_as_full),
          CASE(a_rock_is_a_box_and_grass_is_not_solid_and_keeps_its_blades))
