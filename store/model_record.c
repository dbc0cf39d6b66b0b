#include "base/desc.h"
#include "records.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct model_head {
    uint64_t struct_size, key, texture_count;
    double height_m;
    uint64_t billboard_lod;
    uint64_t material_count, shared_from, has_billboard;
    float lod_error_m[VAST_MAX_LODS];
} model_head;

typedef struct billboard_head {
    uint64_t struct_size;
    uint32_t headings, elevations;
    vast_vec3 centre;
    float radius_m, half_height_m, crown_m2;
    uint8_t crown_colour[4];
    uint32_t reserved;
} billboard_head;

static bool billboard_comes_last(const vast_model *model) {
    for (size_t i = 0; i < model->part_count; i++) {
        const vast_model_part *part = &model->parts[i];
        bool last = i + 1 == model->part_count;
        if ((part->lod == model->billboard_lod) != last || (part->texture == model->texture_count) != last)
            return false;
        if (model->materials && model->materials[i].normal_map == model->texture_count)
            return false;
    }
    return model->part_count > 1 && model->texture_count > 0;
}

static bool materials_are_sound(const vast_model *model) {
    for (size_t i = 0; model->materials && i < model->part_count; i++) {
        const vast_model_material *material = &model->materials[i];
        if (material->wrap_u > VAST_WRAP_MIRROR || material->wrap_v > VAST_WRAP_MIRROR ||
            material->normal_map > model->texture_count ||
            !(material->colour_variation >= 0 && material->colour_variation <= 1))
            return false;
    }
    return true;
}

static bool billboard_is_sound(const vast_model_billboard *b) {
    uint32_t width = b->colours.width, height = b->colours.height;
    if (!isfinite(b->centre.x + b->centre.y + b->centre.z + b->radius_m + b->half_height_m + b->crown_m2) ||
        b->crown_m2 < 0 || b->normals.width != width || b->normals.height != height)
        return false;
    if (!width && !height)
        return true;
    return width - 1 < VAST_MAX_TEXTURE_SIDE && height - 1 < VAST_MAX_TEXTURE_SIDE && b->headings - 1 < width &&
           b->elevations - 1 < height && b->elevations > 1 && b->radius_m > 0 && b->half_height_m > 0;
}

static vast_result check_reserved(const vast_model *model, vast_error *error) {
    for (size_t i = 0; model->materials && i < model->part_count; i++)
        VASTI_CHECK_RESERVED(vast_model_material, &model->materials[i], error);
    if (model->billboard && model->billboard->reserved)
        return vasti_fail(error, VAST_ERR_VERSION, "a vast_model_billboard has a reserved word that is not zero");
    return VAST_OK;
}

// A model that passes cannot make a renderer read outside its buffers.
static bool is_sound(const vast_model *model) {
    for (size_t i = 0; i < model->index_count; i++)
        if (model->indices[i] >= model->vertex_count)
            return false;
    for (size_t i = 0; i < model->part_count; i++) {
        const vast_model_part *part = &model->parts[i];
        if (part->lod > VAST_LOD_SHADOW || part->texture > model->texture_count || part->first_index % 3 ||
            part->index_count % 3 || (uint64_t)part->first_index + part->index_count > model->index_count)
            return false;
    }
    for (size_t i = 0; i < model->texture_count; i++)
        if (model->textures[i].width - 1 >= VAST_MAX_TEXTURE_SIDE ||
            model->textures[i].height - 1 >= VAST_MAX_TEXTURE_SIDE)
            return false;
    for (size_t lod = 0; lod < VAST_MAX_LODS; lod++)
        if (!isfinite(model->lod_error_m[lod]) || model->lod_error_m[lod] < 0)
            return false;
    return isfinite(model->height_m) && model->shared_from <= VAST_MAX_PACK_ENTRIES && materials_are_sound(model) &&
           (!model->billboard_lod || billboard_comes_last(model)) &&
           (!model->billboard || billboard_is_sound(model->billboard));
}

// A billboard's colours are stored once where its LOD has them too.
static void borrow_colours(const vast_model *model, vast_model_billboard *billboard) {
    if (model->billboard_lod && model->texture_count && billboard->normals.width)
        billboard->colours = model->textures[model->texture_count - 1];
}

static vast_result put_texture(const vasti_writer *w, vast_model_texture texture) {
    const uint32_t size[2] = {texture.width, texture.height};
    VASTI_TRY(vasti_put(w, size, 1, sizeof size));
    return vasti_put(w, texture.pixels, (size_t)size[0] * size[1], 4);
}

static vast_result put_billboard(const vasti_writer *w, const vast_model *model) {
    const vast_model_billboard *b = model->billboard;
    billboard_head head = {.struct_size = sizeof head,
                           .headings = b->headings,
                           .elevations = b->elevations,
                           .centre = b->centre,
                           .radius_m = b->radius_m,
                           .half_height_m = b->half_height_m,
                           .crown_m2 = b->crown_m2};
    memcpy(head.crown_colour, b->crown_colour, sizeof head.crown_colour);
    VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
    VASTI_TRY(put_texture(w, model->billboard_lod ? (vast_model_texture){0} : b->colours));
    return put_texture(w, b->normals);
}

vast_result vasti_model_encode(const vasti_writer *w, const vast_model *model) {
    vast_model own;
    vast_model_billboard billboard;
    VASTI_READ(vast_model, &own, model, w->error);
    if (own.shared_from)
        own = (vast_model){.key = own.key, .name = own.name, .height_m = own.height_m, .shared_from = own.shared_from};
    if (own.billboard) {
        VASTI_READ(vast_model_billboard, &billboard, own.billboard, w->error);
        borrow_colours(&own, &billboard);
        own.billboard = &billboard;
    }
    VASTI_TRY(check_reserved(&own, w->error));
    if (!is_sound(&own))
        return vasti_fail(
            w->error, VAST_ERR_ARGUMENT,
            "the model has an index, part, material, billboard, texture size, error or height out of range");
    model_head head = {.struct_size = sizeof head,
                       .key = own.key,
                       .texture_count = own.texture_count,
                       .height_m = own.height_m,
                       .billboard_lod = own.billboard_lod,
                       .material_count = own.materials ? own.part_count : 0,
                       .shared_from = own.shared_from,
                       .has_billboard = own.billboard != NULL};
    memcpy(head.lod_error_m, own.lod_error_m, sizeof head.lod_error_m);
    VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
    VASTI_TRY(vasti_put_text(w, own.name));
    VASTI_TRY(vasti_put(w, own.vertices, own.vertex_count, sizeof *own.vertices));
    VASTI_TRY(vasti_put(w, own.indices, own.index_count, sizeof *own.indices));
    VASTI_TRY(vasti_put(w, own.parts, own.part_count, sizeof *own.parts));
    for (size_t i = 0; i < own.texture_count; i++)
        VASTI_TRY(put_texture(w, own.textures[i]));
    if (head.material_count)
        VASTI_TRY(vasti_put(w, own.materials, own.part_count, sizeof *own.materials));
    return own.billboard ? put_billboard(w, &own) : VAST_OK;
}

static vast_result take_texture(vasti_reader *r, vast_model_texture *texture) {
    const void *size, *pixels;
    size_t count;
    VASTI_TRY(vasti_take(r, 8, &size, &count));
    if (count != 1)
        return vasti_malformed(r);
    VASTI_TRY(vasti_take(r, 4, &pixels, &count));
    *texture = (vast_model_texture){((const uint32_t *)size)[0], ((const uint32_t *)size)[1], pixels};
    return (uint64_t)texture->width * texture->height == count ? VAST_OK : vasti_malformed(r);
}

static vast_result take_materials(vasti_reader *r, vast_model *model) {
    const void *materials;
    size_t count;
    VASTI_TRY(vasti_take(r, sizeof *model->materials, &materials, &count));
    model->materials = materials;
    return count == model->part_count ? VAST_OK : vasti_malformed(r);
}

static vast_result take_billboard(vasti_reader *r, vast_model *model, vast_model_billboard *b) {
    billboard_head head;
    VASTI_TRY(vasti_take_struct(r, &head, sizeof head));
    *b = (vast_model_billboard){.struct_size = sizeof *b,
                                .headings = head.headings,
                                .elevations = head.elevations,
                                .centre = head.centre,
                                .radius_m = head.radius_m,
                                .half_height_m = head.half_height_m,
                                .crown_m2 = head.crown_m2,
                                .reserved = head.reserved};
    memcpy(b->crown_colour, head.crown_colour, sizeof head.crown_colour);
    VASTI_TRY(take_texture(r, &b->colours));
    VASTI_TRY(take_texture(r, &b->normals));
    borrow_colours(model, b);
    model->billboard = b;
    return VAST_OK;
}

static vast_result make_plain_materials(const vast_host *host, vasti_model_record *record, vast_model *model,
                                        vast_error *error) {
    size_t count = model->part_count ? model->part_count : 1;
    VASTI_TRY(VASTI_RESERVE(host, record->plain_materials, count, error));
    model->materials = memset(record->plain_materials.items, 0, count * sizeof *model->materials);
    return VAST_OK;
}

vast_result vasti_model_decode(const vast_host *host, vasti_model_record *record, vast_error *error) {
    vasti_reader r = {record->bytes.items, record->bytes.count, error};
    model_head head;
    VASTI_TRY(vasti_take_struct(&r, &head, sizeof head));
    if (head.texture_count > r.left / VASTI_LEAST_CHUNK)
        return vasti_malformed(&r);
    vast_model model = {.struct_size = sizeof model,
                        .key = head.key,
                        .height_m = head.height_m,
                        .billboard_lod = head.billboard_lod,
                        .shared_from = head.shared_from,
                        .texture_count = (size_t)head.texture_count};
    memcpy(model.lod_error_m, head.lod_error_m, sizeof model.lod_error_m);
    const void *vertices, *indices, *parts;
    VASTI_TRY(vasti_take_text(&r, &model.name));
    VASTI_TRY(vasti_take(&r, sizeof *model.vertices, &vertices, &model.vertex_count));
    VASTI_TRY(vasti_take(&r, sizeof *model.indices, &indices, &model.index_count));
    VASTI_TRY(vasti_take(&r, sizeof *model.parts, &parts, &model.part_count));
    VASTI_TRY(VASTI_RESERVE(host, record->textures, model.texture_count, error));
    for (size_t i = 0; i < model.texture_count; i++)
        VASTI_TRY(take_texture(&r, &record->textures.items[i]));
    VASTI_TRY(head.material_count ? take_materials(&r, &model) : make_plain_materials(host, record, &model, error));
    model.vertices = vertices;
    model.indices = indices;
    model.parts = parts;
    model.textures = record->textures.items;
    if (head.has_billboard)
        VASTI_TRY(take_billboard(&r, &model, &record->billboard));
    VASTI_TRY(check_reserved(&model, error));
    record->model = model;
    return is_sound(&model) ? VAST_OK : vasti_malformed(&r);
}

// The arrays lie in the record's own bytes.
void vasti_model_turn(vasti_model_record *record, uint32_t axes) {
    const vast_model *model = &record->model;
    vast_model_vertex *vertices = (vast_model_vertex *)model->vertices;
    uint32_t *indices = (uint32_t *)model->indices;
    if (axes == VAST_AXES_Y_UP || !model->vertex_count)
        return;
    vast_axes_vectors(VAST_AXES_Y_UP, axes, &vertices->pos.x, model->vertex_count, sizeof *vertices);
    vast_axes_vectors(VAST_AXES_Y_UP, axes, &vertices->normal.x, model->vertex_count, sizeof *vertices);
    vast_axes_vectors(VAST_AXES_Y_UP, axes, &record->billboard.centre.x, 1, 0);
    for (size_t i = 0; axes != VAST_AXES_Z_UP && i + 2 < model->index_count; i += 3) {
        uint32_t second = indices[i + 1];
        indices[i + 1] = indices[i + 2];
        indices[i + 2] = second;
    }
}

void vasti_model_record_release(const vast_host *host, vasti_model_record *record) {
    VASTI_RELEASE_ARRAY(host, record->bytes);
    VASTI_RELEASE_ARRAY(host, record->textures);
    VASTI_RELEASE_ARRAY(host, record->plain_materials);
    *record = (vasti_model_record){0};
}

void vasti_model_release(const vast_host *host, vasti_model_reading *reading) {
    vasti_model_record_release(host, &reading->own[0]);
    vasti_model_record_release(host, &reading->own[1]);
    for (size_t i = 0; i < VASTI_KEPT_SOURCES; i++)
        vasti_model_record_release(host, &reading->sources[i].record);
    VASTI_RELEASE_ARRAY(host, reading->scaled_vertices);
}
