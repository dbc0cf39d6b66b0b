// What the viewer makes of the models in a pack.
#include "app/support/figures.h"
#include "app/support/scene.h"
#include "model/billboard.h"

#include <stb_image.h>

enum { MOST_SPECIES = 3 };

static const uint8_t red[4] = {200, 30, 30, 255}, blue[4] = {30, 30, 200, 255};

// Scatters them on level ground, and gives the count of draw calls. With `near`, all that is seen is their first LOD.
static double shoot_models(const vast_model *models, size_t count, bool near, const char *picture) {
    const vast_layout layout = {.struct_size = sizeof layout, .cell_m = 256, .spacing_m = 8, .levels = 4};
    vast_species species[MOST_SPECIES];
    vast_scatter_rule rules[MOST_SPECIES];
    vast_pack_writer *writer;
    (void)remove("a.vast");
    assert_ok(vast_pack_writer_create(NULL, "a.vast", &writer, NULL));
    for (size_t i = 0; i < count; i++) {
        species[i] = model_species(&models[i]);
        memcpy(species[i].lod_m, (float[VAST_MAX_LODS]){near ? 390 : 1, 400}, sizeof species[i].lod_m);
        if (near && model_lod_count(&models[i]) == 1)
            species[i].lod_m[1] = 0;
        rules[i] = (vast_scatter_rule){
            .struct_size = sizeof *rules, .key = i + 1, .version = 1, .species = i, .per_hectare = 10};
        assert_ok(vast_pack_writer_model(writer, i, &models[i], NULL));
    }
    const vast_pack_info info = {sizeof info, 1, &layout, species, count, rules, count};
    assert_ok(vast_pack_writer_commit(writer, &info, NULL));
    vast_pack_writer_destroy(writer);
    return figure(vast("shot a.vast --size 160x90 --quality low --no-hud --json -o %s", picture), "draw_calls");
}

// It destroys the model.
static void shoot(model *m, bool near, const char *picture) {
    vast_model view = model_view(m, 1, "");
    shoot_models(&view, 1, near, picture);
    model_destroy(m);
}

// The share of a picture that has this colour, from `dimmest` to 1.3 times as bright.
static double share_in(const char *picture, const uint8_t *colour, float dimmest) {
    int width, height, channels, found = 0;
    uint8_t *pixels = stbi_load(picture, &width, &height, &channels, 3);
    vec3s wanted = {{colour[0], colour[1], colour[2]}};
    for (const uint8_t *p = pixels; p < pixels + 3 * width * height; p += 3) {
        vec3s seen = {{p[0], p[1], p[2]}};
        float brightness = glms_vec3_norm(seen) / glms_vec3_norm(wanted);
        found += brightness > dimmest && brightness < 1.3f && glms_vec3_angle(seen, wanted) < glm_rad(5);
    }
    stbi_image_free(pixels);
    return (double)found / width / height;
}

static void assert_red_or_blue(const char *picture, bool is_red) {
    assert_true(share_in(picture, is_red ? red : blue, 0.3f) > 0.02);
    assert_true(share_in(picture, is_red ? blue : red, 0.3f) == 0);
}

static model ball(const uint8_t *colour, float radius_m) {
    model m = {0};
    model_begin_part(&m, 0, 0);
    figure_add_ball(&m, (vec3s){{0, radius_m, 0}}, glms_vec3_fill(radius_m));
    figure_paint(&m, 0, colour);
    return m;
}

TEST(a_model_in_flat_colours_is_shown_in_them_near_and_far) {
    const uint8_t colours[][4] = {{40, 200, 190, 255}, {255, 150, 200, 255}};
    enter_scratch_folder();
    for (size_t i = 0; i < 2 * COUNT(colours); i++) {
        model m = ball(colours[i / 2], 6);
        model_add_billboard(&m);
        shoot(&m, i % 2, "a.png");
        assert_true(share_in("a.png", colours[i / 2], 0.8f) > 0.05);
    }
}

TEST(far_plants_show_the_packs_billboard_whether_painted_or_the_models_own) {
    enter_scratch_folder();
    model m = ball(red, 6);
    model_add_billboard(&m);
    figure_paint(&m, 0, blue);
    shoot(&m, false, "painted.png");
    assert_red_or_blue("painted.png", true);

    m = ball(blue, 6);
    size_t first = m.vertices.count;
    model_begin_part(&m, 1, 0);
    figure_add_card(&m, (vec3s){{-6, 12, 0}}, (vec3s){{12, 0, 0}}, (vec3s){{0, -12, 0}});
    figure_paint(&m, first, red);
    model_add_billboard(&m);
    shoot(&m, false, "own.png");
    assert_red_or_blue("own.png", true);
}

static model level_card(void) {
    model m = {0};
    model_begin_part(&m, 0, 0);
    figure_add_card(&m, (vec3s){{-8, 6, -8}}, (vec3s){{16, 0, 0}}, (vec3s){{0, 0, 16}});
    return m;
}

TEST(wrap_modes_and_the_alpha_of_vertices_count) {
    // The texture is red at its top left, and otherwise blue.
    const struct {
        uint32_t wrap_u, wrap_v;
        float u, v;
        bool is_red;
    } cases[] = {{VAST_WRAP_REPEAT, VAST_WRAP_MIRROR, 1.25f, 1.75f, true},
                 {VAST_WRAP_CLAMP, VAST_WRAP_REPEAT, 2.25f, 0.25f, false},
                 {VAST_WRAP_MIRROR, VAST_WRAP_CLAMP, 1.75f, -1.25f, true}};
    uint8_t pixels[16];
    for (size_t i = 0; i < 4; i++)
        memcpy(pixels + 4 * i, i ? blue : red, 4);
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT(cases); i++) {
        model m = level_card();
        m.parts.items->texture = figure_add_texture(&m, 2, 2, pixels);
        *m.materials.items = (vast_model_material){.wrap_u = cases[i].wrap_u, .wrap_v = cases[i].wrap_v};
        for (vast_model_vertex *v = m.vertices.items; v < m.vertices.items + m.vertices.count; v++)
            v->u = cases[i].u, v->v = cases[i].v;
        model_begin_part(&m, 0, 0);
        figure_add_card(&m, (vec3s){{-8, 7, -8}}, (vec3s){{16, 0, 0}}, (vec3s){{0, 0, 16}});
        figure_paint(&m, 4, cases[i].is_red ? blue : red);
        for (size_t vertex = 4; vertex < 8; vertex++)
            m.vertices.items[vertex].colour[3] = 100;
        shoot(&m, true, "a.png");
        assert_red_or_blue("a.png", cases[i].is_red);
    }
}

TEST(a_normal_map_lights_a_card_as_the_same_normal_at_its_corners_does) {
    enter_scratch_folder();
    model m = level_card();
    shoot(&m, true, "plain.png");
    m = level_card();
    m.materials.items->normal_map = figure_add_texture(&m, 1, 1, (uint8_t[]){217, 191, 191, 255});
    shoot(&m, true, "mapped.png");
    // Its u runs east, and up its picture is north.
    m = level_card();
    for (size_t i = 0; i < m.vertices.count; i++)
        m.vertices.items[i].normal = (vast_vec3){0.702f, 0.498f, -0.498f};
    shoot(&m, true, "leaning.png");
    assert_true(share_that_differs("mapped.png", "leaning.png") < 0.003);
    assert_true(share_that_differs("mapped.png", "plain.png") > 0.03);
}

TEST(species_that_share_a_model_look_as_copies_would_and_are_drawn_together) {
    enter_scratch_folder();
    model small = ball(red, 3), large = ball(red, 6);
    model_add_billboard(&small);
    model_add_billboard(&large);
    for (int near = 0; near < 2; near++) {
        vast_model models[] = {model_view(&small, 1, ""), model_view(&large, 2, ""), model_view(&small, 3, "")};
        double apart = shoot_models(models, COUNT(models), near, "copies.png");
        models[1].shared_from = models[2].shared_from = 1;
        assert_true(shoot_models(models, COUNT(models), near, "shared.png") < apart);
        assert_true(share_that_differs("copies.png", "shared.png") < 0.005);
    }
    model_destroy(&small);
    model_destroy(&large);
}

RUN_TESTS(CASE(a_model_in_flat_colours_is_shown_in_them_near_and_far),
          CASE(far_plants_show_the_packs_billboard_whether_painted_or_the_models_own),
          CASE(wrap_modes_and_the_alpha_of_vertices_count),
          CASE(a_normal_map_lights_a_card_as_the_same_normal_at_its_corners_does),
          CASE(species_that_share_a_model_look_as_copies_would_and_are_drawn_together))
