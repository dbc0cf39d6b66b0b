#include "base/desc.h"
#include "blobs.h"
#include "records.h"

#include <math.h>
#include <string.h>

typedef struct info_head {
    uint64_t struct_size, world_id, species_count, rule_count, void_count, placed_count;
    double map_x, map_y, min_height_m, max_height_m, start_x_m, start_z_m;
    uint64_t stamp, image_count;
    double peak_x_m, peak_z_m;
    uint64_t unique_placed_ids, has_ground, prop_mesh_count; // From version 2.
} info_head;

typedef struct image_head {
    uint64_t struct_size;
    uint32_t columns, rows;
    double u_m, v_m, width_m, depth_m;
    uint64_t pixels_of; // From version 2: an earlier image, counting from 1, whose pixels it has too. Or zero.
} image_head;

static vast_result put_species(const vasti_writer *w, const vast_pack_info *info) {
    for (size_t i = 0; i < info->species_count; i++) {
        vast_species species;
        VASTI_READ_AT(vast_species, &species, info->species, i, w->error);
        VASTI_TRY(vasti_put(w, &species, 1, sizeof species));
        VASTI_TRY(vasti_put(w, &(uint64_t){info->species_keys ? info->species_keys[i] : i}, 1, sizeof(uint64_t)));
    }
    return VAST_OK;
}

static vast_result put_rules(const vasti_writer *w, const vast_pack_info *info) {
    for (size_t i = 0; i < info->rule_count; i++) {
        vast_scatter_rule rule;
        VASTI_READ_AT(vast_scatter_rule, &rule, info->rules, i, w->error);
        VASTI_TRY(vasti_put(w, &rule, 1, sizeof rule));
    }
    return VAST_OK;
}

static uint64_t earlier_with_pixels(const vast_density_image *images, size_t index) {
    const vast_density_image *image = &images[index];
    for (size_t i = 0; i < index; i++)
        if (images[i].columns == image->columns && images[i].rows == image->rows &&
            (images[i].pixels == image->pixels ||
             memcmp(images[i].pixels, image->pixels, (size_t)image->columns * image->rows) == 0))
            return i + 1;
    return 0;
}

static vast_result put_images(const vasti_writer *w, const vast_pack_info *info) {
    for (size_t i = 0; i < info->image_count; i++) {
        const vast_density_image *image = &info->images[i];
        const image_head head = {sizeof head, image->columns, image->rows,    image->u_m,
                                 image->v_m,  image->width_m, image->depth_m, earlier_with_pixels(info->images, i)};
        VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
        VASTI_TRY(vasti_put(w, image->pixels, head.pixels_of ? 0 : (size_t)image->columns * image->rows, 1));
    }
    return VAST_OK;
}

vast_result vasti_info_encode(const vasti_writer *w, const vast_pack_info *info, const vast_pack_entry *entries,
                              size_t entry_count) {
    vast_pack_info own;
    vast_layout layout;
    VASTI_READ(vast_pack_info, &own, info, w->error);
    VASTI_READ(vast_layout, &layout, own.layout, w->error);
    const info_head head = {sizeof head,
                            own.world_id,
                            own.species_count,
                            own.rule_count,
                            own.void_count,
                            own.placed_count,
                            own.map_x,
                            own.map_y,
                            own.min_height_m,
                            own.max_height_m,
                            own.start_x_m,
                            own.start_z_m,
                            own.stamp,
                            own.image_count,
                            own.peak_x_m,
                            own.peak_z_m,
                            own.unique_placed_ids,
                            true,
                            own.prop_mesh_count};
    VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
    VASTI_TRY(vasti_put(w, &layout, 1, sizeof layout));
    VASTI_TRY(vasti_put_text(w, own.crs));
    VASTI_TRY(vasti_put_text(w, own.terrain_crs));
    VASTI_TRY(put_species(w, &own));
    VASTI_TRY(put_rules(w, &own));
    VASTI_TRY(put_images(w, &own));
    VASTI_TRY(vasti_prop_meshes_encode(w, &own));
    VASTI_TRY(vasti_put(w, entries, entry_count, sizeof *entries));
    return vasti_ground_encode(w, own.ground, own.material_names);
}

static vast_result take_species(vasti_reader *r, const vast_host *host, vasti_info_record *record) {
    size_t count = record->info.species_count;
    VASTI_TRY(VASTI_RESERVE(host, record->species, count, r->error));
    VASTI_TRY(VASTI_RESERVE(host, record->species_keys, count, r->error));
    for (size_t i = 0; i < count; i++) {
        const void *key;
        size_t keys;
        VASTI_TRY(vasti_take_struct(r, &record->species.items[i], sizeof(vast_species)));
        VASTI_TRY(vasti_take(r, sizeof(uint64_t), &key, &keys));
        if (keys != 1)
            return vasti_malformed(r);
        record->species_keys.items[i] = *(const uint64_t *)key;
    }
    record->info.species = record->species.items;
    record->info.species_keys = record->species_keys.items;
    return VAST_OK;
}

static vast_result take_rules(vasti_reader *r, const vast_host *host, vasti_info_record *record) {
    VASTI_TRY(VASTI_RESERVE(host, record->rules, record->info.rule_count, r->error));
    for (size_t i = 0; i < record->info.rule_count; i++)
        VASTI_TRY(vasti_take_struct(r, &record->rules.items[i], sizeof(vast_scatter_rule)));
    record->info.rules = record->rules.items;
    return VAST_OK;
}

static vast_result take_images(vasti_reader *r, const vast_host *host, vasti_info_record *record) {
    VASTI_TRY(VASTI_RESERVE(host, record->images, record->info.image_count, r->error));
    for (size_t i = 0; i < record->info.image_count; i++) {
        image_head head;
        const void *pixels;
        size_t count;
        VASTI_TRY(vasti_take_struct(r, &head, sizeof head));
        VASTI_TRY(vasti_take(r, 1, &pixels, &count));
        if (head.pixels_of > i || (head.pixels_of && count))
            return vasti_malformed(r);
        if (head.pixels_of) {
            const vast_density_image *earlier = &record->images.items[head.pixels_of - 1];
            pixels = earlier->pixels;
            count = (size_t)earlier->columns * earlier->rows;
        }
        if ((uint64_t)head.columns * head.rows != count)
            return vasti_malformed(r);
        record->images.items[i] = (vast_density_image){
            pixels, head.columns, head.rows, head.u_m, head.v_m, head.width_m, .depth_m = head.depth_m};
    }
    record->info.images = record->images.items;
    return VAST_OK;
}

static vast_result take_entries(vasti_reader *r, vasti_info_record *record) {
    const void *entries;
    VASTI_TRY(vasti_take(r, sizeof *record->entries, &entries, &record->entry_count));
    record->entries = entries;
    for (size_t i = 1; i < record->entry_count; i++)
        if (!vasti_key_before(&record->entries[i - 1].key, &record->entries[i].key))
            return vasti_malformed(r);
    return record->entry_count <= VAST_MAX_PACK_ENTRIES ? VAST_OK : vasti_malformed(r);
}

vast_result vasti_info_decode(const vast_host *host, vasti_info_record *record, vast_error *error) {
    vasti_reader r = {record->bytes.items, record->bytes.count, error};
    info_head head;
    VASTI_TRY(vasti_take_struct(&r, &head, sizeof head));
    if (head.species_count > r.left / VASTI_LEAST_CHUNK || head.rule_count > r.left / VASTI_LEAST_CHUNK ||
        head.image_count > r.left / VASTI_LEAST_CHUNK ||
        !isfinite(head.map_x + head.map_y + head.min_height_m + head.max_height_m + head.start_x_m + head.start_z_m +
                  head.peak_x_m + head.peak_z_m))
        return vasti_malformed(&r);
    record->info = (vast_pack_info){.struct_size = sizeof record->info,
                                    .world_id = head.world_id,
                                    .layout = &record->layout,
                                    .species_count = (size_t)head.species_count,
                                    .rule_count = (size_t)head.rule_count,
                                    .map_x = head.map_x,
                                    .map_y = head.map_y,
                                    .min_height_m = head.min_height_m,
                                    .max_height_m = head.max_height_m,
                                    .void_count = head.void_count,
                                    .placed_count = head.placed_count,
                                    .start_x_m = head.start_x_m,
                                    .start_z_m = head.start_z_m,
                                    .stamp = head.stamp,
                                    .image_count = (size_t)head.image_count,
                                    .peak_x_m = head.peak_x_m,
                                    .peak_z_m = head.peak_z_m,
                                    .unique_placed_ids = head.unique_placed_ids,
                                    .ground = &record->ground,
                                    .material_names = record->material_names};
    record->ground = (vast_ground_desc){.struct_size = sizeof record->ground};
    VASTI_TRY(vasti_take_struct(&r, &record->layout, sizeof record->layout));
    VASTI_TRY(vasti_take_text(&r, &record->info.crs));
    VASTI_TRY(vasti_take_text(&r, &record->info.terrain_crs));
    VASTI_TRY(take_species(&r, host, record));
    VASTI_TRY(take_rules(&r, host, record));
    VASTI_TRY(take_images(&r, host, record));
    VASTI_TRY(vasti_prop_meshes_decode(&r, host, head.prop_mesh_count, record));
    VASTI_TRY(take_entries(&r, record));
    return head.has_ground ? vasti_ground_decode(&r, host, record) : VAST_OK;
}

void vasti_info_release(const vast_host *host, vasti_info_record *record) {
    VASTI_RELEASE_ARRAY(host, record->bytes);
    VASTI_RELEASE_ARRAY(host, record->species);
    VASTI_RELEASE_ARRAY(host, record->species_keys);
    VASTI_RELEASE_ARRAY(host, record->rules);
    VASTI_RELEASE_ARRAY(host, record->images);
    VASTI_RELEASE_ARRAY(host, record->prop_meshes);
    VASTI_RELEASE_ARRAY(host, record->materials);
}
