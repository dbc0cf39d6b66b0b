#include "world/manifest/material_look.h"
#include "base/srgb.h"
#include "world/manifest/materials.h"
#include "world/model_file/picture.h"

#include <stb_image.h>
#include <string.h>

// More than the largest picture takes with 16 bits a channel and no compression.
enum { MOST_TEXTURE_BYTES = 600 << 20 };

static const char *format_of(const bytes *content) {
    return picture_format((byte_span){(const uint8_t *)content->items, content->count});
}

static bool decode(const bytes *content, picture *out, vast_error *error) {
    const stbi_uc *data = (const stbi_uc *)content->items;
    if (strcmp(format_of(content), "png") != 0 && strcmp(format_of(content), "jpeg") != 0)
        return fail(error, "it is not a JPEG or a PNG; convert it to one");
    if (!stbi_info_from_memory(data, (int)content->count, &out->width, &out->height, NULL))
        return fail(error, "it is damaged or cut off, or is a rare kind of JPEG; save it again");
    if (out->width > VAST_MAX_TEXTURE_SIDE || out->height > VAST_MAX_TEXTURE_SIDE)
        return fail(error, "it has %d by %d pixels, and the limit is %d a side", out->width, out->height,
                    VAST_MAX_TEXTURE_SIDE);
    out->pixels = stbi_load_from_memory(data, (int)content->count, &out->width, &out->height, NULL, 4);
    return out->pixels || fail(error, "it is damaged or cut off (%s)", stbi_failure_reason());
}

// Free the content and the pixels whatever this returns.
static bool load(const char *file, bytes *content, picture *out, vast_error *error) {
    path real;
    struct stat status;
    TRY(file_find(file, &real, error));
    if (stat(real.text, &status) == 0 && status.st_size > MOST_TEXTURE_BYTES)
        return fail(error, "%s is larger than the limit of %d MiB", file, MOST_TEXTURE_BYTES >> 20);
    return file_read(real.text, content, error) && (decode(content, out, error) || blame(error, "%s", file));
}

bool texture_add(const world *w, const char *file, world_material *material, vast_error *error) {
    bytes content = {0};
    picture read = {0};
    bool ok = load(file, &content, &read, error);
    if (ok) {
        // Named for its bytes, so that two materials share one, and two branches never clash.
        snprintf(material->texture, sizeof material->texture, "%s.%s",
                 key_format(vast_hash(0, content.items, content.count)).text,
                 *format_of(&content) == 'p' ? "png" : "jpg");
        ok = file_write(folder_staged(&w->folder, path_format("images/%s", material->texture).text).text, content.items,
                        content.count, error);
    }
    free(read.pixels);
    free(content.items);
    return ok;
}

// In linear light, as the eye would blur it.
static float mean_of(const picture *p, size_t channel) {
    size_t counts[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < picture_texels(p); i++)
        counts[p->pixels[4 * i + channel]]++;
    double sum = 0;
    for (int value = 0; value <= UINT8_MAX; value++)
        sum += (double)counts[value] * srgb_to_linear((uint8_t)value);
    return (float)(sum / (double)picture_texels(p));
}

static void set_mean(picture *p, size_t channel, uint8_t wanted) {
    float mean = mean_of(p, channel);
    uint8_t scaled[UINT8_MAX + 1];
    for (int value = 0; value <= UINT8_MAX; value++)
        scaled[value] = mean > 0
                            ? srgb_from_linear(fminf(srgb_to_linear((uint8_t)value) * srgb_to_linear(wanted) / mean, 1))
                            : wanted;
    for (size_t i = 0; i < picture_texels(p); i++)
        p->pixels[4 * i + channel] = scaled[p->pixels[4 * i + channel]];
}

bool material_look_read(const world *w, const world_material *material, vast_material_look *look, vast_error *error) {
    const material_guess guess = material_guess_from(material->name);
    *look = (vast_material_look){.struct_size = sizeof *look, .repeat_m = material->repeat_m, .colour[3] = UINT8_MAX};
    memcpy(look->colour, material->has_colour ? material->colour : guess.colour, sizeof guess.colour);
    if (!*material->texture)
        return true;
    bytes content = {0};
    picture read = {0};
    bool ok = load(path_format("%s/images/%s", w->folder.root.text, material->texture).text, &content, &read, error);
    free(content.items);
    TRY(ok);
    for (size_t channel = 0; channel < sizeof guess.colour; channel++) {
        if (material->has_colour)
            set_mean(&read, channel, material->colour[channel]);
        look->colour[channel] = srgb_from_linear(mean_of(&read, channel));
    }
    // Ground has no holes.
    for (size_t i = 0; i < picture_texels(&read); i++)
        read.pixels[4 * i + 3] = UINT8_MAX;
    look->texture = (vast_model_texture){(uint32_t)read.width, (uint32_t)read.height, read.pixels};
    return true;
}
