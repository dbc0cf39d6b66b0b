#include "support/damage.h"

#include <vast/store.h>

static const vast_model_vertex vertices[3] = {{.pos = {0, 0, 1}, .normal = {0, 0, 1}, .v = 1},
                                              {.pos = {2, 0, 1}, .normal = {0, 0, 1}, .u = 1, .v = 1},
                                              {.pos = {0, 4, 1}, .normal = {0, 0, 1}}};
static const uint32_t indices[3] = {0, 1, 2};
static const vast_model_part parts[2] = {{0, 0, 3, 1}, {1, 0, 3, 1}};
static const uint8_t green[4] = {0, 200, 0, 255}, tilted[4] = {200, 90, 220, 255};
static const vast_model_texture textures[2] = {{1, 1, green}, {1, 1, tilted}};
static const vast_model_material materials[2] = {{.wrap_u = VAST_WRAP_CLAMP, .normal_map = 2},
                                                 {.wrap_v = VAST_WRAP_MIRROR}};
static const uint8_t views[8] = {1, 2, 3, 4, 5, 6, 7, 8}, view_normals[8] = {8, 7, 6, 5, 4, 3, 2, 1};
static const vast_model_billboard billboard = {.struct_size = sizeof billboard,
                                               .colours = {1, 2, views},
                                               .normals = {1, 2, view_normals},
                                               .headings = 1,
                                               .elevations = 2,
                                               .centre = {1, 2, 1},
                                               .radius_m = 1,
                                               .half_height_m = 2,
                                               .crown_m2 = 3,
                                               .crown_colour = {9, 8, 7, 255}};
static const vast_model card = {.struct_size = sizeof card,
                                .key = 7,
                                .name = "card",
                                .height_m = 4,
                                .vertices = vertices,
                                .vertex_count = COUNT(vertices),
                                .indices = indices,
                                .index_count = COUNT(indices),
                                .parts = parts,
                                .part_count = COUNT(parts),
                                .textures = textures,
                                .texture_count = COUNT(textures),
                                .materials = materials,
                                .billboard = &billboard,
                                .lod_error_m = {0, 0.25f, 1}};

static vast_model sharing(uint64_t shared_from, uint64_t key, const char *name, double height_m) {
    return (vast_model){
        .struct_size = sizeof(vast_model), .key = key, .name = name, .height_m = height_m, .shared_from = shared_from};
}

static vast_result write_models(const vast_model *models, size_t count) {
    const vast_layout layout = {.struct_size = sizeof layout, .cell_m = 256, .spacing_m = 4, .levels = 1};
    const vast_pack_info info = {.struct_size = sizeof info, .layout = &layout};
    vast_pack_writer *writer;
    (void)remove("a.vast");
    assert_ok(vast_pack_writer_create(NULL, "a.vast", &writer, NULL));
    vast_result result = VAST_OK;
    for (size_t i = 0; result == VAST_OK && i < count; i++)
        result = vast_pack_writer_model(writer, i, &models[i], NULL);
    assert_ok(vast_pack_writer_commit(writer, &info, NULL));
    vast_pack_writer_destroy(writer);
    return result;
}

static vast_pack *pack_of(const vast_model *models, size_t count) {
    vast_pack *pack;
    enter_scratch_folder();
    assert_ok(write_models(models, count));
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    return pack;
}

static const vast_model *model_of(vast_pack *pack, size_t species, uint32_t axes) {
    const vast_model *model;
    assert_ok(vast_pack_model(pack, species, axes, &model, NULL));
    return model;
}

TEST(materials_are_kept_and_a_caller_from_before_them_gets_plain_ones) {
    vast_model models[2] = {card, card};
    models[1].struct_size = offsetof(vast_model, shared_from);
    vast_pack *pack = pack_of(models, COUNT(models));
    assert_memory_equal(model_of(pack, 0, VAST_AXES_Y_UP)->materials, materials, sizeof materials);
    assert_memory_equal(model_of(pack, 1, VAST_AXES_Y_UP)->materials, (vast_model_material[2]){0}, sizeof materials);
    assert_null(model_of(pack, 1, VAST_AXES_Y_UP)->billboard);
    vast_pack_close(pack);
}

TEST(a_billboards_colours_are_its_own_or_those_of_its_lod) {
    vast_model models[2] = {card, card};
    models[1].parts = (vast_model_part[]){{0, 0, 3, 1}, {1, 0, 3, 2}};
    models[1].textures = (vast_model_texture[]){textures[0], billboard.colours};
    models[1].materials = NULL;
    models[1].billboard_lod = 1;
    vast_pack *pack = pack_of(models, COUNT(models));
    for (size_t i = 0; i < COUNT(models); i++) {
        const vast_model *read = model_of(pack, i, VAST_AXES_Y_UP);
        assert_memory_equal(read->billboard->colours.pixels, views, sizeof views);
        assert_memory_equal(read->billboard->normals.pixels, view_normals, sizeof view_normals);
        assert_memory_equal(&read->billboard->headings, &billboard.headings,
                            sizeof billboard - offsetof(vast_model_billboard, headings));
        assert_int_equal(read->billboard->colours.pixels == read->textures[1].pixels, i);
    }
    vast_pack_close(pack);
}

TEST(a_billboard_that_could_not_be_drawn_is_refused) {
    vast_model_billboard wrong[] = {billboard, billboard, billboard, billboard, billboard};
    wrong[0].headings = 0;
    wrong[1].elevations = 3;
    wrong[2].normals.height = 1;
    wrong[3].radius_m = 0;
    wrong[4].crown_m2 = NAN;
    vast_model model = card;
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT(wrong); i++) {
        model.billboard = &wrong[i];
        assert_int_equal(write_models(&model, 1), VAST_ERR_ARGUMENT);
    }
}

TEST(the_errors_of_lods_are_kept_grow_with_a_shared_model_and_must_be_lengths) {
    vast_model models[2] = {card, sharing(1, 8, "tall", 3 * card.height_m)};
    vast_pack *pack = pack_of(models, COUNT(models));
    assert_memory_equal(model_of(pack, 0, VAST_AXES_Z_UP)->lod_error_m, card.lod_error_m, sizeof card.lod_error_m);
    assert_memory_equal(model_of(pack, 1, VAST_AXES_Y_UP)->lod_error_m, ((float[VAST_MAX_LODS]){0, 0.75f, 3}),
                        sizeof card.lod_error_m);
    vast_pack_close(pack);
    for (size_t i = 0; i < 3; i++) {
        models[0].lod_error_m[VAST_MAX_LODS - 1] = (float[]){-1, NAN, INFINITY}[i];
        assert_int_equal(write_models(models, 1), VAST_ERR_ARGUMENT);
    }
}

TEST(a_material_out_of_range_is_refused) {
    const vast_model_material wrong[][2] = {
        {{.wrap_u = 3}}, {{0}, {.wrap_v = 3}}, {{.normal_map = 3}}, {{.colour_variation = NAN}}};
    vast_model model = card;
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT(wrong); i++) {
        model.materials = wrong[i];
        assert_int_equal(write_models(&model, 1), VAST_ERR_ARGUMENT);
    }
    model.materials = (vast_model_material[2]){{0}, {.reserved[1] = 1}};
    assert_int_equal(write_models(&model, 1), VAST_ERR_VERSION);
}

// The card's second vertex lies along u from its first, and its third lies up the picture.
static vast_vec3 mapped_normal(const vast_model *model) {
    const uint8_t *texel = model->textures[model->materials->normal_map - 1].pixels;
    const vast_model_vertex *v = model->vertices;
    float along = (texel[0] / 127.5f - 1) / 2, up = (texel[1] / 127.5f - 1) / 4, out = texel[2] / 127.5f - 1;
    assert_true(v[1].u > v[0].u && v[2].v < v[0].v);
    return (vast_vec3){along * (v[1].pos.x - v[0].pos.x) + up * (v[2].pos.x - v[0].pos.x) + out * v->normal.x,
                       along * (v[1].pos.y - v[0].pos.y) + up * (v[2].pos.y - v[0].pos.y) + out * v->normal.y,
                       along * (v[1].pos.z - v[0].pos.z) + up * (v[2].pos.z - v[0].pos.z) + out * v->normal.z};
}

TEST(a_normal_map_gives_the_same_direction_in_all_axes) {
    vast_pack *pack = pack_of(&card, 1);
    const vast_vec3 right = mapped_normal(&card);
    for (uint32_t axes = 0; axes <= VAST_AXES_Z_UP_LEFT; axes++) {
        vast_vec3 normal = mapped_normal(model_of(pack, 0, axes));
        assert_ok(vast_axes_vectors(axes, VAST_AXES_Y_UP, &normal.x, 1, 0));
        assert_true(normal.x == right.x && normal.y == right.y && normal.z == right.z);
    }
    vast_pack_close(pack);
}

TEST(a_shared_model_has_its_own_key_name_and_height_in_any_order_and_axes) {
    const vast_model models[] = {card, sharing(1, 8, "twin", 4), sharing(1, 9, "giant", 10), sharing(1, 5, "too", 4)};
    vast_pack *pack = pack_of(models, COUNT(models));
    const size_t order[] = {1, 3, 2, 2, 0, 1, 3, 3};
    for (size_t i = 0; i < COUNT(order); i++) {
        const vast_model *given = &models[order[i]];
        bool mirrored = i % 4 == 3;
        const vast_model *read = model_of(pack, order[i], mirrored ? VAST_AXES_Y_UP_LEFT : VAST_AXES_Y_UP);
        assert_true(read->key == given->key && read->shared_from == given->shared_from);
        assert_string_equal(read->name, given->name);
        assert_true(read->height_m == given->height_m && read->vertices[2].pos.y == given->height_m);
        assert_true(read->vertices[2].pos.z == (mirrored ? -1 : 1) * given->height_m / 4);
        assert_true(read->billboard->centre.z == read->vertices[2].pos.z);
        assert_true(read->billboard->half_height_m == given->height_m / 2);
        assert_true(read->billboard->crown_m2 == 3 * given->height_m * given->height_m / 16);
        assert_int_equal(read->indices[1], mirrored ? 2 : 1);
        assert_memory_equal(read->materials, materials, sizeof materials);
        assert_memory_equal(read->textures[1].pixels, tilted, sizeof tilted);
    }
    vast_pack_close(pack);
}

TEST(a_model_that_shares_itself_a_sharer_or_nothing_is_damage) {
    const vast_model models[] = {card, sharing(2, 1, "itself", 4), sharing(2, 2, "a sharer", 4),
                                 sharing(99, 3, "nothing", 4), sharing(1, 4, "flat", 0)};
    vast_pack *pack = pack_of(models, COUNT(models));
    const vast_model *read;
    for (size_t i = 1; i < COUNT(models); i++)
        assert_int_equal(vast_pack_model(pack, i, VAST_AXES_Y_UP, &read, NULL), VAST_ERR_CORRUPT);
    vast_pack_close(pack);
}

static vast_result read_twin(const vast_host *host) {
    vast_pack *pack = NULL;
    const vast_model *read;
    vast_result result = vast_pack_open(host, "a.vast", &pack, NULL);
    if (result == VAST_OK)
        result = vast_pack_model(pack, 1, VAST_AXES_Y_UP, &read, NULL);
    vast_pack_close(pack);
    return result;
}

TEST(reading_a_shared_model_with_a_full_allocator_leaks_nothing) {
    enter_scratch_folder();
    assert_ok(write_models((vast_model[]){card, sharing(1, 8, "twin", 4)}, 2));
    sweep_allocations(read_twin);
}

RUN_TESTS(CASE(materials_are_kept_and_a_caller_from_before_them_gets_plain_ones),
          CASE(the_errors_of_lods_are_kept_grow_with_a_shared_model_and_must_be_lengths),
          CASE(a_material_out_of_range_is_refused), CASE(a_billboards_colours_are_its_own_or_those_of_its_lod),
          CASE(a_billboard_that_could_not_be_drawn_is_refused), CASE(a_normal_map_gives_the_same_direction_in_all_axes),
          CASE(a_shared_model_has_its_own_key_name_and_height_in_any_order_and_axes),
          CASE(a_model_that_shares_itself_a_sharer_or_nothing_is_damage),
          CASE(reading_a_shared_model_with_a_full_allocator_leaks_nothing))
