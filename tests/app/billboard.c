// The pictures that the bake paints of a model, and the two ways to draw them.
#include "model/billboard.h"
#include "app/support/figures.h"
#include "app/support/gpu.h"

static const vec3s centre = {{30, 4, -5}}, radii = {{2, 4, 1}};

// Red, green and blue are 200 to the east, above and to the south of its centre, and 40 elsewhere.
static model painted_ball(void) {
    model m = {0};
    model_begin_part(&m, 0, 0);
    figure_add_ball(&m, centre, radii);
    for (vast_model_vertex *v = m.vertices.items; v < m.vertices.items + m.vertices.count; v++)
        for (int axis = 0; axis < 3; axis++)
            v->colour[axis] = vec3_from(v->pos).raw[axis] > centre.raw[axis] ? 200 : 40;
    return m;
}

static const uint8_t *texel_of(const vast_model_texture *picture, double u, double v) {
    assert_true(u >= 0 && u < 1 && v >= 0 && v < 1);
    return picture->pixels + 4 * ((size_t)(v * picture->height) * picture->width + (size_t)(u * picture->width));
}

TEST(the_last_lod_is_three_cards_with_the_models_outline_and_colours) {
    enum { STEPS = 40 };
    model m = painted_ball();
    model_add_billboard(&m);
    vast_model view = model_view(&m, 0, "");
    assert_true(view.billboard_lod == 1 && model_triangles(&view, 1) == 12);
    assert_near(model_species(&view).radius_m, 4, 1e-5);
    for (const vast_model_vertex *card = view.vertices + view.vertex_count - 12;
         card < view.vertices + view.vertex_count; card += 4)
        for (int i = 0; i < STEPS * STEPS; i++) {
            int column = i % STEPS, row = i / STEPS;
            float across = (column + 0.5f) / STEPS, down = (row + 0.5f) / STEPS;
            vec3s pos = glms_vec3_lerp(glms_vec3_lerp(vec3_from(card[0].pos), vec3_from(card[1].pos), across),
                                       glms_vec3_lerp(vec3_from(card[2].pos), vec3_from(card[3].pos), across), down),
                  in_ball = glms_vec3_div(glms_vec3_sub(pos, centre), radii);
            const uint8_t *texel =
                texel_of(view.textures, glm_lerp(card[0].u, card[1].u, across), glm_lerp(card[0].v, card[2].v, down));
            float out = glms_vec3_norm(in_ball);
            if (fabsf(out - 1) > 0.06f)
                assert_int_equal(texel[3] > 127, out < 1);
            for (int axis = 0; axis < 3 && out < 0.9f; axis++)
                if (fabsf(in_ball.raw[axis]) > 0.45f)
                    assert_near(texel[axis], in_ball.raw[axis] > 0 ? 200 : 40, 1);
        }
    assert_near(view.billboard->crown_m2, M_PI * radii.x * radii.z, 0.3);
    assert_near(view.billboard->crown_colour[0], 110, 15);
    model_destroy(&m);
}

// A round ball's normal is the way from its centre, so each texel says where on the ball it is.
TEST(the_shader_include_shows_each_point_where_it_is_from_every_view) {
    enum { VIEWS = 24, SAMPLES = 20 * VIEWS };
    static struct { vec4s towards, corner; } in[SAMPLES];
    static struct { vec4s offset, right, uv; } out[SAMPLES];
    model m = painted_ball();
    for (vast_model_vertex *v = m.vertices.items; v < m.vertices.items + m.vertices.count; v++)
        v->pos = v->normal = vec3_to(glms_vec3_div(glms_vec3_sub(vec3_from(v->pos), centre), radii));
    vast_model view = model_view(&m, 0, "");
    m.billboard = billboard_paint(&view, false);
    assert_true(m.billboard.headings == 4 && m.billboard.elevations == 6);
    for (int i = 0; i < SAMPLES; i++) {
        int row = i % VIEWS / 4;
        float heading = i % 4 * GLM_PI_2f - 0.01f, elevation = row * GLM_PIf / 10 - 0.01f;
        in[i].towards = (vec4s){{sinf(heading) * cosf(elevation), sinf(elevation), cosf(heading) * cosf(elevation)}};
        in[i].corner = (vec4s){{random_between(0.25, 0.75), random_between(0.25, 0.75)}};
    }
    run_on_gpu(
        "billboard.glsl",
        "layout(local_size_x = 1) in;\n"
        "layout(std430, binding = 0) buffer In { vec3 given[][2]; };\n"
        "layout(std430, binding = 1) buffer Out { vec3 results[][3]; };\n"
        "void main() {\n"
        "    vec3 towards = given[gl_WorkGroupID.x][0];\n"
        "    vec2 corner = given[gl_WorkGroupID.x][1].xy, uv = vast_billboard_uv(towards, vec2(4, 6), corner);\n"
        "    results[gl_WorkGroupID.x] =\n"
        "        vec3[](vast_billboard_corner(towards, vec2(1), corner), vast_billboard_right(towards), vec3(uv, 0));\n"
        "}\n",
        SAMPLES, in, sizeof in, out, sizeof out);
    for (int i = 0; i < SAMPLES; i++) {
        vec3s towards = glms_vec3(in[i].towards), offset = glms_vec3(out[i].offset), right = glms_vec3(out[i].right),
              point = glms_vec3_muladds(towards, sqrtf(1 - glms_vec3_norm2(offset)), offset);
        const vec3s axes[3] = {right, glms_vec3_cross(towards, right), towards};
        const uint8_t *colour = texel_of(&m.billboard.colours, out[i].uv.x, out[i].uv.y),
                      *normal = texel_of(&m.billboard.normals, out[i].uv.x, out[i].uv.y);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(normal[axis] / 127.5 - 1, glms_vec3_dot(point, axes[axis]), 0.07);
            if (fabsf(point.raw[axis]) > 0.45f)
                assert_near(colour[axis], point.raw[axis] > 0 ? 200 : 40, 1);
        }
    }
    model_destroy(&m);
}

// Copies out the colour and the normal in the middle of a card that faces south, and whose UVs are moved by `shift`.
static void paint_card(vast_model_material material, vec2s shift, uint8_t alpha, uint8_t *colour, uint8_t *normal) {
    static const uint8_t quarters[] = {1, 0, 0, 255, 2, 0, 0, 255, 3, 0, 0, 255, 4, 0, 0, 140};
    model m = {0};
    model_begin_part_with(&m, 0, figure_add_texture(&m, 2, 2, quarters), material);
    figure_add_texture(&m, 1, 1, (uint8_t[]){204, 76, 215, 255});
    for (int copy = 0; copy < 7; copy++)
        figure_add_card(&m, (vec3s){{-1, 2, 0}}, (vec3s){{2, 0, 0}}, (vec3s){{0, -2, 0}});
    figure_paint(&m, 0, (uint8_t[]){255, 255, 255, alpha});
    for (vast_model_vertex *v = m.vertices.items; v < m.vertices.items + m.vertices.count; v++)
        v->u += shift.x, v->v += shift.y;
    model_add_billboard(&m);
    memcpy(colour, texel_of(&m.billboard.colours, 0.5 / 4, 0.5 / 6), 4);
    memcpy(normal, texel_of(&m.billboard.normals, 0.5 / 4, 0.5 / 6), 4);
    model_destroy(&m);
}

TEST(the_painter_honours_wrap_modes_alpha_and_normal_maps) {
    // At 1.25, 1.75 and −0.25, each mode gives its own three texels.
    const float shifts[3] = {0.75f, 1.25f, -0.75f};
    const int texels[3][3] = {
        [VAST_WRAP_REPEAT] = {0, 1, 1}, [VAST_WRAP_CLAMP] = {1, 1, 0}, [VAST_WRAP_MIRROR] = {1, 0, 0}};
    uint8_t colour[4], normal[4];
    for (uint32_t i = 0; i < 9; i++) {
        vast_model_material material = {.wrap_u = i / 3, .wrap_v = (i / 3 + 1) % 3};
        paint_card(material, (vec2s){{shifts[i % 3], shifts[i % 3]}}, 255, colour, normal);
        assert_int_equal(colour[0], 1 + texels[material.wrap_u][i % 3] + 2 * texels[material.wrap_v][i % 3]);
    }
    paint_card((vast_model_material){0}, (vec2s){{0.25f, 0.25f}}, 200, colour, normal);
    assert_int_equal(colour[3], 0);
    paint_card((vast_model_material){.normal_map = 2}, (vec2s){{-0.25f, -0.25f}}, 200, colour, normal);
    assert_int_equal(colour[3], 255);
    for (int i = 0; i < 3; i++)
        assert_near(normal[i], ((int[]){204, 76, 215})[i], 5);
}

TEST(a_model_that_ends_in_something_as_cheap_gets_a_crown_and_no_pictures) {
    model models[2] = {painted_ball(), painted_ball()};
    models[0].names_billboard = true;
    model_begin_part(&models[1], 1, 0);
    figure_add_card(&models[1], centre, (vec3s){{1, 0, 0}}, (vec3s){{0, -1, 0}});
    for (model *m = models; m < models + COUNT(models); m++) {
        model_add_billboard(m);
        assert_true(!m->billboard_lod && !m->textures.count && !m->billboard.colours.width);
        assert_near(m->billboard.crown_m2, M_PI * radii.x * radii.z, 0.3);
        model_destroy(m);
    }
}

RUN_TESTS(CASE(the_last_lod_is_three_cards_with_the_models_outline_and_colours),
          CASE(the_shader_include_shows_each_point_where_it_is_from_every_view),
          CASE(the_painter_honours_wrap_modes_alpha_and_normal_maps),
          CASE(a_model_that_ends_in_something_as_cheap_gets_a_crown_and_no_pictures))
