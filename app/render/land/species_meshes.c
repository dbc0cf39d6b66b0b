#include "render/land/species_meshes.h"
#include "model/billboard.h"

// Any smaller, and a billboard's pictures would run into each other.
enum { BILLBOARD_LEVELS = 6, ALL_LEVELS = 16 };

void species_mesh_prepare_batch(const draw_batch *meshes) {
    draw_batch_attribute(meshes, 0, 3, GL_FLOAT, offsetof(vast_model_vertex, pos));
    draw_batch_attribute(meshes, 1, 3, GL_FLOAT, offsetof(vast_model_vertex, normal));
    draw_batch_attribute(meshes, 2, 2, GL_FLOAT, offsetof(vast_model_vertex, u));
    draw_batch_attribute(meshes, 3, 4, GL_UNSIGNED_BYTE, offsetof(vast_model_vertex, colour));
}

void species_mesh_bind(const species_mesh *mesh, const draw_batch *meshes) {
    glVertexArrayVertexBuffer(meshes->layout, 0, mesh->vertices, 0, sizeof(vast_model_vertex));
    glVertexArrayElementBuffer(meshes->layout, mesh->indices);
}

// Texels that `cutout` cuts out become zeros, so that they do not darken the edges of smaller levels.
static GLuint upload_texture(const vast_model_texture *texture, const vast_model_texture *cutout, int most_levels) {
    size_t size = (size_t)texture->width * texture->height * 4;
    uint8_t *pixels = allocate(size, 1);
    for (size_t i = 0; i < size; i++)
        pixels[i] = cutout && cutout->pixels[i | 3] < 128 ? 0 : i % 4 == 3 ? 255 : texture->pixels[i];
    GLuint name = texture_create(GL_RGBA8, (int)texture->width, (int)texture->height,
                                 (int)fmin(1 + ilogb(fmax(texture->width, texture->height)), most_levels));
    glTextureSubImage2D(name, 0, 0, 0, (GLsizei)texture->width, (GLsizei)texture->height, GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels);
    glGenerateTextureMipmap(name);
    free(pixels);
    return name;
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

typedef struct uploaded_texture {
    GLuint colours, normals;
    bool has_holes;
} uploaded_texture;

// Each texture goes to the GPU when a part first uses it.
static species_mesh_part upload_part(const vast_model *m, size_t index, uploaded_texture *uploaded) {
    const vast_model_texture white = {1, 1, (const uint8_t[]){255, 255, 255, 255}};
    const vast_model_part *part = &m->parts[index];
    uint32_t normal_map = m->materials[index].normal_map;
    const vast_model_texture *texture = part->texture ? &m->textures[part->texture - 1] : &white;
    uploaded_texture *skin = &uploaded[part->texture];
    if (!skin->colours) {
        skin->colours = upload_texture(texture, texture, ALL_LEVELS);
        skin->has_holes = texture_has_holes(texture);
    }
    if (normal_map && !uploaded[normal_map].normals)
        uploaded[normal_map].normals = upload_texture(&m->textures[normal_map - 1], NULL, ALL_LEVELS);
    return (species_mesh_part){.lod = part->lod,
                               .first_index = part->first_index,
                               .index_count = part->index_count,
                               .textures = {skin->colours, uploaded[normal_map].normals},
                               .material = m->materials[index],
                               .closed = !skin->has_holes && is_closed(m, part),
                               .leafiness = skin->has_holes};
}

// Where some of a model's textures are cut out, those are its leaves and the rest is wood. Where none is, it may be
// either, and is lit as something between.
static void upload_parts(species_mesh *mesh, const vast_model *m) {
    uploaded_texture *uploaded = allocate(m->texture_count + 1, sizeof *uploaded);
    bool has_leaves = false;
    for (size_t i = 0; i < m->part_count; i++) {
        species_mesh_part part = upload_part(m, i, uploaded);
        PUSH(mesh->parts, part);
        has_leaves |= part.leafiness > 0 && part.lod == 0;
        if (part.lod == VAST_LOD_SHADOW)
            mesh->shadow_lod = VAST_LOD_SHADOW;
        mesh->colour_variation = fmaxf(mesh->colour_variation, part.material.colour_variation);
    }
    mesh->leafiness = has_leaves ? 1 : 0.75f;
    for (size_t i = 0; !has_leaves && i < mesh->parts.count; i++)
        mesh->parts.items[i].leafiness = mesh->leafiness;
    free(uploaded);
}

static void upload_mesh(species_mesh *mesh, const vast_model *m) {
    glCreateBuffers(1, &mesh->vertices);
    glCreateBuffers(1, &mesh->indices);
    glNamedBufferData(mesh->vertices, (GLsizeiptr)(m->vertex_count * sizeof *m->vertices), m->vertices, GL_STATIC_DRAW);
    glNamedBufferData(mesh->indices, (GLsizeiptr)(m->index_count * sizeof *m->indices), m->indices, GL_STATIC_DRAW);
    mesh->shape = (vec3s){{1e-6f, INFINITY, -INFINITY}};
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++)
        for (uint32_t i = 0; i < part->index_count; i++) {
            vast_vec3 pos = m->vertices[m->indices[part->first_index + i]].pos;
            mesh->shape = (vec3s){{fmaxf(mesh->shape.x, hypotf(pos.x, pos.z)), fminf(mesh->shape.y, pos.y),
                                   fmaxf(mesh->shape.z, pos.y + 1e-6f)}};
        }
}

// Gives a texture of the smaller levels alone, in place of the whole.
static GLuint drop_levels(GLuint whole, int width, int height, int count) {
    if (!count || width < 1 << BILLBOARD_LEVELS || height < 1 << BILLBOARD_LEVELS)
        return whole;
    GLuint smaller = texture_create(GL_RGBA8, width >> count, height >> count, BILLBOARD_LEVELS - count);
    for (int level = count; level < BILLBOARD_LEVELS; level++)
        glCopyImageSubData(whole, GL_TEXTURE_2D, level, 0, 0, 0, smaller, GL_TEXTURE_2D, level - count, 0, 0, 0,
                           width >> level, height >> level, 1);
    glDeleteTextures(1, &whole);
    return smaller;
}

static void upload_billboard(species_mesh *mesh, const vast_model_billboard *b, int halvings) {
    mesh->colour = glms_vec3_divs((vec3s){{b->crown_colour[0], b->crown_colour[1], b->crown_colour[2]}}, UINT8_MAX);
    mesh->crown_m2 = b->crown_m2;
    mesh->cylinder = glms_vec4(vec3_from(b->centre), b->radius_m);
    mesh->views = (vec3s){{(float)b->headings, (float)b->elevations, b->half_height_m}};
    for (int i = 0; i < 2 && b->colours.width; i++) {
        GLuint whole = upload_texture(i ? &b->normals : &b->colours, &b->colours, BILLBOARD_LEVELS);
        mesh->billboard[i] = drop_levels(whole, (int)b->colours.width, (int)b->colours.height, halvings);
        glTextureParameteri(mesh->billboard[i], GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
}

static vast_model_billboard paint_missing_billboard(const vast_model *m) {
    const vast_model meshes = model_without_billboard(m);
    return billboard_paint(&meshes, false);
}

// The ground is exposed for dark leaves, and would glare where it stands for crowns that light.glsl exposes less.
static vec3s dim_crown(vec3s colour) {
    float brightest = glms_vec3_max(colour);
    return glms_vec3_divs(colour, sqrtf(1 + 2 * brightest * brightest * brightest));
}

species_mesh species_mesh_create(const vast_model *m, int halvings) {
    species_mesh mesh = {.height_m = m->height_m, .scale = 1};
    // The trees of the built-in scenes were never baked, and packs of version 1 have cards alone.
    vast_model_billboard painted = m->billboard ? (vast_model_billboard){0} : paint_missing_billboard(m);
    upload_billboard(&mesh, m->billboard ? m->billboard : &painted, halvings);
    free((void *)painted.colours.pixels);
    free((void *)painted.normals.pixels);

    // Facing quads take the place of the crossed cards, or else need a LOD of their own.
    const vast_model meshes = mesh.billboard[0] ? model_without_billboard(m) : *m;
    mesh.far_lod = model_lod_count(&meshes) - (!mesh.billboard[0] || model_lod_count(&meshes) == VAST_MAX_LODS);
    mesh.shadow_lod = mesh.far_lod ? mesh.far_lod - 1 : 0;
    upload_mesh(&mesh, &meshes);
    upload_parts(&mesh, &meshes);
    if (mesh.colour_variation == 0)
        mesh.colour = dim_crown(mesh.colour);
    return mesh;
}

species_mesh species_mesh_borrow(const species_mesh *source, const vast_model *m) {
    species_mesh mesh = *source;
    mesh.borrowed = true;
    mesh.scale = m->height_m == mesh.height_m ? 1 : (float)(m->height_m / mesh.height_m);
    mesh.crown_m2 *= mesh.scale * mesh.scale / (source->scale * source->scale);
    return mesh;
}

void species_mesh_destroy(species_mesh *mesh) {
    if (!mesh->borrowed)
        free(mesh->parts.items);
}
