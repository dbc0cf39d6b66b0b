#include "world/import/material.h"
#include "world/import/image_area.h"
#include "world/manifest/density_images.h"
#include "world/manifest/material_look.h"
#include "world/manifest/materials.h"
#include "world/text.h"

#include <math.h>
#include <string.h>

static bool is_none(const char *text) {
    return text && strcmp(text, "none") == 0;
}

// The key is a hash of the name, so two branches that add one material give it one key.
static bool start_new(const world *w, const char *name, world_material *material, vast_error *error) {
    *material = (world_material){.ground.struct_size = sizeof material->ground};
    TRY(text_name(name, material->name, sizeof material->name, error));
    uint64_t seed = 0;
    do
        material->ground.key = vast_hash(seed++, material->name, strlen(material->name));
    while (world_material_keyed(w, material->ground.key, &(size_t){0}, error));
    material->ground.bare_share = 1 - material_guess_from(material->name).grass_share;
    return *material->name || fail(error, "a material needs a name");
}

static bool set_look(const world *w, const material_options *options, world_material *material, vast_error *error) {
    if (options->texture)
        *material->texture = '\0';
    if (options->colour)
        material->has_colour = !is_none(options->colour);
    if (!isnan(options->repeat_m))
        material->repeat_m = options->repeat_m;
    if (!isnan(options->grass_share))
        material->ground.bare_share = 1 - options->grass_share;
    return (!options->colour || is_none(options->colour) || colour_parse(options->colour, material->colour, error)) &&
           (!options->texture || is_none(options->texture) || texture_add(w, options->texture, material, error));
}

static bool set_limits(world *w, const material_options *options, vast_ground_material *ground, vast_error *error) {
    bool by_slope = !isnan(options->slope_deg[0]), by_altitude = !isnan(options->altitude_m[0]),
         limited = by_slope || by_altitude || options->image;
    if (options->painted && limited)
        return fail_usage(error, "--painted lies only where a shape paints it, so it takes no limits");
    if (!isnan(options->area[0]) && (!options->image || is_none(options->image)))
        return fail_usage(error, "--image-area needs --image");
    if (options->painted)
        *ground =
            (vast_ground_material){sizeof *ground, ground->key, .only_painted = true, .bare_share = ground->bare_share};
    if (limited)
        ground->only_painted = false;
    if (by_slope)
        material_set_slopes(ground, options->slope_deg);
    if (by_altitude) {
        bool any = isinf(options->altitude_m[0]);
        ground->min_altitude_m = any ? 0 : options->altitude_m[0];
        ground->max_altitude_m = any ? 0 : options->altitude_m[1];
    }
    if (!isnan(options->fade_m))
        ground->fade_m = options->fade_m;
    if (options->image)
        ground->image = 0;
    double area[4];
    return !options->image || is_none(options->image) ||
           (image_area_find(w, options->coords, options->area, area, error) &&
            image_add(w, options->image, area, &ground->image, error));
}

static path describe_limits(const world_material *material) {
    const vast_ground_material *ground = &material->ground;
    path where = path_format("lies");
    if (ground->min_slope != 0 || ground->max_slope != 0)
        where = path_format("%s on slopes from %g to %g degrees", where.text, atan(ground->min_slope) / DEGREE,
                            ground->max_slope != 0 ? atan(ground->max_slope) / DEGREE : 90);
    if (ground->min_altitude_m != 0 || ground->max_altitude_m != 0)
        where = path_format("%s between %g and %g m", where.text, ground->min_altitude_m, ground->max_altitude_m);
    return path_format("%s%s", where.text, ground->image ? " where its image is white" : "");
}

static path describe(const world *w, const world_material *material, bool asked_painted) {
    if (material_covers_all(material))
        return path_format("covers all the ground that no other material does");
    if (!material->ground.only_painted)
        return describe_limits(material);
    bool second = !asked_painted && material_covers_all(w->materials.items);
    return path_format("lies only where a shape paints it%s%s%s", second ? ", since \"" : "",
                       second ? w->materials.items->name : "", second ? "\" covers the rest" : "");
}

bool material_set(world *w, const material_options *options, path *account, vast_error *error) {
    world_material material;
    size_t index;
    bool is_new = !world_material_named(w, options->name, &index, error);
    if (is_new)
        TRY(start_new(w, options->name, &material, error));
    else
        material = w->materials.items[index];
    const world_material old = material;
    TRY(set_look(w, options, &material, error) && set_limits(w, options, &material.ground, error) &&
        world_material_put(w, &material, &index, error));
    TRY(image_drop_if_unused(w, old.texture, error) &&
        (!old.ground.image || image_drop_if_unused(w, w->images.items[old.ground.image - 1].file, error)));
    *account = path_format("%s \"%s\", which %s", is_new ? "added" : "changed", material.name,
                           describe(w, &w->materials.items[index], options->painted || old.ground.only_painted).text);
    return true;
}
