#include "render/land/looks.h"
#include "model/model.h"

// As in shaders/land/views.glsl.
enum { HEADINGS = 4, ELEVATIONS = 6, BILLBOARD_LEVELS = 6 };

void look_prepare_batch(const batch *meshes) {
    batch_attribute(meshes, 0, 3, GL_FLOAT, offsetof(vast_model_vertex, pos));
    batch_attribute(meshes, 1, 3, GL_FLOAT, offsetof(vast_model_vertex, normal));
    batch_attribute(meshes, 2, 2, GL_FLOAT, offsetof(vast_model_vertex, u));
    batch_attribute(meshes, 3, 4, GL_UNSIGNED_BYTE, offsetof(vast_model_vertex, colour));
}

void look_bind_mesh(const look *l, const batch *meshes) {
    glVertexArrayVertexBuffer(meshes->layout, 0, l->vertices, 0, sizeof(vast_model_vertex));
    glVertexArrayElementBuffer(meshes->layout, l->indices);
}

// Colours are multiplied by alpha, so that what is cut out does not darken the edges of smaller levels.
static GLuint upload_texture(const vast_model_texture *texture) {
    size_t size = (size_t)texture->width * texture->height * 4;
    uint8_t *pixels = allocate(size, 1);
    for (size_t i = 0; i < size; i++)
        pixels[i] = texture->pixels[i | 3] < 128 ? 0 : i % 4 == 3 ? 255 : texture->pixels[i];
    GLuint name = texture_create(GL_RGBA8, (int)texture->width, (int)texture->height,
                                 1 + ilogb(fmax(texture->width, texture->height)));
    glTextureSubImage2D(name, 0, 0, 0, (GLsizei)texture->width, (GLsizei)texture->height, GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels);
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glGenerateTextureMipmap(name);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    free(pixels);
    return name;
}

// A model in flat colours is painted to be shown unlit, and would glare in a sun that suits real leaves. This deepens
// its colours, holds them under a leaf's brightness, and takes the blue out of its greens as a leaf does.
static void tone_down(vast_model_vertex *vertex) {
    vec3s colour = {{vertex->colour[0] / 255.f, vertex->colour[1] / 255.f, vertex->colour[2] / 255.f}};
    colour = glms_vec3_mul(colour, glms_vec3_adds(glms_vec3_scale(colour, 0.6f), 0.4f));
    if (1.15f * colour.y > colour.z && fminf(colour.y, colour.z) > colour.x)
        colour = (vec3s){{glm_lerp(colour.x, colour.y, 0.3f), 0.78f * colour.y, glm_lerp(colour.x, colour.z, 0.15f)}};
    float brightness = glms_vec3_dot(colour, (vec3s){{0.2f, 0.5f, 0.3f}});
    for (int i = 0; i < 3; i++)
        vertex->colour[i] = (uint8_t)(255 * colour.raw[i] / hypotf(1, brightness / 0.36f));
}

// Models do not say. The faces of a solid look equally every way, and hold a volume that suits their area.
static bool is_closed(const vast_model *m, const vast_model_part *part) {
    vec3s facing = GLMS_VEC3_ZERO_INIT;
    float area = 0, volume = 0;
    for (uint32_t i = 0; i + 2 < part->index_count; i += 3) {
        const uint32_t *corners = &m->indices[part->first_index + i];
        vec3s a = vec3_from(m->vertices[corners[0]].pos), b = vec3_from(m->vertices[corners[1]].pos),
              c = vec3_from(m->vertices[corners[2]].pos),
              normal = glms_vec3_scale(glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a)), 0.5f);
        facing = glms_vec3_add(facing, normal);
        area += glms_vec3_norm(normal);
        volume += glms_vec3_dot(normal, a) / 3;
    }
    return glms_vec3_norm(facing) < 0.05f * area && volume > 0.02f * area * sqrtf(area);
}

// Where some of a model's textures are cut out, those are its leaves and the rest is wood.
static void upload_parts(look *l, const vast_model *m) {
    look_part *skins = allocate(m->texture_count + 1, sizeof *skins);
    bool has_leaves = false;
    skins[0].texture = upload_texture(&(vast_model_texture){1, 1, (const uint8_t[]){255, 255, 255, 255}});
    for (size_t i = 0; i < m->texture_count; i++) {
        skins[i + 1] =
            (look_part){.texture = upload_texture(&m->textures[i]), .leafy = texture_has_holes(&m->textures[i])};
        has_leaves |= skins[i + 1].leafy;
    }
    // The billboard needs a LOD of its own.
    l->lod_count = model_lod_count(m) < VAST_MAX_LODS ? model_lod_count(m) : VAST_MAX_LODS - 1;
    l->shadow_lod = l->lod_count - 1;
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++) {
        const look_part *skin = &skins[part->texture];
        PUSH(l->parts, (look_part){part->lod, part->first_index, part->index_count, skin->texture,
                                   .closed = !skin->leafy && is_closed(m, part), .leafy = skin->leafy || !has_leaves});
        if (part->lod == VAST_LOD_SHADOW)
            l->shadow_lod = VAST_LOD_SHADOW;
    }
    free(skins);
}

static void upload_mesh(look *l, const vast_model *m) {
    glCreateBuffers(1, &l->vertices);
    glCreateBuffers(1, &l->indices);
    vast_model_vertex *vertices = allocate(m->vertex_count, sizeof *vertices);
    for (size_t i = 0; i < m->vertex_count; i++) {
        vertices[i] = m->vertices[i];
        if (!m->texture_count)
            tone_down(&vertices[i]);
    }
    glNamedBufferData(l->vertices, (GLsizeiptr)(m->vertex_count * sizeof *vertices), vertices, GL_STATIC_DRAW);
    free(vertices);
    glNamedBufferData(l->indices, (GLsizeiptr)(m->index_count * sizeof *m->indices), m->indices, GL_STATIC_DRAW);
    l->shape = (vec4s){{1e-6f, INFINITY, -INFINITY, 0}};
    for (const vast_model_vertex *v = m->vertices; v < m->vertices + m->vertex_count; v++)
        l->shape = (vec4s){{fmaxf(l->shape.x, hypotf(v->pos.x, v->pos.z)), fminf(l->shape.y, v->pos.y),
                            fmaxf(l->shape.z, v->pos.y + 1e-6f), 0}};
}

static void paint_billboard(look *l, batch *meshes, GLuint portrait, int side) {
    for (int i = 0; i < 2; i++) {
        l->billboard[i] = texture_create(GL_RGBA8, side * HEADINGS, side * ELEVATIONS, BILLBOARD_LEVELS);
        glClearTexImage(l->billboard[i], 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    GLuint depth = texture_create(GL_DEPTH_COMPONENT32F, side * HEADINGS, side * ELEVATIONS, 1),
           framebuffer = framebuffer_create(l->billboard[0], l->billboard[1], depth);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, side * HEADINGS, side * ELEVATIONS);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(portrait);
    glUniform4fv(0, 1, l->shape.raw);
    look_bind_mesh(l, meshes);
    for (const look_part *part = l->parts.items; part < l->parts.items + l->parts.count; part++) {
        if (part->lod)
            continue;
        glBindTextureUnit(0, part->texture);
        batch_add(meshes, (batch_command){part->index_count, HEADINGS * ELEVATIONS, part->first_index, 0, 0},
                  &(batch_record){0});
        batch_flush(meshes, GL_UNSIGNED_INT, &(draw_stats){0});
    }
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &depth);
    for (int i = 0; i < 2; i++) {
        glGenerateTextureMipmap(l->billboard[i]);
        glTextureParameteri(l->billboard[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
}

static void measure_crown(look *l, int side) {
    size_t row = (size_t)(side >> (BILLBOARD_LEVELS - 1)) * (size_t)(side >> (BILLBOARD_LEVELS - 1)) * HEADINGS,
           count = row * ELEVATIONS;
    float *texels = allocate(count, sizeof(vec4)), from_above = 0;
    vec4s sum = {{0, 0, 0, 1e-6f}};
    glGetTextureImage(l->billboard[0], BILLBOARD_LEVELS - 1, GL_RGBA, GL_FLOAT, (GLsizei)(count * sizeof(vec4)),
                      texels);
    for (size_t i = 0; i < 4 * count; i++)
        sum.raw[i % 4] += texels[i];
    for (size_t i = count - row; i < count; i++)
        from_above += texels[4 * i + 3] / (float)row;
    l->colour = glms_vec3_divs(glms_vec3(sum), sum.w);
    l->crown_m2 = from_above * 4 * l->shape.x * l->shape.x;
    free(texels);
}

void look_create(look *l, const vast_model *m, batch *meshes, GLuint portrait, int side) {
    *l = (look){0};
    upload_mesh(l, m);
    upload_parts(l, m);
    paint_billboard(l, meshes, portrait, side);
    measure_crown(l, side);
}

void look_destroy(look *l) {
    free(l->parts.items);
}
