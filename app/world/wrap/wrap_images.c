#include "world/model_file/picture.h"
#include "world/wrap/wrap_write.h"

#include <string.h>

wrap_image wrap_image_unchanged(asset *source, size_t image) {
    wrap_image found = {.name = source->images.items[image - 1].name};
    vast_error why;
    if (!asset_image_content(source, image, &found.content, &why))
        notice("%s; the ring refers to it by that name", why.message);
    found.format = picture_format(found.content);
    return found;
}

static void apply_tint(picture *p, vec4s tint) {
    uint8_t tinted[4][UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) {
        for (int channel = 0; channel < 3; channel++)
            tinted[channel][i] = srgb_from_linear(srgb_to_linear((uint8_t)i) * tint.raw[channel]);
        tinted[3][i] = (uint8_t)lroundf((float)i * tint.w);
    }
    for (size_t i = 0; i < 4 * picture_texels(p); i++)
        p->pixels[i] = tinted[i % 4][p->pixels[i]];
}

static void add_mirror_image(picture *p, bool across, bool down) {
    picture both = {.width = p->width << across, .height = p->height << down};
    uint8_t *to = both.pixels = allocate(picture_texels(&both), 4);
    for (int y = 0; y < both.height; y++)
        for (int x = 0; x < both.width; x++, to += 4) {
            size_t row = (size_t)(y < p->height ? y : both.height - 1 - y),
                   column = (size_t)(x < p->width ? x : both.width - 1 - x);
            memcpy(to, p->pixels + 4 * (row * (size_t)p->width + column), 4);
        }
    free(p->pixels);
    *p = both;
}

// Gives whether that changed it.
static bool follow(const wrap_recipe *recipe, picture *p) {
    if (recipe->tinted)
        apply_tint(p, recipe->tint);
    bool cut = recipe->cut && picture_least_alpha(p) < UINT8_MAX;
    if (cut)
        picture_move_cutoff(p, recipe->cutoff);
    if (recipe->mirror_u || recipe->mirror_v)
        add_mirror_image(p, recipe->mirror_u, recipe->mirror_v);
    return recipe->tinted || cut || recipe->mirror_u || recipe->mirror_v ||
           (recipe->mask && recipe->mask != recipe->image);
}

static wrap_image make(wrap_images *images, const wrap_recipe *recipe) {
    wrap_image made = wrap_image_unchanged(images->source, recipe->image ? recipe->image : recipe->mask);
    asset_material sources = {.maps[ASSET_COLOUR_MAP].image = recipe->image,
                              .maps[ASSET_OPACITY_MAP].image = recipe->mask};
    picture p;
    vast_error why;
    if (!made.content.size)
        return made;
    if (!picture_of_material(images->source, &sources, MOST_MODEL_TEXELS, &p, &why)) {
        notice("%s is passed on as it is, with no cut-out: %s", made.name, why.message);
        return made;
    }
    if (follow(recipe, &p) || (strcmp(made.format, "png") != 0 && strcmp(made.format, "jpeg") != 0)) {
        bytes png = picture_as_png(&p);
        PUSH(images->encoded, png.items);
        made.content = (byte_span){(const uint8_t *)png.items, png.count};
        made.format = "png";
    }
    made.has_holes = picture_least_alpha(&p) <= UINT8_MAX / 2;
    made.holds_normals = picture_holds_normals(&p);
    free(p.pixels);
    return made;
}

size_t wrap_images_add(wrap_images *images, const wrap_recipe *recipe) {
    vec4s tint = recipe->tinted ? recipe->tint : glms_vec4_one();
    path words = path_format("%zu %zu %a %a %a %a %a %d %d", recipe->image,
                             recipe->mask == recipe->image ? 0 : recipe->mask, tint.x, tint.y, tint.z, tint.w,
                             recipe->cut ? recipe->cutoff : 0.5, recipe->mirror_u, recipe->mirror_v);
    if (!images->made)
        images->made = memory_granted(json_object());
    if (!json_object_get(images->made, words.text)) {
        json_object_set_new(images->made, words.text, json_integer((json_int_t)images->all.count));
        PUSH(images->all, make(images, recipe));
    }
    return (size_t)json_integer_value(json_object_get(images->made, words.text));
}

void wrap_images_destroy(wrap_images *images) {
    for (size_t i = 0; i < images->encoded.count; i++)
        free(images->encoded.items[i]);
    free(images->encoded.items);
    free(images->all.items);
    json_decref(images->made);
}
