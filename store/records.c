// A record is a run of chunks: a 64-bit length, the bytes, and padding to a multiple of 8. Structs with no pointers are
// stored as they are, `struct_size` and all, so a pack grows exactly as the API does.
#include "records.h"
#include "base/desc.h"

#include <math.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "records are read in place, which needs a little-endian machine"
#endif

typedef struct info_head {
    uint64_t struct_size, world_id, species_count, rule_count, void_count, placed_count;
    double map_x, map_y, min_height_m, max_height_m, start_x_m, start_z_m;
} info_head;

typedef struct model_head {
    uint64_t struct_size, key, texture_count;
    double height_m;
} model_head;

typedef struct writer {
    const vast_host *host;
    vasti_bytes *out;
    size_t largest;
    vast_error *error;
} writer;

typedef struct reader {
    const unsigned char *at;
    size_t left;
    vast_error *error;
} reader;

static size_t padded(size_t size) {
    return (size + 7) / 8 * 8;
}

static vast_result put(const writer *w, const void *items, size_t count, size_t item_size) {
    vasti_bytes *out = w->out;
    if (count > w->largest / item_size || out->count + 8 + padded(count * item_size) > w->largest)
        return vasti_fail(w->error, VAST_ERR_LIMIT, "a pack's record holds at most %zu bytes", w->largest);
    size_t size = count * item_size;
    uint64_t length = size;
    VASTI_TRY(VASTI_RESERVE(w->host, *out, out->count + 8 + padded(size), w->error));
    memset(out->items + out->count, 0, 8 + padded(size));
    memcpy(out->items + out->count, &length, 8);
    if (size)
        memcpy(out->items + out->count + 8, items, size);
    out->count += 8 + padded(size);
    return VAST_OK;
}

static vast_result put_text(const writer *w, const char *text) {
    return put(w, text ? text : "", text ? strlen(text) + 1 : 1, 1);
}

static vast_result damaged(const reader *r) {
    return vasti_fail(r->error, VAST_ERR_CORRUPT, "the pack is damaged: a record is malformed");
}

static vast_result take(reader *r, size_t item_size, const void **items, size_t *count) {
    uint64_t length;
    if (r->left < 8)
        return damaged(r);
    memcpy(&length, r->at, 8);
    if (length > (r->left - 8) / 8 * 8 || length % item_size)
        return damaged(r);
    *items = r->at + 8;
    *count = (size_t)length / item_size;
    r->at += 8 + padded((size_t)length);
    r->left -= 8 + padded((size_t)length);
    return VAST_OK;
}

static vast_result take_text(reader *r, const char **text) {
    const void *bytes;
    size_t size;
    VASTI_TRY(take(r, 1, &bytes, &size));
    *text = bytes;
    return size && (*text)[size - 1] == '\0' ? VAST_OK : damaged(r);
}

static vast_result take_struct(reader *r, void *ours, size_t size) {
    const void *bytes;
    size_t words;
    VASTI_TRY(take(r, 8, &bytes, &words));
    if (words == 0 || *(const uint64_t *)bytes != words * 8)
        return damaged(r);
    return vasti_desc_read(ours, size, bytes, 0, "the pack", r->error);
}

vast_result vasti_info_encode(const vast_host *host, const vast_pack_info *info, vasti_bytes *out, vast_error *error) {
    const writer w = {host, out, VASTI_LARGEST_INFO, error};
    vast_pack_info own;
    vast_layout layout;
    VASTI_READ(vast_pack_info, &own, info, error);
    VASTI_READ(vast_layout, &layout, own.layout, error);
    const info_head head = {sizeof head,      own.world_id,     own.species_count, own.rule_count,
                            own.void_count,   own.placed_count, own.map_x,         own.map_y,
                            own.min_height_m, own.max_height_m, own.start_x_m,     own.start_z_m};
    out->count = 0;
    VASTI_TRY(put(&w, &head, 1, sizeof head));
    VASTI_TRY(put(&w, &layout, 1, sizeof layout));
    VASTI_TRY(put_text(&w, own.crs));
    VASTI_TRY(put_text(&w, own.terrain_crs));
    for (size_t i = 0; i < own.species_count; i++) {
        vast_species species;
        VASTI_READ_AT(vast_species, &species, own.species, i, error);
        VASTI_TRY(put(&w, &species, 1, sizeof species));
    }
    for (size_t i = 0; i < own.rule_count; i++) {
        vast_rule rule;
        VASTI_READ_AT(vast_rule, &rule, own.rules, i, error);
        VASTI_TRY(put(&w, &rule, 1, sizeof rule));
    }
    return VAST_OK;
}

vast_result vasti_info_decode(const vast_host *host, vasti_info_record *record, vast_error *error) {
    reader r = {record->bytes.items, record->bytes.count, error};
    info_head head;
    const char *crs, *terrain_crs;
    VASTI_TRY(take_struct(&r, &head, sizeof head));
    VASTI_TRY(take_struct(&r, &record->layout, sizeof record->layout));
    VASTI_TRY(take_text(&r, &crs));
    VASTI_TRY(take_text(&r, &terrain_crs));
    if (head.species_count > r.left / 16 || head.rule_count > r.left / 16 ||
        !isfinite(head.map_x + head.map_y + head.min_height_m + head.max_height_m + head.start_x_m + head.start_z_m))
        return damaged(&r);
    size_t species_count = (size_t)head.species_count, rule_count = (size_t)head.rule_count;
    VASTI_TRY(VASTI_RESERVE(host, record->species, species_count, error));
    VASTI_TRY(VASTI_RESERVE(host, record->rules, rule_count, error));
    for (size_t i = 0; i < species_count; i++)
        VASTI_TRY(take_struct(&r, &record->species.items[i], sizeof(vast_species)));
    for (size_t i = 0; i < rule_count; i++)
        VASTI_TRY(take_struct(&r, &record->rules.items[i], sizeof(vast_rule)));
    record->info = (vast_pack_info){sizeof record->info, head.world_id,       &record->layout,   record->species.items,
                                    species_count,       record->rules.items, rule_count,        crs,
                                    terrain_crs,         head.map_x,          head.map_y,        head.min_height_m,
                                    head.max_height_m,   head.void_count,     head.placed_count, head.start_x_m,
                                    head.start_z_m};
    return VAST_OK;
}

// A model that passes cannot make a renderer read outside its buffers.
static bool is_sound(const vast_model *model) {
    for (size_t i = 0; i < model->index_count; i++)
        if (model->indices[i] >= model->vertex_count)
            return false;
    for (size_t i = 0; i < model->part_count; i++) {
        const vast_part *part = &model->parts[i];
        if (part->lod >= VAST_MAX_LODS || part->texture > model->texture_count || part->index_count % 3 ||
            (uint64_t)part->first_index + part->index_count > model->index_count)
            return false;
    }
    for (size_t i = 0; i < model->texture_count; i++)
        if (model->textures[i].width - 1 >= VAST_MAX_TEXTURE_SIDE ||
            model->textures[i].height - 1 >= VAST_MAX_TEXTURE_SIDE)
            return false;
    return isfinite(model->height_m);
}

vast_result vasti_model_encode(const vast_host *host, const vast_model *model, vasti_bytes *out, vast_error *error) {
    const writer w = {host, out, VASTI_LARGEST_MODEL, error};
    vast_model own;
    VASTI_READ(vast_model, &own, model, error);
    if (!is_sound(&own))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "the model has an index, part, texture size or height out of range");
    const model_head head = {sizeof head, own.key, own.texture_count, own.height_m};
    out->count = 0;
    VASTI_TRY(put(&w, &head, 1, sizeof head));
    VASTI_TRY(put_text(&w, own.name));
    VASTI_TRY(put(&w, own.vertices, own.vertex_count, sizeof *own.vertices));
    VASTI_TRY(put(&w, own.indices, own.index_count, sizeof *own.indices));
    VASTI_TRY(put(&w, own.parts, own.part_count, sizeof *own.parts));
    for (size_t i = 0; i < own.texture_count; i++) {
        const uint32_t size[2] = {own.textures[i].width, own.textures[i].height};
        VASTI_TRY(put(&w, size, 1, sizeof size));
        VASTI_TRY(put(&w, own.textures[i].pixels, (size_t)size[0] * size[1], 4));
    }
    return VAST_OK;
}

static vast_result take_texture(reader *r, vast_texture *texture) {
    const void *size, *pixels;
    size_t count;
    VASTI_TRY(take(r, 8, &size, &count));
    if (count != 1)
        return damaged(r);
    VASTI_TRY(take(r, 4, &pixels, &count));
    *texture = (vast_texture){((const uint32_t *)size)[0], ((const uint32_t *)size)[1], pixels};
    return (uint64_t)texture->width * texture->height == count ? VAST_OK : damaged(r);
}

vast_result vasti_model_decode(const vast_host *host, vasti_model_record *record, vast_error *error) {
    reader r = {record->bytes.items, record->bytes.count, error};
    model_head head;
    VASTI_TRY(take_struct(&r, &head, sizeof head));
    if (head.texture_count > r.left / 16)
        return damaged(&r);
    vast_model model = {.struct_size = sizeof model,
                        .key = head.key,
                        .height_m = head.height_m,
                        .texture_count = (size_t)head.texture_count};
    const void *vertices, *indices, *parts;
    VASTI_TRY(take_text(&r, &model.name));
    VASTI_TRY(take(&r, sizeof *model.vertices, &vertices, &model.vertex_count));
    VASTI_TRY(take(&r, sizeof *model.indices, &indices, &model.index_count));
    VASTI_TRY(take(&r, sizeof *model.parts, &parts, &model.part_count));
    VASTI_TRY(VASTI_RESERVE(host, record->textures, model.texture_count, error));
    for (size_t i = 0; i < model.texture_count; i++)
        VASTI_TRY(take_texture(&r, &record->textures.items[i]));
    model.vertices = vertices;
    model.indices = indices;
    model.parts = parts;
    model.textures = record->textures.items;
    record->model = model;
    return is_sound(&model) ? VAST_OK : damaged(&r);
}
