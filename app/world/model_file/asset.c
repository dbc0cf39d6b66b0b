#include "world/model_file/formats.h"

#include <string.h>

void *asset_keep(asset *a, void *block) {
    PUSH(a->blocks, memory_granted(block));
    return block;
}

const char *asset_keep_text(asset *a, const char *text) {
    return text && *text ? asset_keep(a, strdup(text)) : "";
}

bool asset_read_file(asset *a, const char *name, byte_span *out, vast_error *error) {
    path real;
    bytes content = {0};
    bool ok = model_files_find(&a->files, name, &real, error) && file_read(real.text, &content, error);
    if (content.items)
        asset_keep(a, content.items);
    if (ok)
        *out = (byte_span){(const uint8_t *)content.items, content.count};
    return ok;
}

bool asset_image_content(asset *a, size_t image, byte_span *out, vast_error *error) {
    asset_image *wanted = &a->images.items[image - 1];
    TRY(wanted->embedded || wanted->content.data || asset_read_file(a, wanted->name, &wanted->content, error) ||
        blame(error, "a texture"));
    *out = wanted->content;
    return true;
}

const asset_map *asset_main_map(const asset_material *material) {
    const asset_map *colour = &material->maps[ASSET_COLOUR_MAP], *opacity = &material->maps[ASSET_OPACITY_MAP];
    return colour->image ? colour : opacity->image ? opacity : NULL;
}

unsigned asset_map_uv_set(const asset_map *map, asset_attributes has) {
    return map->uv_set < has.uv_sets ? map->uv_set : 0;
}

bool asset_same_transform(const asset_map *a, const asset_map *b) {
    return glms_vec2_eqv(a->scale, b->scale) && glms_vec2_eqv(a->offset, b->offset) && a->rotation == b->rotation;
}

void asset_name_damage(const asset *a) {
    if (a->damaged)
        notice("%s is damaged: triangles whose vertices are not there, and attributes that are too short, are left out",
               path_name(a->files.used.items[0]));
}

void asset_name_misfit_opacity_maps(const asset *a) {
    for (const asset_material *m = a->materials.items; m < a->materials.items + a->materials.count; m++) {
        const asset_map *colour = &m->maps[ASSET_COLOUR_MAP], *opacity = &m->maps[ASSET_OPACITY_MAP];
        if (colour->image && opacity->image && opacity->image != colour->image &&
            (opacity->uv_set != colour->uv_set || !asset_same_transform(opacity, colour)))
            notice("the opacity map of \"%s\" loses its own coordinates, and takes those of the colour map", m->name);
    }
}

mat3s asset_map_transform(const asset_map *map) {
    float cosine = cosf(map->rotation), sine = sinf(map->rotation);
    return (mat3s){.raw = {{cosine * map->scale.x, -sine * map->scale.x, 0},
                           {sine * map->scale.y, cosine * map->scale.y, 0},
                           {map->offset.x, map->offset.y, 1}}};
}

static bool read_format(asset *a, vast_error *error) {
    const char *file = a->files.used.items[0];
    byte_span content;
    if (path_ends_in(file, ".glb") || path_ends_in(file, ".gltf"))
        return asset_read_file(a, file, &content, error) && asset_read_gltf(a, content, error);
    if (path_ends_in(file, ".obj") || path_ends_in(file, ".fbx"))
        return asset_read_with_assimp(a, file, error);
    return fail(error, "a model's name ends in .glb, .gltf, .obj or .fbx");
}

bool asset_read(asset *a, const char *file, const char *root, vast_error *error) {
    *a = (asset){0};
    TRY(model_files_open(&a->files, file, root, error));
    return (read_format(a, error) &&
            (a->meshes.count || fail(error, "%sit has no triangles", a->damaged ? "it is damaged, and " : ""))) ||
           blame(error, "%s", file);
}

void asset_destroy(asset *a) {
    for (size_t i = 0; i < a->meshes.count; i++)
        mesh_destroy(&a->meshes.items[i]);
    for (size_t i = 0; i < a->blocks.count; i++)
        free(a->blocks.items[i]);
    free(a->nodes.items);
    free(a->meshes.items);
    free(a->materials.items);
    free(a->images.items);
    free(a->blocks.items);
    json_decref(a->gltf);
    model_files_destroy(&a->files);
}
