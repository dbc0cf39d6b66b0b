#include "support/valleys.h"
#include "base/number.h"
#include "base/vector.h"
#include "gpu/gl.h"

#include <stdio.h>

// The tile spans a degree each way, from 45° N 72° W. The land's samples are a little closer than its own.
enum { HGT_SIDE = 1201, HGT_BYTES = 2 * HGT_SIDE * HGT_SIDE, SPACING_M = 64, TREE_M = 18 };
#define DEGREE_EAST_M 79700.0
#define DEGREE_SOUTH_M 111120.0
#define NEAR_M 0.5f

// Degrees north and west: Crawford Notch, Pinkham Notch, Franconia Notch and the Great Gulf.
static const double PLACES[VALLEYS][2] = {
    {44.1820, 71.3990}, {44.2570, 71.2530}, {44.1420, 71.6820}, {44.3080, 71.2700}};

static double sample_at(const valleys *v, int column, int row) {
    const uint8_t *bytes = v->samples + 2 * (row * HGT_SIDE + column);
    return (int16_t)(bytes[0] << 8 | bytes[1]);
}

static double height_at(const valleys *v, double x_m, double z_m) {
    double x = clamp(x_m / DEGREE_EAST_M, 0, 0.9999) * (HGT_SIDE - 1),
           z = clamp(z_m / DEGREE_SOUTH_M, 0, 0.9999) * (HGT_SIDE - 1);
    int i = (int)x, j = (int)z;
    return mix(mix(sample_at(v, i, j), sample_at(v, i + 1, j), x - i),
               mix(sample_at(v, i, j + 1), sample_at(v, i + 1, j + 1), x - i), z - j);
}

static vast_result read_tile(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)error;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++)
            *heights++ = (float)height_at(user, (double)(key->x * VAST_TILE_QUADS + i) * SPACING_M,
                                          (double)(key->z * VAST_TILE_QUADS + j) * SPACING_M);
    return VAST_OK;
}

static bool read_samples(valleys *v, const char *name, vast_error *error) {
    FILE *file = fopen(name, "rb");
    v->samples = allocate(HGT_BYTES, 1);
    bool whole = file && fread(v->samples, HGT_BYTES, 1, file) == 1;
    if (file)
        fclose(file);
    return whole || fail(error, "%s is missing or cut off", name);
}

bool valleys_open(valleys *v, const char *hgt_file, vast_error *error) {
    *v = (valleys){0};
    vast_species tree = {
        .struct_size = sizeof tree, .centre.y = TREE_M / 2.f, .radius_m = TREE_M / 2.f, .lod_m = {VALLEY_FAR_M}};
    vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 1, .per_hectare = 400};
    // With one level, what is drawn is the full terrain.
    vast_layout layout = {.struct_size = sizeof layout, .spacing_m = SPACING_M, .levels = 1};
    vast_land_desc desc = {.struct_size = sizeof desc,
                           .layout = &layout,
                           .species = &tree,
                           .species_count = 1,
                           .rules = &rule,
                           .rule_count = 1,
                           .plant_radius_m = VALLEY_FAR_M,
                           .horizon_m = 1.2 * VALLEY_FAR_M};
    vast_land_source source = {.struct_size = sizeof source, .user = v, .heights = read_tile};
    TRY(read_samples(v, hgt_file, error) && settler_create(&v->settler, &desc, &source, error));
    hdr_target_create(&v->hdr, QUALITY_LOW);
    v->hdr.output = &v->target;
    mesh_renderer_create(&v->renderer, QUALITY_LOW, "render/shaders/mesh_renderer.glsl");
    shape cone = shape_start();
    shape_point(&cone, VEC3(0, TREE_M, 0), VEC3(0, 1, 0));
    for (uint32_t i = 0; i < 4; i++) {
        vec3s out = VEC3(sinf(GLM_PI_2f * (float)i), 0, cosf(GLM_PI_2f * (float)i));
        shape_point(&cone, VEC3(3 * out.x, 3, 3 * out.z), out);
        shape_triangle(&cone, 0, 1 + i, 1 + (i + 1) % 4);
    }
    v->tree_mesh = mesh_renderer_upload(&v->renderer, &cone, false);
    return true;
}

void valleys_close(valleys *v) {
    mesh_renderer_destroy(&v->renderer);
    hdr_target_destroy(&v->hdr);
    render_target_destroy(&v->target);
    settler_destroy(&v->settler);
    free(v->samples);
}

static void build_ground(valleys *v) {
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    static uint16_t indices[VAST_TILE_INDICES];
    size_t index_count = vast_tile_indices(0, indices);
    vast_tile_draws tiles;
    vast_camera all_round = {.struct_size = sizeof all_round, .origin = &v->origin};
    must(vast_terrain_eye_select(v->settler.terrain_eye, &all_round, &tiles, NULL));
    shape ground = shape_start();
    for (const vast_tile_draw *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        uint32_t first = (uint32_t)ground.vertices.count;
        vec3s corner = dvec_narrow(vast_origin_to_view(&v->origin, &tile->corner));
        vast_tile_vertices(tile->user, SPACING_M, vertices);
        for (const vast_tile_vertex *p = vertices; p < vertices + VAST_TILE_VERTICES; p++)
            shape_point(&ground, glms_vec3_add(corner, VEC3(p->pos.x, p->pos.y, p->pos.z)),
                        VEC3(p->normal.x, p->normal.y, p->normal.z));
        for (size_t i = 0; i < index_count; i += 3)
            shape_triangle(&ground, first + indices[i], first + indices[i + 1], first + indices[i + 2]);
    }
    v->ground_mesh = mesh_renderer_upload(&v->renderer, &ground, false);
}

void valleys_enter(valleys *v, size_t valley) {
    vast_observer observer = {.struct_size = sizeof observer};
    vast_dvec3 place = {(72 - PLACES[valley][1]) * DEGREE_EAST_M, 0, (45 - PLACES[valley][0]) * DEGREE_SOUTH_M};
    vast_ground ground;
    must(vast_pos_add(&observer.pos, &place, &observer.pos));
    must(vast_loader_ground(v->settler.loaders[0], &observer.pos, &ground, NULL));
    must(vast_pos_add(&observer.pos, &(vast_dvec3){0, ground.height_m + 2, 0}, &observer.pos));
    settler_follow(&v->settler, &observer, 60);
    v->origin = (vast_origin){.pos = observer.pos, .units_per_m = 1};
    build_ground(v);
}

void valleys_face(valleys *v, size_t heading) {
    versors turn = glms_quatv(2 * GLM_PIf * (float)heading / VALLEY_HEADINGS, GLMS_YUP);
    v->lens = (lens){.rotation = turn, .fov = glm_rad(60), .near_units = NEAR_M, .aspect = 16.f / 9};
    v->view_projection = glms_mat4_mul(glms_perspective(v->lens.fov, v->lens.aspect, NEAR_M, VALLEY_FAR_M),
                                       glms_quat_mat4(glms_quat_conjugate(turn)));
    v->camera = (vast_camera){
        .struct_size = sizeof v->camera,
        .origin = &v->origin,
        .planes = v->planes,
        .plane_count = vast_planes_from_matrix(v->view_projection.raw[0], VAST_DEPTH_MINUS_ONE_TO_ONE, v->planes)};
}

double valleys_draw(valleys *v, const vast_visible *visible, int width, int height) {
    render_target_resize(&v->target, width, height);
    hdr_target_begin(&v->hdr, HDR_MESHES);
    gpu_finish();
    double start_s = wall_seconds();
    mesh_renderer_add(&v->renderer, v->ground_mesh, glms_mat4_identity());
    ARRAY(float) matrices = {0};
    for (size_t range = 0; range < visible->range_count; range++) {
        RESERVE(matrices, 16 * (size_t)visible->ranges[range].count);
        vast_visible_matrices(visible, range, &v->origin, matrices.items);
        for (size_t i = 0; i < visible->ranges[range].count; i++)
            memcpy(mesh_renderer_add(&v->renderer, v->tree_mesh, glms_mat4_identity())->matrix, matrices.items + 16 * i,
                   sizeof(mat4s));
    }
    free(matrices.items);
    lens l = hdr_target_lens(&v->hdr, v->lens.pos, v->lens.rotation, v->lens.fov, NEAR_M);
    lens_use(&l);
    mesh_renderer_draw(&v->renderer, &l, &(mesh_light){.sun.y = 1, .sun_colour = VEC3(1, 1, 1), .up.y = 1},
                       &(draw_stats){0});
    gpu_finish();
    return wall_seconds() - start_s;
}

float *valleys_depths(const valleys *v) {
    size_t count = (size_t)v->hdr.width * (size_t)v->hdr.height;
    float *depths = allocate(count, sizeof *depths);
    glGetTextureImage(v->hdr.depth->name, 0, GL_DEPTH_COMPONENT, GL_FLOAT, (GLsizei)(count * sizeof *depths), depths);
    for (size_t i = 0; i < count; i++)
        depths[i] = NEAR_M / depths[i];
    return depths;
}
