#include "render/land/species_meshes.h"
#include "model/billboard.h"
#include "model/lod_error.h"

#include <string.h>

// Any smaller, and a billboard's pictures would run into each other.
enum { BILLBOARD_LEVELS = 6 };

gpu_stream species_mesh_stream(const species_mesh *mesh) {
    static const gpu_layout layout = {sizeof(vast_model_vertex),
                                      0,
                                      {{0, 3, offsetof(vast_model_vertex, pos), GPU_FLOAT},
                                       {1, 3, offsetof(vast_model_vertex, normal), GPU_FLOAT},
                                       {2, 2, offsetof(vast_model_vertex, u), GPU_FLOAT},
                                       {3, 4, offsetof(vast_model_vertex, colour), GPU_UINT8}}};
    return (gpu_stream){&layout, mesh->vertices, 0};
}

void species_mesh_describe(const species_mesh *mesh, gpu_program *program) {
    GPU_SET_FLOATS(program, "shape", mesh->shape.x, mesh->shape.y, mesh->shape.z, mesh->scale);
    GPU_SET_FLOATS(program, "reach_m", mesh->reach_m);
    GPU_SET_FLOATS(program, "is_prop", mesh->is_prop);
    GPU_SET_ARRAY(program, "cylinder", mesh->cylinder.raw);
    GPU_SET_ARRAY(program, "views", mesh->views.raw);
    if (!mesh->is_prop)
        return;
    GPU_SET_ARRAY(program, "roof_low", mesh->roof.low.raw);
    GPU_SET_ARRAY(program, "roof_size", mesh->roof.size.raw);
    gpu_bind_texture(2, mesh->roof.heights);
}

// In place.
static void halve(uint8_t *pixels, gpu_texture_desc *desc) {
    size_t line = (size_t)desc->width * 4;
    uint8_t *next = pixels;
    for (size_t y = 0; y < (size_t)desc->height / 2; y++)
        for (size_t i = 0; i < (size_t)desc->width / 2 * 4; i++) {
            const uint8_t *from = pixels + 2 * y * line + i / 4 * 8 + i % 4;
            *next++ = (uint8_t)((from[0] + from[4] + from[line] + from[line + 4] + 2) / 4);
        }
    desc->width /= 2;
    desc->height /= 2;
    desc->levels--;
}

// Texels that `cutout` cuts out become zeros, so that they do not darken the edges of smaller levels.
static gpu_texture *upload_texture(const vast_model_texture *texture, const vast_model_texture *cutout, int most_levels,
                                   int halvings, gpu_filter filter) {
    gpu_texture_desc desc = {GPU_RGBA8, (int)texture->width, (int)texture->height, most_levels, .filter = filter};
    size_t size = (size_t)texture->width * texture->height * 4;
    uint8_t *pixels = allocate(size, 1);
    for (size_t i = 0; i < size; i++)
        pixels[i] = cutout && cutout->pixels[i | 3] < 128 ? 0 : i % 4 == 3 ? 255 : texture->pixels[i];
    for (int i = 0; i < halvings; i++)
        halve(pixels, &desc);
    gpu_texture *uploaded = gpu_texture_create(&desc, pixels);
    free(pixels);
    return uploaded;
}

static gpu_texture *add_texture(species_mesh *mesh, const vast_model_texture *texture,
                                const vast_model_texture *cutout) {
    gpu_texture *uploaded = upload_texture(texture, cutout, GPU_ALL_LEVELS, 0, GPU_LINEAR_IN_ONE_LEVEL);
    PUSH(mesh->textures, uploaded);
    return uploaded;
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
    gpu_texture *colours, *normals;
    bool has_holes;
} uploaded_texture;

// Each texture goes to the GPU when a part first uses it.
static species_mesh_part upload_part(species_mesh *mesh, const vast_model *m, size_t index,
                                     uploaded_texture *uploaded) {
    const vast_model_texture white = {1, 1, (const uint8_t[]){255, 255, 255, 255}};
    const vast_model_part *part = &m->parts[index];
    uint32_t normal_map = m->materials[index].normal_map;
    const vast_model_texture *texture = part->texture ? &m->textures[part->texture - 1] : &white;
    uploaded_texture *skin = &uploaded[part->texture];
    if (!skin->colours) {
        skin->colours = add_texture(mesh, texture, texture);
        skin->has_holes = texture_has_holes(texture);
    }
    if (normal_map && !uploaded[normal_map].normals)
        uploaded[normal_map].normals = add_texture(mesh, &m->textures[normal_map - 1], NULL);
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
        species_mesh_part part = upload_part(mesh, m, i, uploaded);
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

static void upload_indices(species_mesh *mesh, const vast_model *m, bool in_clusters) {
    size_t size = m->index_count * sizeof *m->indices;
    uint32_t *reordered = in_clusters ? allocate(m->index_count + 1, sizeof *reordered) : NULL;
    if (reordered && size)
        memcpy(reordered, m->indices, size);
    if (reordered)
        mesh->clusters = mesh_clusters_create(m, reordered);
    mesh->indices = gpu_buffer_create(GPU_INDICES_32, reordered ? reordered : m->indices, size);
    free(reordered);
}

static void upload_vertices(species_mesh *mesh, const vast_model *m) {
    mesh->vertices = gpu_buffer_create(GPU_VERTICES, m->vertices, m->vertex_count * sizeof *m->vertices);
    mesh->shape = (vec3s){{1e-6f, INFINITY, -INFINITY}};
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++)
        for (uint32_t i = 0; i < part->index_count; i++) {
            vast_vec3 pos = m->vertices[m->indices[part->first_index + i]].pos;
            mesh->shape = (vec3s){{fmaxf(mesh->shape.x, hypotf(pos.x, pos.z)), fminf(mesh->shape.y, pos.y),
                                   fmaxf(mesh->shape.z, pos.y + 1e-6f)}};
        }
}

static void upload_billboard(species_mesh *mesh, const vast_model_billboard *b, int halvings, gpu_filter of_normals) {
    mesh->colour = glms_vec3_divs((vec3s){{b->crown_colour[0], b->crown_colour[1], b->crown_colour[2]}}, UINT8_MAX);
    mesh->crown_m2 = b->crown_m2;
    mesh->cylinder = glms_vec4(vec3_from(b->centre), b->radius_m);
    mesh->views = (vec3s){{(float)b->headings, (float)b->elevations, b->half_height_m}};
    if (!b->colours.width)
        return;
    if (b->colours.width < 1 << BILLBOARD_LEVELS || b->colours.height < 1 << BILLBOARD_LEVELS)
        halvings = 0;
    mesh->billboard[0] = upload_texture(&b->colours, &b->colours, BILLBOARD_LEVELS, halvings, GPU_LINEAR_IN_ONE_LEVEL);
    mesh->billboard[1] = upload_texture(&b->normals, &b->colours, BILLBOARD_LEVELS, halvings, of_normals);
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

species_mesh species_mesh_create(const vast_model *m, int halvings, gpu_filter of_billboard_normals, bool in_clusters) {
    species_mesh mesh = {.height_m = m->height_m, .scale = 1};
    // The trees of the built-in scenes were never baked, and packs of version 1 have cards alone.
    vast_model_billboard painted = m->billboard ? (vast_model_billboard){0} : paint_missing_billboard(m);
    upload_billboard(&mesh, m->billboard ? m->billboard : &painted, halvings, of_billboard_normals);
    free((void *)painted.colours.pixels);
    free((void *)painted.normals.pixels);
    if (model_has_errors(m))
        memcpy(mesh.lod_error_m, m->lod_error_m, sizeof mesh.lod_error_m);
    else
        model_measure_errors(m, mesh.lod_error_m);

    // Facing quads take the place of the crossed cards, or else need a LOD of their own.
    const vast_model meshes = mesh.billboard[0] ? model_without_billboard(m) : *m;
    mesh.far_lod = model_lod_count(&meshes) - (!mesh.billboard[0] || model_lod_count(&meshes) == VAST_MAX_LODS);
    mesh.shadow_lod = mesh.far_lod ? mesh.far_lod - 1 : 0;
    upload_vertices(&mesh, &meshes);
    upload_indices(&mesh, &meshes, in_clusters);
    upload_parts(&mesh, &meshes);
    if (mesh.colour_variation == 0)
        mesh.colour = dim_crown(mesh.colour);
    return mesh;
}

species_mesh species_mesh_create_prop(const vast_model *m, bool in_clusters) {
    vast_model meshes = model_without_billboard(m);
    meshes.billboard = &(vast_model_billboard){.struct_size = sizeof(vast_model_billboard)};
    species_mesh mesh = species_mesh_create(&meshes, 0, GPU_NEAREST, in_clusters);
    mesh.is_prop = true;
    mesh.roof = roof_map_create(&meshes);
    mesh.leafiness = mesh.colour_variation = 0;
    for (species_mesh_part *part = mesh.parts.items; part < mesh.parts.items + mesh.parts.count; part++) {
        part->leafiness = part->material.colour_variation = 0;
        // The land's eye takes both sides of a wall to hide what is behind it.
        part->closed = false;
    }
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
    if (mesh->borrowed)
        return;
    for (size_t i = 0; i < mesh->textures.count; i++)
        gpu_texture_destroy(mesh->textures.items[i]);
    gpu_texture_destroy(mesh->billboard[0]);
    gpu_texture_destroy(mesh->billboard[1]);
    gpu_texture_destroy(mesh->roof.heights);
    gpu_buffer_destroy(mesh->vertices);
    gpu_buffer_destroy(mesh->indices);
    mesh_clusters_destroy(&mesh->clusters);
    free(mesh->textures.items);
    free(mesh->parts.items);
}
