#include "world/manifest/density_images.h"
#include "world/manifest/fields.h"

#include <math.h>
#include <stb_image.h>
#include <string.h>

#define FARTHEST_IMAGE_M 1e300 // So that its size, and its distance from the origin, are finite.

static bool has_png_mark(FILE *file) {
    char mark[4];
    return fread(mark, sizeof mark, 1, file) == 1 && memcmp(mark, "\x89PNG", sizeof mark) == 0 &&
           fseek(file, 0, SEEK_SET) == 0;
}

// White is the full density. Black and clear are none.
static bool decode(FILE *file, vast_density_image *out, vast_error *error) {
    int columns, rows, channels;
    if (!has_png_mark(file) || !stbi_info_from_file(file, &columns, &rows, &channels))
        return fail(error, "it is not a PNG, or is damaged; save it as PNG");
    if (columns > MOST_IMAGE_SIDE || rows > MOST_IMAGE_SIDE)
        return fail(error, "it has %d by %d pixels, and the limit is %d a side", columns, rows, MOST_IMAGE_SIDE);
    stbi_uc *grey_and_alpha = stbi_load_from_file(file, &columns, &rows, &channels, 2);
    if (!grey_and_alpha)
        return fail(error, "it is damaged or cut off (%s)", stbi_failure_reason());
    size_t count = (size_t)columns * (size_t)rows;
    uint8_t *pixels = allocate(count, 1);
    for (size_t i = 0; i < count; i++)
        pixels[i] = (uint8_t)((grey_and_alpha[2 * i] * grey_and_alpha[2 * i + 1] + 127) / 255);
    stbi_image_free(grey_and_alpha);
    *out = (vast_density_image){.pixels = pixels, .columns = (uint32_t)columns, .rows = (uint32_t)rows};
    return true;
}

static bool load(const char *name, vast_density_image *out, vast_error *error) {
    path real;
    TRY(file_find(name, &real, error));
    FILE *file = fopen(real.text, "rb");
    if (!file)
        return fail_on_file(error, name);
    bool ok = decode(file, out, error) || blame(error, "%s", name);
    fclose(file);
    return ok;
}

bool image_add(world *w, const char *file, const double area[4], uint64_t *number, vast_error *error) {
    vast_density_image image = {0};
    bytes content = {0};
    bool ok = load(file, &image, error) && file_read(file, &content, error);
    if (ok) {
        // Named for its bytes, so that two rules share one, and two branches never clash.
        world_image added = {.west = area[0], .south = area[1], .east = area[2], .north = area[3]};
        key_text key = key_format(vast_hash(0, content.items, content.count));
        snprintf(added.file, sizeof added.file, "%s.png", key.text);
        path name = path_format("images/%s", added.file), staged = folder_staged(&w->folder, name.text);
        ok = file_write(staged.text, content.items, content.count, error);
        PUSH(w->images, added);
        *number = w->images.count;
    }
    free((void *)image.pixels);
    free(content.items);
    return ok;
}

static bool is_image(const world *w, uint64_t number, const char *file) {
    return number && strcmp(w->images.items[number - 1].file, file) == 0;
}

bool image_drop_if_unused(const world *w, const char *file, vast_error *error) {
    bool used = !*file;
    for (size_t i = 0; i < w->rules.count; i++)
        used |= is_image(w, w->rules.items[i].image, file);
    for (size_t i = 0; i < w->materials.count; i++)
        used |=
            is_image(w, w->materials.items[i].ground.image, file) || strcmp(w->materials.items[i].texture, file) == 0;
    return used || folder_stage_removal(&w->folder, path_format("images/%s", file).text, error);
}

bool image_read(const world *w, const world_image *image, vast_density_image *out, vast_error *error) {
    path name = path_format("%s/images/%s", w->folder.root.text, image->file);
    TRY(load(name.text, out, error));
    image_place(w, image, out);
    return true;
}

size_t image_first_of_file(const world *w, size_t index) {
    size_t first = 0;
    while (strcmp(w->images.items[first].file, w->images.items[index].file) != 0)
        first++;
    return first;
}

bool image_read_shared(const world *w, const world *source, size_t index, vast_density_image *all, vast_error *error) {
    const size_t first = image_first_of_file(w, index);
    if (first == index)
        return image_read(source, &w->images.items[index], &all[index], error);
    all[index] = all[first];
    image_place(source, &w->images.items[index], &all[index]);
    return true;
}

void images_free(const world *w, vast_density_image *all) {
    for (size_t i = 0; all && i < w->images.count; i++)
        if (image_first_of_file(w, i) == i)
            free((void *)all[i].pixels);
    free(all);
}

void image_place(const world *w, const world_image *image, vast_density_image *out) {
    out->u_m = image->west - w->map_x;
    out->v_m = w->map_y - image->north;
    out->width_m = image->east - image->west;
    out->depth_m = image->north - image->south;
}

static bool read_image(world *w, json_t *entry, vast_error *error) {
    world_image image;
    const field fields[] = {{"file", FIELD_FILE, image.file, true},
                            {"west", FIELD_NUMBER, &image.west, true},
                            {"south", FIELD_NUMBER, &image.south, true},
                            {"east", FIELD_NUMBER, &image.east, true},
                            {"north", FIELD_NUMBER, &image.north, true}};
    TRY(fields_read(entry, fields, COUNT_OF(fields), error));
    if (!(image.west < image.east && image.south < image.north))
        return fail(error, "west must be less than east, and south less than north");
    if (fmax(fmax(-image.west, image.east), fmax(-image.south, image.north)) > FARTHEST_IMAGE_M)
        return fail(error, "its area is out of range");
    PUSH(w->images, image);
    return true;
}

bool image_from_json(world *w, json_t *entry, uint64_t *number, vast_error *error) {
    TRY(read_image(w, entry, error) || blame(error, "\"image\""));
    *number = w->images.count;
    return true;
}

json_t *image_to_json(const world *w, uint64_t number) {
    const world_image *image = &w->images.items[number - 1];
    return json_pack("{s:s, s:f, s:f, s:f, s:f}", "file", image->file, "west", image->west, "south", image->south,
                     "east", image->east, "north", image->north);
}
