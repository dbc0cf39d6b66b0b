#include "world/model_file/picture.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>
#include <webp/decode.h>

const char *picture_format(byte_span content) {
    static const struct {
        const char *format, *mark;
        size_t offset;
    } marks[] = {{"png", "\x89PNG", 0}, {"jpeg", "\xff\xd8\xff", 0}, {"webp", "WEBP", 8}, {"ktx2", "KTX 20", 1}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (content.size >= marks[i].offset + strlen(marks[i].mark) &&
            memcmp(content.data + marks[i].offset, marks[i].mark, strlen(marks[i].mark)) == 0)
            return marks[i].format;
    return "";
}

static bool decode_webp(byte_span content, picture *out) {
    out->pixels = allocate(picture_texels(out), 4);
    if (WebPDecodeRGBAInto(content.data, content.size, out->pixels, 4 * picture_texels(out), 4 * out->width))
        return true;
    free(out->pixels);
    out->pixels = NULL;
    return false;
}

bool picture_of_image(asset *a, size_t image, size_t room, picture *out, vast_error *error) {
    const char *name = a->images.items[image - 1].name;
    byte_span content;
    *out = (picture){0};
    TRY(asset_image_content(a, image, &content, error));
    bool webp = strcmp(picture_format(content), "webp") == 0;
    if (!content.size || content.size > INT32_MAX ||
        !(webp ? WebPGetInfo(content.data, content.size, &out->width, &out->height)
               : stbi_info_from_memory(content.data, (int)content.size, &out->width, &out->height, NULL)))
        return fail(error, "texture %s is not PNG, JPEG, WebP, TGA or BMP; convert it to one", name);
    // A BMP whose top row is first has a negative height.
    if (out->width > VAST_MAX_TEXTURE_SIDE || out->height > VAST_MAX_TEXTURE_SIDE || out->width < 1 ||
        out->height == 0 || out->height < -VAST_MAX_TEXTURE_SIDE)
        return fail(error, "texture %s is %d by %d; the limit is %d", name, out->width, out->height,
                    VAST_MAX_TEXTURE_SIDE);
    if ((size_t)out->width * (size_t)abs(out->height) > room)
        return fail(error, "its textures have more than the limit of %d texels in all", MOST_MODEL_TEXELS);
    if (webp)
        return decode_webp(content, out) || fail(error, "texture %s is damaged, cut off or animated", name);
    out->pixels = stbi_load_from_memory(content.data, (int)content.size, &out->width, &out->height, NULL, 4);
    return out->pixels || fail(error, "texture %s is damaged: %s", name, stbi_failure_reason());
}

uint8_t picture_least_alpha(const picture *p) {
    uint8_t least = UINT8_MAX;
    for (size_t i = 0; i < picture_texels(p); i++)
        least = p->pixels[4 * i + 3] < least ? p->pixels[4 * i + 3] : least;
    return least;
}

// The texel of `p` that lies where this one does in a picture of another size.
static const uint8_t *texel_under(const picture *p, const picture *other, size_t x, size_t y) {
    size_t row = y * (size_t)p->height / (size_t)other->height, column = x * (size_t)p->width / (size_t)other->width;
    return p->pixels + 4 * (row * (size_t)p->width + column);
}

// A mask is its alpha if it has any, and otherwise its grey. The result is as fine as the finer of the two.
static picture masked(const picture *colours, const picture *mask) {
    picture both = picture_texels(mask) > picture_texels(colours) ? *mask : *colours;
    size_t channel = picture_least_alpha(mask) < UINT8_MAX ? 3 : 1;
    uint8_t *texel = both.pixels = allocate(picture_texels(&both), 4);
    for (size_t y = 0; y < (size_t)both.height; y++)
        for (size_t x = 0; x < (size_t)both.width; x++, texel += 4) {
            memcpy(texel, texel_under(colours, &both, x, y), 3);
            texel[3] = texel_under(mask, &both, x, y)[channel];
        }
    return both;
}

bool picture_of_material(asset *a, const asset_material *material, size_t room, picture *out, vast_error *error) {
    size_t colour = material->maps[ASSET_COLOUR_MAP].image, opacity = material->maps[ASSET_OPACITY_MAP].image;
    if (!opacity || opacity == colour)
        return picture_of_image(a, colour, room, out, error);
    picture colours = {0}, mask = {0};
    const picture white = {1, 1, (uint8_t[]){UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    bool ok = (!colour || picture_of_image(a, colour, room, &colours, error)) &&
              picture_of_image(a, opacity, room, &mask, error);
    *out = ok ? masked(colour ? &colours : &white, &mask) : (picture){0};
    free(colours.pixels);
    free(mask.pixels);
    return ok;
}

void picture_move_cutoff(picture *p, float cutoff) {
    uint8_t moved[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) {
        float alpha = (float)i / UINT8_MAX;
        moved[i] = (uint8_t)(cutoff <= 0      ? UINT8_MAX
                             : alpha < cutoff ? lroundf(127 * alpha / cutoff)
                                              : UINT8_MAX - lroundf(127 * (1 - alpha) / fmaxf(1 - cutoff, 1e-6f)));
    }
    for (size_t i = 0; i < picture_texels(p); i++)
        p->pixels[4 * i + 3] = moved[p->pixels[4 * i + 3]];
}

bool picture_holds_normals(const picture *p) {
    double excess = 0; // Of blue over the mean of red and green. It is 127 on a flat normal map.
    for (const uint8_t *texel = p->pixels; texel < p->pixels + 4 * picture_texels(p); texel += 4)
        excess += texel[2] - (texel[0] + texel[1]) / 2.0;
    return excess > 32 * (double)picture_texels(p);
}

static void append(void *to, void *data, int size) {
    bytes *png = to;
    RESERVE(*png, png->count + (size_t)size);
    memcpy(png->items + png->count, data, (size_t)size);
    png->count += (size_t)size;
}

bytes picture_as_png(const picture *p) {
    bytes png = {0};
    stbi_write_png_to_func(append, &png, p->width, p->height, 4, p->pixels, 0);
    png.items = memory_granted(png.items);
    return png;
}
