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

bool mesh_renderer_program(const mesh_renderer *s, const char *shader, const char *defines, GLuint *out,
                           vast_error *error) {
    char all[128];
    snprintf(all, sizeof all, "%s\n%s", s->quality == QUALITY_LOW ? "#define COARSE" : "", defines);
    return program_create(shader, all, out, error);
}

bool mesh_renderer_create(mesh_renderer *s, quality level, const char *shader, vast_error *error) {
    *s = (mesh_renderer){.quality = level,
                         .shadow_side = level == QUALITY_LOW      ? 1024
                                        : level == QUALITY_MEDIUM ? 2048
                                                                  : 4096};
    glCreateVertexArrays(1, &s->layout);
    glCreateBuffers(1, &s->instance_buffer);
    glVertexArrayVertexBuffer(s->layout, 1, s->instance_buffer, 0, sizeof(mesh_instance));
    glVertexArrayBindingDivisor(s->layout, 1, 1);
    for (GLuint i = 0; i < 4; i++)
        layout_floats(s->layout, 0, i, 3, i * sizeof(vec3));
    for (GLuint i = 0; i < 6; i++)
        layout_floats(s->layout, 1, 4 + i, 4, i * sizeof(vec4));
    return mesh_renderer_program(s, shader, "", &s->program, error) &&
           program_create(shader, "#define SHADOW", &s->shadow_program, error);
}

void mesh_renderer_destroy(mesh_renderer *s) {
    for (size_t i = 0; i < s->meshes.count; i++)
        free(s->meshes.items[i].instances.items);
    free(s->meshes.items);
    free(s->instances.items);
}

size_t mesh_renderer_upload(mesh_renderer *s, shape *built, bool casts_shadow) {
    instanced_mesh mesh = {.index_count = (GLsizei)built->indices.count, .casts_shadow = casts_shadow};
    glCreateBuffers(1, &mesh.vertices);
    glCreateBuffers(1, &mesh.indices);
    glNamedBufferData(mesh.vertices, (GLsizeiptr)(built->vertices.count * sizeof(shape_vertex)), built->vertices.items,
                      GL_STATIC_DRAW);
    glNamedBufferData(mesh.indices, (GLsizeiptr)(built->indices.count * sizeof(uint32_t)), built->indices.items,
                      GL_STATIC_DRAW);
    shape_destroy(built);
    *built = shape_start();
    PUSH(s->meshes, mesh);
    return s->meshes.count - 1;
}

mesh_instance *mesh_renderer_add(mesh_renderer *s, size_t mesh, mat4s matrix) {
    instanced_mesh *own = &s->meshes.items[mesh];
    PUSH(own->instances, (mesh_instance){.tint = {1, 1, 1, 1}});
    mesh_instance *added = &own->instances.items[own->instances.count - 1];
    memcpy(added->matrix, matrix.raw, sizeof added->matrix);
    return added;
}

void mesh_renderer_add_with(mesh_renderer *s, size_t mesh, mat4s matrix, vec4s extra) {
    memcpy(mesh_renderer_add(s, mesh, matrix)->extra, extra.raw, sizeof extra.raw);
}

float mesh_renderer_shadow_grid(const mesh_renderer *s, const mesh_light *light, vec3s *right, vec3s *up) {
    *right = glms_vec3_crossn(fabsf(light->sun.y) < 0.99f ? VEC3(0, 1, 0) : VEC3(1, 0, 0), light->sun);
    *up = glms_vec3_cross(light->sun, *right);
    return 2 * light->shadow_radius / (float)s->shadow_side;
}

static mat4s shadow_matrix(const mesh_renderer *s, const lens *l, const mesh_light *light) {
    vec3s axes[3] = {[2] = glms_vec3_divs(light->sun, 2 * SHADOW_DEPTH_RADII)},
          eye = glms_vec3_sub(l->pos, light->shadow_centre);
    mesh_renderer_shadow_grid(s, light, &axes[0], &axes[1]);
    mat4s rows = GLMS_MAT4_IDENTITY_INIT;
    for (int i = 0; i < 3; i++)
        rows.col[i] = glms_vec4_divs(glms_vec4(axes[i], glms_vec3_dot(axes[i], eye)), light->shadow_radius);
    rows.col[2].w += 0.5f;
    return glms_mat4_transpose(rows);
}

static void use_light(const mesh_renderer *s, const lens *l, const mesh_light *light) {
    lighting_block block = {.sun = glms_vec4(light->sun, 2 * light->shadow_radius / (float)s->shadow_side),
                            .sun_colour = glms_vec4(light->sun_colour, 0),
                            .up = glms_vec4(light->up, 0),
                            .sky_colour = glms_vec4(light->sky_colour, 0),
                            .ground_colour = glms_vec4(light->ground_colour, 0)};
    if (light->shadow_radius > 0)
        block.shadow_from_offset = shadow_matrix(s, l, light);
    uniforms_set(BLOCK_LIGHTING, &block, sizeof block);
}

// All in one buffer, in the order of their meshes.
static void upload_instances(mesh_renderer *s) {
    s->instances.count = 0;
    for (const instanced_mesh *mesh = s->meshes.items; mesh < s->meshes.items + s->meshes.count; mesh++)
        for (size_t i = 0; i < mesh->instances.count; i++)
            PUSH(s->instances, mesh->instances.items[i]);
    glNamedBufferData(s->instance_buffer, (GLsizeiptr)(s->instances.count * sizeof(mesh_instance)), s->instances.items,
                      GL_STREAM_DRAW);
}

static void draw_meshes(const mesh_renderer *s, bool shadow, draw_stats *stats) {
    glBindVertexArray(s->layout);
    for (size_t i = 0, first = 0; i < s->meshes.count; first += s->meshes.items[i++].instances.count) {
        const instanced_mesh *mesh = &s->meshes.items[i];
        if (!mesh->instances.count || !mesh->index_count || (shadow ? !mesh->casts_shadow : mesh->unseen))
            continue;
        glUseProgram(shadow ? s->shadow_program : mesh->program ? mesh->program : s->program);
        glVertexArrayVertexBuffer(s->layout, 0, mesh->vertices, 0, sizeof(shape_vertex));
        glVertexArrayElementBuffer(s->layout, mesh->indices);
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL,
                                            (GLsizei)mesh->instances.count, (GLuint)first);
        stats->triangles += (uint64_t)mesh->index_count / 3 * mesh->instances.count;
        stats->draw_calls++;
    }
}

static void cast_shadows(mesh_renderer *s, draw_stats *stats) {
    if (!s->shadow_map) {
        s->shadow_map = texture_create(GL_DEPTH_COMPONENT32F, s->shadow_side, s->shadow_side, 1);
        glTextureParameteri(s->shadow_map, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glTextureParameteri(s->shadow_map, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
        s->shadow_framebuffer = framebuffer_create(0, 0, s->shadow_map);
    }
    GLint target, viewport[4];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glGetIntegerv(GL_VIEWPORT, viewport);
    glBindFramebuffer(GL_FRAMEBUFFER, s->shadow_framebuffer);
    glViewport(0, 0, s->shadow_side, s->shadow_side);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_meshes(s, true, stats);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)target);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
}

void mesh_renderer_draw(mesh_renderer *s, const lens *l, const mesh_light *light, draw_stats *stats) {
    lens_use(l);
    use_light(s, l, light);
    upload_instances(s);
    if (light->shadow_radius > 0)
        cast_shadows(s, stats);
    glBindTextureUnit(UNIT_SHADOW_MAP, s->shadow_map);
    glEnable(GL_CULL_FACE);
    draw_meshes(s, false, stats);
    glDisable(GL_CULL_FACE);
    for (size_t i = 0; i < s->meshes.count; i++)
        s->meshes.items[i].instances.count = 0;
}
