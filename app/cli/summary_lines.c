#include "cli/summary_lines.h"
#include "base/error.h"

#include <stdio.h>

// Of one kind. --json has them all.
enum { MOST_LINES = 40 };

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static bool has(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value) && !json_is_false(value);
}

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

static void print_list(const json_t *list, const char *between) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        fputs(i ? between : "", stdout);
        if (json_is_string(item))
            fputs(json_string_value(item), stdout);
        else
            printf("%.9g", json_number_value(item) + 0.0);
    }
}

static void print_each(const json_t *all, const char *key, const char *label, void (*print)(const json_t *item)) {
    const json_t *list = json_object_get(all, key);
    for (size_t i = 0; i < json_array_size(list) && i < MOST_LINES; i++) {
        printf("%-9s", label);
        print(json_array_get(list, i));
        putchar('\n');
    }
    if (json_array_size(list) > MOST_LINES)
        printf("%-9sand %zu more, which --json lists\n", label, json_array_size(list) - MOST_LINES);
}

static void print_text(const json_t *item) {
    fputs(json_string_value(item), stdout);
}

static void print_inset(const json_t *inset) {
    printf("%.0f by %.0f m, sampled every %g m, at ", number(inset, "width_m"), number(inset, "length_m"),
           number(inset, "spacing_m"));
    print_list(json_object_get(inset, "area"), ",");
}

static void print_terrain(const json_t *all) {
    const json_t *terrain = json_object_get(all, "terrain"), *ring = json_object_get(all, "ring"),
                 *map = json_object_get(all, "map");
    if (has(all, "ring"))
        printf("ring     %g km in radius, and %g km long\n", number(ring, "radius_m") / 1000,
               number(ring, "length_m") / 1000);
    if (number(terrain, "length_m") > 0 || number(terrain, "width_m") > 0)
        printf("terrain  %g by %g km, sampled every %g m; heights %g to %g m; %.0f voids filled\n",
               number(terrain, "width_m") / 1000, number(terrain, "length_m") / 1000, number(terrain, "spacing_m"),
               number(terrain, "min_m"), number(terrain, "max_m"), number(terrain, "voids"));
    else
        puts("terrain  none: level ground without end");
    print_each(terrain, "files", "terrain", print_text);
    if (has(terrain, "area")) {
        fputs("area     ", stdout);
        print_list(json_object_get(terrain, "area"), ",");
        putchar('\n');
    }
    print_each(all, "insets", "inset", print_inset);
    if (number(all, "detail") > 0)
        printf("detail   %g\n", number(all, "detail"));
    printf("map      the land's zero is at %.15g, %.15g\n", number(map, "x"), number(map, "y"));
}

static void print_water(const json_t *water) {
    if (has(water, "sea_m"))
        printf("water    the sea is at %g m\n", number(water, "sea_m"));
    if (number(water, "lakes") > 0)
        printf("water    %.0f lake%s\n", number(water, "lakes"), plural(number(water, "lakes")));
}

static void print_limits(const json_t *entry) {
    if (has(entry, "min_slope_deg") || has(entry, "max_slope_deg"))
        printf("; slopes of %g to %g degrees", number(entry, "min_slope_deg"),
               has(entry, "max_slope_deg") ? number(entry, "max_slope_deg") : 90);
    if (has(entry, "min_altitude_m"))
        printf("; from %g to %g m", number(entry, "min_altitude_m"), number(entry, "max_altitude_m"));
    if (has(entry, "image"))
        fputs("; by an image", stdout);
}

static void print_material(const json_t *material) {
    printf("%s: %s%s", text(material, "name"), text(material, "colour"), has(material, "textured") ? ", textured" : "");
    if (has(material, "painted"))
        fputs("; only where a shape paints it", stdout);
    else
        print_limits(material);
}

static void print_effects(const json_t *effects) {
    const char *gap = "";
    const struct {
        const char *key, *words, *unit;
    } kinds[] = {{"level_m", "level at", " m"},  {"grade", "graded", NULL},     {"smooth", "smoothed", NULL},
                 {"raise_m", "raised by", " m"}, {"water_m", "water at", " m"}, {"grass", "grass times", ""}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!has(effects, kinds[i].key))
            continue;
        printf("%s%s", gap, kinds[i].words);
        if (kinds[i].unit)
            printf(" %g%s", number(effects, kinds[i].key), kinds[i].unit);
        gap = ", ";
    }
    const char *species = has(effects, "species") ? text(effects, "species") : "plants";
    if (has(effects, "density") && number(effects, "density") == 0)
        printf("%sclear of %s", gap, species);
    else if (has(effects, "density"))
        printf("%s%s times %g", gap, species, number(effects, "density"));
    if (has(effects, "material"))
        printf("%spainted with %s", has(effects, "density") ? ", " : gap, text(effects, "material"));
}

static void print_shape(const json_t *shape) {
    double count = number(shape, "count");
    if (has(shape, "name"))
        printf("%s: ", text(shape, "name"));
    if (count > 1)
        printf("%.0f %ss, one at ", count, text(shape, "outline"));
    else
        printf("a %s at ", text(shape, "outline"));
    print_list(json_object_get(shape, "at"), ",");
    fputs("; ", stdout);
    print_effects(json_object_get(shape, "effects"));
}

static void print_species(const json_t *all) {
    const json_t *list = json_object_get(all, "species");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *species = json_array_get(list, i), *lods = json_object_get(species, "lods");
        printf("%-9s%s: %.4g m high; triangles", has(species, "prop") ? "prop" : "species", text(species, "name"),
               number(species, "height_m"));
        for (size_t lod = 0; lod < json_array_size(lods); lod++)
            printf("%s %.0f", lod ? "," : "", number(json_array_get(lods, lod), "triangles"));
        if (has(species, "prop"))
            printf("; %.0f placed", number(species, "placed"));
        putchar('\n');
    }
}

static void print_rule(const json_t *rule) {
    printf("%s, version %.0f: %s, scattered at %g a hectare", text(rule, "key"), number(rule, "version"),
           text(rule, "species"), number(rule, "per_hectare"));
    if (has(rule, "spacing_m"))
        printf(", %g m apart", number(rule, "spacing_m"));
    print_limits(rule);
    if (has(rule, "min_depth_m") || has(rule, "max_depth_m"))
        printf("; in %g to %g m of water", number(rule, "min_depth_m"), number(rule, "max_depth_m"));
    fputs(has(rule, "materials") ? "; on " : "", stdout);
    print_list(json_object_get(rule, "materials"), ", ");
}

static void print_table(const json_t *table) {
    printf("%s, with the key %s", text(table, "name"), text(table, "key"));
}

static void print_item(const json_t *item) {
    // A game chose the name, and it may hold anything.
    for (const char *c = text(item, "name"); *c; c++)
        putchar((unsigned char)*c < ' ' || *c == 0x7f ? '?' : *c);
    printf(": %.0f byte%s", number(item, "bytes"), plural(number(item, "bytes")));
}

void print_save_summary(const json_t *save) {
    printf("save     of the world %s\n", text(save, "world_id"));
    printf("edits    %.0f felled, %.0f planted; %.0f shape%s set, and %.0f of the world's removed\n",
           number(save, "fellings"), number(save, "plantings"), number(save, "shapes"), plural(number(save, "shapes")),
           number(save, "removed_shapes"));
    if (number(save, "unmatched") > 0)
        printf("edits    this version of the world has no place for %.0f of them\n", number(save, "unmatched"));
    print_each(save, "items", "item", print_item);
}

void print_world_summary(const json_t *all) {
    printf("world    %s\n", text(all, "world_id"));
    print_terrain(all);
    print_water(json_object_get(all, "water"));
    print_each(all, "materials", "material", print_material);
    print_each(all, "shapes", "shape", print_shape);
    printf("plants   %.0f placed", number(all, "plants"));
    if (number(all, "props") > 0)
        printf(" (%.0f of them props)", number(all, "props"));
    if (number(all, "scattered_at_most") > 0)
        printf(", and up to %.0f scattered", number(all, "scattered_at_most"));
    putchar('\n');
    print_each(all, "tables", "table", print_table);
    print_species(all);
    print_each(all, "scatter_rules", "rule", print_rule);
    print_each(all, "named_cells", "cell", print_text);
    if (number(all, "files") > 0)
        printf("files    %.0f in cells' folders\n", number(all, "files"));
    if (has(all, "save"))
        print_save_summary(json_object_get(all, "save"));
}
