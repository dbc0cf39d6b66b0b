// The part of a pack's description that follows its entries: all of its ground but the shapes.
#include "base/desc.h"
#include "records.h"

typedef struct ground_head {
    uint64_t struct_size, material_count, has_sea;
    double sea_m, detail;
    uint64_t detail_seed, detail_version;
} ground_head;

vast_result vasti_ground_encode(const vasti_writer *w, const vast_ground_desc *ground, const char *const *names) {
    vast_ground_desc own;
    VASTI_READ(vast_ground_desc, &own, ground, w->error);
    if (own.material_count > VAST_MAX_MATERIALS || own.inset_count > VAST_MAX_INSETS)
        return vasti_fail(w->error, VAST_ERR_LIMIT, "a land has at most %d materials and %d insets", VAST_MAX_MATERIALS,
                          VAST_MAX_INSETS);
    const ground_head head = {sizeof head, own.material_count, own.has_sea,       own.sea_m,
                              own.detail,  own.detail_seed,    own.detail_version};
    VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
    for (size_t i = 0; i < own.material_count; i++) {
        vast_ground_material material;
        VASTI_READ_AT(vast_ground_material, &material, own.materials, i, w->error);
        VASTI_TRY(vasti_put(w, &material, 1, sizeof material));
        VASTI_TRY(vasti_put_text(w, names ? names[i] : NULL));
    }
    return vasti_put(w, own.insets, own.inset_count, sizeof *own.insets);
}

vast_result vasti_ground_decode(vasti_reader *r, const vast_host *host, vasti_info_record *record) {
    vast_ground_desc *ground = &record->ground;
    ground_head head;
    const void *insets;
    VASTI_TRY(vasti_take_struct(r, &head, sizeof head));
    if (head.material_count > VAST_MAX_MATERIALS)
        return vasti_malformed(r);
    size_t count = (size_t)head.material_count;
    VASTI_TRY(VASTI_RESERVE(host, record->materials, count, r->error));
    for (size_t i = 0; i < count; i++) {
        VASTI_TRY(vasti_take_struct(r, &record->materials.items[i], sizeof(vast_ground_material)));
        VASTI_TRY(vasti_take_text(r, &record->material_names[i]));
    }
    VASTI_TRY(vasti_take(r, sizeof *ground->insets, &insets, &ground->inset_count));
    ground->insets = ground->inset_count ? insets : NULL;
    ground->materials = record->materials.items;
    ground->material_count = count;
    ground->has_sea = head.has_sea;
    ground->sea_m = head.sea_m;
    ground->detail = head.detail;
    ground->detail_seed = head.detail_seed;
    ground->detail_version = head.detail_version;
    return ground->inset_count <= VAST_MAX_INSETS ? VAST_OK : vasti_malformed(r);
}
