#include "base/desc.h"
#include "records.h"

#include <math.h>
#include <stdbool.h>

typedef struct model_head {
    uint64_t struct_size, key, texture_count;
    double height_m;
    uint64_t billboard_lod;
} model_head;

static bool billboard_comes_last(const vast_model *model) {
    for (size_t i = 0; i < model->part_count; i++) {
        const vast_model_part *part = &model->parts[i];
        bool last = i + 1 == model->part_count;
        if ((part->lod == model->billboard_lod) != last || (part->texture == model->texture_count) != last)
            return false;
    }
    return model->part_count > 1 && model->texture_count > 0;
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
    return isfinite(model->height_m) && (!model->billboard_lod || billboard_comes_last(model));
}

vast_result vasti_model_encode(const vasti_writer *w, const vast_model *model) {
    vast_model own;
    VASTI_READ(vast_model, &own, model, w->error);
    if (!is_sound(&own))
        return vasti_fail(w->error, VAST_ERR_ARGUMENT,
                          "the model has an index, part, texture size or height out of range");
    const model_head head = {sizeof head, own.key, own.texture_count, own.height_m, own.billboard_lod};
    VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
    VASTI_TRY(vasti_put_text(w, own.name));
    VASTI_TRY(vasti_put(w, own.vertices, own.vertex_count, sizeof *own.vertices));
    VASTI_TRY(vasti_put(w, own.indices, own.index_count, sizeof *own.indices));
    VASTI_TRY(vasti_put(w, own.parts, own.part_count, sizeof *own.parts));
    for (size_t i = 0; i < own.texture_count; i++) {
        const uint32_t size[2] = {own.textures[i].width, own.textures[i].height};
        VASTI_TRY(vasti_put(w, size, 1, sizeof size));
        VASTI_TRY(vasti_put(w, own.textures[i].pixels, (size_t)size[0] * size[1], 4));
    }
    return VAST_OK;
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
                        .texture_count = (size_t)head.texture_count};
    const void *vertices, *indices, *parts;
    VASTI_TRY(vasti_take_text(&r, &model.name));
    VASTI_TRY(vasti_take(&r, sizeof *model.vertices, &vertices, &model.vertex_count));
    VASTI_TRY(vasti_take(&r, sizeof *model.indices, &indices, &model.index_count));
    VASTI_TRY(vasti_take(&r, sizeof *model.parts, &parts, &model.part_count));
    VASTI_TRY(VASTI_RESERVE(host, record->textures, model.texture_count, error));
    for (size_t i = 0; i < model.texture_count; i++)
        VASTI_TRY(take_texture(&r, &record->textures.items[i]));
    model.vertices = vertices;
    model.indices = indices;
    model.parts = parts;
    model.textures = record->textures.items;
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
    for (size_t i = 0; axes != VAST_AXES_Z_UP && i + 2 < model->index_count; i += 3) {
        uint32_t second = indices[i + 1];
        indices[i + 1] = indices[i + 2];
        indices[i + 2] = second;
    }
}

void vasti_model_release(const vast_host *host, vasti_model_record *record) {
    VASTI_RELEASE_ARRAY(host, record->bytes);
    VASTI_RELEASE_ARRAY(host, record->textures);
}
