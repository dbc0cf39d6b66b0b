#include "render/mesh_renderer.h"

#include <stdio.h>
#include <string.h>

// The shadow map reaches this many of its radii towards the sun, and away.
#define SHADOW_DEPTH_RADII 8

enum { UNIT_SHADOW_MAP = 7 };

// The twin of the block in shaders/mesh_renderer.glsl.
typedef struct lighting_block {
    mat4s shadow_from_offset;
    vec4s sun, sun_colour, up, sky_colour, ground_colour;
} lighting_block;

bool mesh_renderer_program(const mesh_renderer *r, const char *shader, const char *defines, GLuint *out,
                           vast_error *error) {
    char all[128];
    snprintf(all, sizeof all, "%s\n%s", r->quality == QUALITY_LOW ? "#define COARSE" : "", defines);
    return program_create(shader, all, out, error);
}

bool mesh_renderer_create(mesh_renderer *r, quality level, const char *shader, vast_error *error) {
    *r = (mesh_renderer){.quality = level,
                         .shadow_side = level == QUALITY_LOW      ? 1024
                                        : level == QUALITY_MEDIUM ? 2048
                                                                  : 4096};
    glCreateVertexArrays(1, &r->layout);
    glCreateBuffers(1, &r->instance_buffer);
    glVertexArrayVertexBuffer(r->layout, 1, r->instance_buffer, 0, sizeof(mesh_instance));
    glVertexArrayBindingDivisor(r->layout, 1, 1);
    for (GLuint i = 0; i < 4; i++)
        layout_floats(r->layout, 0, i, 3, i * sizeof(vec3));
    for (GLuint i = 0; i < 6; i++)
        layout_floats(r->layout, 1, 4 + i, 4, i * sizeof(vec4));
    return mesh_renderer_program(r, shader, "", &r->program, error) &&
           program_create(shader, "#define SHADOW", &r->shadow_program, error);
}

void mesh_renderer_destroy(mesh_renderer *r) {
    for (size_t i = 0; i < r->meshes.count; i++)
        free(r->meshes.items[i].instances.items);
    free(r->meshes.items);
    free(r->instances.items);
}

size_t mesh_renderer_upload(mesh_renderer *r, shape *built, bool casts_shadow) {
    instanced_mesh mesh = {.index_count = (GLsizei)built->indices.count, .casts_shadow = casts_shadow};
    glCreateBuffers(1, &mesh.vertices);
    glCreateBuffers(1, &mesh.indices);
    glNamedBufferData(mesh.vertices, (GLsizeiptr)(built->vertices.count * sizeof(shape_vertex)), built->vertices.items,
                      GL_STATIC_DRAW);
    glNamedBufferData(mesh.indices, (GLsizeiptr)(built->indices.count * sizeof(uint32_t)), built->indices.items,
                      GL_STATIC_DRAW);
    shape_destroy(built);
    *built = shape_start();
    PUSH(r->meshes, mesh);
    return r->meshes.count - 1;
}

mesh_instance *mesh_renderer_add(mesh_renderer *r, size_t mesh, mat4s matrix) {
    instanced_mesh *own = &r->meshes.items[mesh];
    PUSH(own->instances, (mesh_instance){.tint = {1, 1, 1, 1}});
    mesh_instance *added = &own->instances.items[own->instances.count - 1];
    memcpy(added->matrix, matrix.raw, sizeof added->matrix);
    return added;
}

void mesh_renderer_add_with(mesh_renderer *r, size_t mesh, mat4s matrix, vec4s extra) {
    memcpy(mesh_renderer_add(r, mesh, matrix)->extra, extra.raw, sizeof extra.raw);
}

float mesh_renderer_shadow_grid(const mesh_renderer *r, const mesh_light *light, vec3s *right, vec3s *up) {
    *right = glms_vec3_crossn(fabsf(light->sun.y) < 0.99f ? VEC3(0, 1, 0) : VEC3(1, 0, 0), light->sun);
    *up = glms_vec3_cross(light->sun, *right);
    return 2 * light->shadow_radius / (float)r->shadow_side;
}

static mat4s shadow_matrix(const mesh_renderer *r, const lens *l, const mesh_light *light) {
    vec3s axes[3] = {[2] = glms_vec3_divs(light->sun, 2 * SHADOW_DEPTH_RADII)},
          eye = glms_vec3_sub(l->pos, light->shadow_centre);
    mesh_renderer_shadow_grid(r, light, &axes[0], &axes[1]);
    mat4s rows = GLMS_MAT4_IDENTITY_INIT;
    for (int i = 0; i < 3; i++)
        rows.col[i] = glms_vec4_divs(glms_vec4(axes[i], glms_vec3_dot(axes[i], eye)), light->shadow_radius);
    rows.col[2].w += 0.5f;
    return glms_mat4_transpose(rows);
}

static void use_light(const mesh_renderer *r, const lens *l, const mesh_light *light) {
    lighting_block block = {.sun = glms_vec4(light->sun, 2 * light->shadow_radius / (float)r->shadow_side),
                            .sun_colour = glms_vec4(light->sun_colour, 0),
                            .up = glms_vec4(light->up, 0),
                            .sky_colour = glms_vec4(light->sky_colour, 0),
                            .ground_colour = glms_vec4(light->ground_colour, 0)};
    if (light->shadow_radius > 0)
        block.shadow_from_offset = shadow_matrix(r, l, light);
    uniforms_set(BLOCK_LIGHTING, &block, sizeof block);
}

// All in one buffer, in the order of their meshes.
static void upload_instances(mesh_renderer *r) {
    r->instances.count = 0;
    for (const instanced_mesh *mesh = r->meshes.items; mesh < r->meshes.items + r->meshes.count; mesh++)
        for (size_t i = 0; i < mesh->instances.count; i++)
            PUSH(r->instances, mesh->instances.items[i]);
    glNamedBufferData(r->instance_buffer, (GLsizeiptr)(r->instances.count * sizeof(mesh_instance)), r->instances.items,
                      GL_STREAM_DRAW);
}

static void draw_meshes(const mesh_renderer *r, bool shadow, draw_stats *stats) {
    glBindVertexArray(r->layout);
    for (size_t i = 0, first = 0; i < r->meshes.count; first += r->meshes.items[i++].instances.count) {
        const instanced_mesh *mesh = &r->meshes.items[i];
        if (!mesh->instances.count || !mesh->index_count || (shadow ? !mesh->casts_shadow : mesh->unseen))
            continue;
        glUseProgram(shadow ? r->shadow_program : mesh->program ? mesh->program : r->program);
        glVertexArrayVertexBuffer(r->layout, 0, mesh->vertices, 0, sizeof(shape_vertex));
        glVertexArrayElementBuffer(r->layout, mesh->indices);
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL,
                                            (GLsizei)mesh->instances.count, (GLuint)first);
        stats->triangles += (uint64_t)mesh->index_count / 3 * mesh->instances.count;
        stats->draw_calls++;
    }
}

static void cast_shadows(mesh_renderer *r, draw_stats *stats) {
    if (!r->shadow_map) {
        r->shadow_map = texture_create(GL_DEPTH_COMPONENT32F, r->shadow_side, r->shadow_side, 1);
        glTextureParameteri(r->shadow_map, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTextureParameteri(r->shadow_map, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
        r->shadow_framebuffer = framebuffer_create(0, 0, r->shadow_map);
    }
    GLint target, viewport[4];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glGetIntegerv(GL_VIEWPORT, viewport);
    glBindFramebuffer(GL_FRAMEBUFFER, r->shadow_framebuffer);
    glViewport(0, 0, r->shadow_side, r->shadow_side);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_meshes(r, true, stats);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)target);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
}

void mesh_renderer_draw(mesh_renderer *r, const lens *l, const mesh_light *light, draw_stats *stats) {
    lens_use(l);
    use_light(r, l, light);
    upload_instances(r);
    if (light->shadow_radius > 0)
        cast_shadows(r, stats);
    glBindTextureUnit(UNIT_SHADOW_MAP, r->shadow_map);
    glEnable(GL_CULL_FACE);
    draw_meshes(r, false, stats);
    glDisable(GL_CULL_FACE);
    for (size_t i = 0; i < r->meshes.count; i++)
        r->meshes.items[i].instances.count = 0;
}
