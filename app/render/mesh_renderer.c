#include "render/mesh_renderer.h"
#include "base/vector.h"

#include <stdio.h>
#include <string.h>

// The shadow map reaches this many of its radii towards the sun, and away.
#define SHADOW_DEPTH_RADII 8

// The twin of the block in shaders/mesh_renderer.glsl.
typedef struct lighting_block {
    mat4s shadow_from_offset;
    vec4s sun, sun_colour, up, sky_colour, ground_colour;
} lighting_block;

// As in shaders/mesh_vertex.glsl.
static const gpu_layout vertex_layout = {sizeof(shape_vertex),
                                         0,
                                         {{0, 3, offsetof(shape_vertex, pos), GPU_FLOAT},
                                          {1, 3, offsetof(shape_vertex, normal), GPU_FLOAT},
                                          {2, 3, offsetof(shape_vertex, paint.colour), GPU_FLOAT},
                                          {3, 3, offsetof(shape_vertex, paint.glow), GPU_FLOAT}}};
static const gpu_layout instance_layout = {sizeof(mesh_instance),
                                           1,
                                           {{4, 4, offsetof(mesh_instance, matrix[0]), GPU_FLOAT},
                                            {5, 4, offsetof(mesh_instance, matrix[4]), GPU_FLOAT},
                                            {6, 4, offsetof(mesh_instance, matrix[8]), GPU_FLOAT},
                                            {7, 4, offsetof(mesh_instance, matrix[12]), GPU_FLOAT},
                                            {8, 4, offsetof(mesh_instance, tint), GPU_FLOAT},
                                            {9, 4, offsetof(mesh_instance, extra), GPU_FLOAT}}};

gpu_program *mesh_renderer_program(mesh_renderer *r, const char *shader, const char *defines) {
    char all[128];
    snprintf(all, sizeof all, "%s\n%s", r->quality == QUALITY_LOW ? "#define COARSE" : "", defines);
    gpu_program *program = gpu_program_create(shader, all);
    PUSH(r->programs, program);
    return program;
}

void mesh_renderer_create(mesh_renderer *r, quality level, const char *shader) {
    *r = (mesh_renderer){
        .quality = level, .shader = shader, .instance_buffer = gpu_buffer_create(GPU_VERTICES, NULL, 0)};
    r->program = mesh_renderer_program(r, shader, "");
}

void mesh_renderer_remove_meshes(mesh_renderer *r) {
    for (size_t i = 0; i < r->meshes.count; i++) {
        gpu_buffer_destroy(r->meshes.items[i].vertices);
        gpu_buffer_destroy(r->meshes.items[i].indices);
        free(r->meshes.items[i].instances.items);
    }
    r->meshes.count = 0;
}

void mesh_renderer_destroy(mesh_renderer *r) {
    mesh_renderer_remove_meshes(r);
    for (size_t i = 0; i < r->programs.count; i++)
        gpu_program_destroy(r->programs.items[i]);
    shadow_maps_destroy(&r->shadows);
    gpu_buffer_destroy(r->instance_buffer);
    free(r->programs.items);
    free(r->meshes.items);
    free(r->instances.items);
}

size_t mesh_renderer_copy(mesh_renderer *r, const shape *built, bool casts_shadow) {
    instanced_mesh mesh = {
        gpu_buffer_create(GPU_VERTICES, built->vertices.items, built->vertices.count * sizeof(shape_vertex)),
        gpu_buffer_create(GPU_INDICES_32, built->indices.items, built->indices.count * sizeof(uint32_t)),
        built->indices.count, .casts_shadow = casts_shadow};
    PUSH(r->meshes, mesh);
    return r->meshes.count - 1;
}

size_t mesh_renderer_upload(mesh_renderer *r, shape *built, bool casts_shadow) {
    size_t mesh = mesh_renderer_copy(r, built, casts_shadow);
    shape_destroy(built);
    *built = shape_start();
    return mesh;
}

mesh_instance *mesh_renderer_add(mesh_renderer *r, size_t mesh, mat4s matrix) {
    instanced_mesh *own = &r->meshes.items[mesh];
    PUSH(own->instances, (mesh_instance){.tint = {1, 1, 1, 1}});
    mesh_instance *added = &own->instances.items[own->instances.count - 1];
    memcpy(added->matrix, matrix.raw, sizeof added->matrix);
    r->is_uploaded = false;
    return added;
}

void mesh_renderer_add_with(mesh_renderer *r, size_t mesh, mat4s matrix, vec4s extra) {
    memcpy(mesh_renderer_add(r, mesh, matrix)->extra, extra.raw, sizeof extra.raw);
}

void mesh_renderer_forget_instances(mesh_renderer *r) {
    for (size_t i = 0; i < r->meshes.count; i++)
        r->meshes.items[i].instances.count = 0;
}

// All in one buffer, in the order of their meshes.
static void upload_instances(mesh_renderer *r) {
    r->instances.count = 0;
    for (size_t m = 0; m < r->meshes.count; m++)
        for (size_t i = 0; i < r->meshes.items[m].instances.count; i++)
            PUSH(r->instances, r->meshes.items[m].instances.items[i]);
    gpu_buffer_replace(r->instance_buffer, r->instances.items, r->instances.count * sizeof(mesh_instance));
    r->is_uploaded = true;
}

void mesh_renderer_draw_pass(mesh_renderer *r, bool shadow, draw_stats *stats) {
    if (!r->is_uploaded)
        upload_instances(r);
    if (shadow && !r->shadow_program)
        r->shadow_program = mesh_renderer_program(r, r->shader, "#define SHADOW\n#define EVEN_DEPTH");
    for (size_t i = 0, first = 0; i < r->meshes.count; first += r->meshes.items[i++].instances.count) {
        const instanced_mesh *mesh = &r->meshes.items[i];
        if (shadow ? !mesh->casts_shadow : mesh->unseen)
            continue;
        const gpu_draw draw = {shadow          ? r->shadow_program
                               : mesh->program ? mesh->program
                                               : r->program,
                               {.culls_backs = !shadow, .blend = mesh->blend, .channels = r->channels},
                               {&vertex_layout, mesh->vertices, 0},
                               {&instance_layout, r->instance_buffer, first},
                               .indices = mesh->indices};
        gpu_draw_triangles(&draw, mesh->index_count, mesh->instances.count, stats);
    }
}

static int shadow_side(const mesh_renderer *r) {
    return r->quality == QUALITY_LOW ? 1024 : r->quality == QUALITY_MEDIUM ? 2048 : 4096;
}

static shadow_box box_of(const mesh_light *light) {
    shadow_box box = shadow_box_facing(light->sun, light->shadow_radius, SHADOW_DEPTH_RADII * light->shadow_radius);
    box.centre = shadow_box_in_axes(&box, dvec_widen(light->shadow_centre));
    return box;
}

float mesh_renderer_shadow_grid(const mesh_renderer *r, const mesh_light *light, vec3s *right, vec3s *up) {
    shadow_box box = box_of(light);
    *right = dvec_narrow(box.axes[0]);
    *up = dvec_narrow(box.axes[1]);
    return 2 * light->shadow_radius / (float)shadow_side(r);
}

static void use_light(mesh_renderer *r, const lens *l, const mesh_light *light, draw_stats *stats) {
    lighting_block block = {.sun = glms_vec4(light->sun, 2 * light->shadow_radius / (float)shadow_side(r)),
                            .sun_colour = glms_vec4(light->sun_colour, 0),
                            .up = glms_vec4(light->up, 0),
                            .sky_colour = glms_vec4(light->sky_colour, 0),
                            .ground_colour = glms_vec4(light->ground_colour, 0)};
    bool has_shadows = light->shadow_radius > 0;
    // A shader needs a map even where it will not look at it.
    int side = has_shadows ? shadow_side(r) : 1;
    if (r->shadows.side < side) {
        shadow_maps_destroy(&r->shadows);
        shadow_maps_create(&r->shadows, side, 1);
    }
    if (has_shadows) {
        shadow_box box = box_of(light);
        block.shadow_from_offset = shadow_box_matrix(&box, dvec_widen(l->pos));
    }
    gpu_fill_block(BLOCK_MESH_LIGHT, &block, sizeof block);
    if (has_shadows) {
        const gpu_framebuffer *target = gpu_framebuffer_in_use();
        shadow_maps_begin(&r->shadows, 0, l, block.shadow_from_offset);
        mesh_renderer_draw_pass(r, true, stats);
        gpu_framebuffer_use(target);
    }
    shadow_maps_bind(&r->shadows);
}

void mesh_renderer_draw(mesh_renderer *r, const lens *l, const mesh_light *light, draw_stats *stats) {
    use_light(r, l, light, stats);
    lens_use(l);
    mesh_renderer_draw_pass(r, false, stats);
    mesh_renderer_forget_instances(r);
}
