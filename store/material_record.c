// What a material looks like. A photograph hardly compresses as it is, so its texels are stored as four planes of
// differences: from the texel before, and for red and blue from green's difference too.
#include "base/desc.h"
#include "records.h"

#include <stdbool.h>
#include <string.h>

#define USUAL_REPEAT_M 4.0

enum { CHANNELS = 4, GREEN = 1 };

typedef struct material_head {
    uint64_t struct_size;
    uint32_t width, height;
    double repeat_m;
    uint8_t colour[CHANNELS];
    uint32_t reserved;
} material_head;

static bool is_sound(const material_head *head) {
    return head->width <= VAST_MAX_TEXTURE_SIDE && head->height <= VAST_MAX_TEXTURE_SIDE &&
           !head->width == !head->height && head->repeat_m > 0 && head->repeat_m <= VAST_MAX_SHAPE_M;
}

static void to_planes(const uint8_t *texel, size_t count, uint8_t *planes) {
    uint8_t last[CHANNELS] = {0};
    for (size_t i = 0; i < count; i++, texel += CHANNELS) {
        int green = texel[GREEN] - last[GREEN];
        for (size_t c = 0; c < CHANNELS; c++) {
            planes[c * count + i] = (uint8_t)(texel[c] - last[c] - (c % 2 ? 0 : green));
            last[c] = texel[c];
        }
    }
}

static void from_planes(const uint8_t *planes, size_t count, uint8_t *texel) {
    uint8_t last[CHANNELS] = {0};
    for (size_t i = 0; i < count; i++, texel += CHANNELS)
        for (size_t c = 0; c < CHANNELS; c++)
            texel[c] = last[c] = (uint8_t)(last[c] + planes[c * count + i] + (c % 2 ? 0 : planes[GREEN * count + i]));
}

vast_result vasti_material_encode(const vasti_writer *w, const vast_material_look *look) {
    vast_material_look own;
    VASTI_READ(vast_material_look, &own, look, w->error);
    if (own.reserved)
        return vasti_fail(w->error, VAST_ERR_VERSION, "a vast_material_look has a reserved word that is not zero");
    material_head head = {.struct_size = sizeof head,
                          .width = own.texture.width,
                          .height = own.texture.height,
                          .repeat_m = vasti_or(own.repeat_m, USUAL_REPEAT_M)};
    memcpy(head.colour, own.colour, sizeof head.colour);
    if (!is_sound(&head) || (head.width && !own.texture.pixels))
        return vasti_fail(w->error, VAST_ERR_ARGUMENT, "the material's texture or repeat_m is out of range");
    size_t count = (size_t)head.width * head.height, planes_at;
    VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
    VASTI_TRY(vasti_put_room(w, count, CHANNELS, &planes_at));
    to_planes(own.texture.pixels, count, w->out->items + planes_at);
    return VAST_OK;
}

vast_result vasti_material_decode(const vast_host *host, const vasti_bytes *bytes, vasti_material_record *record,
                                  vast_error *error) {
    vasti_reader r = {bytes->items, bytes->count, error};
    material_head head;
    const void *planes;
    size_t count;
    VASTI_TRY(vasti_take_struct(&r, &head, sizeof head));
    VASTI_TRY(vasti_take(&r, CHANNELS, &planes, &count));
    if (!is_sound(&head) || head.reserved || (size_t)head.width * head.height != count)
        return vasti_malformed(&r);
    VASTI_TRY(VASTI_RESERVE(host, record->pixels, count * CHANNELS, error));
    from_planes(planes, count, record->pixels.items);
    record->look = (vast_material_look){.struct_size = sizeof record->look,
                                        .texture = {head.width, head.height, count ? record->pixels.items : NULL},
                                        .repeat_m = head.repeat_m};
    memcpy(record->look.colour, head.colour, sizeof head.colour);
    return VAST_OK;
}
