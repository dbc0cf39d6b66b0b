#include "world/geo/coords.h"

#include <math.h>
#include <string.h>

coords coords_of_pack(coords_kind kind, const vast_pack_info *info) {
    if (!info)
        return (coords){.kind = kind};
    return (coords){.kind = kind,
                    .terrain_crs = info->terrain_crs,
                    .map_crs = info->crs,
                    .map_x = info->map_x,
                    .map_y = info->map_y};
}

void coords_close(coords *c) {
    geo_route_close(&c->to_map);
    geo_route_close(&c->from_map);
}

bool coords_kind_parse(const char *text, coords_kind *out, vast_error *error) {
    static const char *const names[] = {[COORDS_TERRAIN] = "terrain", [COORDS_MAP] = "map", [COORDS_LAND] = "land"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(text, names[i]) == 0) {
            *out = (coords_kind)i;
            return true;
        }
    return fail_usage(error, "it is map, land or terrain, and not \"%s\"", text);
}

static bool is_projected(const coords *c) {
    return c->kind == COORDS_TERRAIN && c->terrain_crs && *c->terrain_crs;
}

bool coords_to_map(coords *c, double *x, double *y, vast_error *error) {
    if (c->kind == COORDS_LAND)
        *x = c->map_x + *x, *y = c->map_y - *y;
    if (!is_projected(c))
        return true;
    c->has_to_map = c->has_to_map || geo_route_open(&c->to_map, c->terrain_crs, c->map_crs, error);
    TRY(c->has_to_map);
    double given_x = *x, given_y = *y;
    return geo_route_apply(&c->to_map, x, y, error) ||
           fail(error, "%.10g, %.10g is not a place on this world's map; give %s, or use --coords map or land", given_x,
                given_y, coords_meaning(c));
}

bool coords_from_map(coords *c, double *x, double *y, vast_error *error) {
    if (c->kind == COORDS_LAND)
        *x = *x - c->map_x, *y = c->map_y - *y;
    if (!is_projected(c))
        return true;
    c->has_from_map = c->has_from_map || geo_route_open(&c->from_map, c->map_crs, c->terrain_crs, error);
    return c->has_from_map && geo_route_apply(&c->from_map, x, y, error);
}

// The land's own metres do not go by way of the map, whose large numbers would round them.
bool coords_to_land(coords *c, double *x, double *y, vast_error *error) {
    if (c->kind == COORDS_LAND)
        return true;
    TRY(coords_to_map(c, x, y, error));
    *x = *x - c->map_x, *y = c->map_y - *y;
    return true;
}

bool coords_from_land(coords *c, double *x, double *y, vast_error *error) {
    if (c->kind == COORDS_LAND)
        return true;
    *x = c->map_x + *x, *y = c->map_y - *y;
    return coords_from_map(c, x, y, error);
}

bool coords_area_to_map(coords *c, const double given[4], double out[4], vast_error *error) {
    if (!(given[0] < given[2]) || !(given[1] < given[3] || (c->kind == COORDS_LAND && given[1] > given[3])))
        return fail_usage(error, "in an area, west must be less than east, and south than north");
    // A parallel is curved on the map, so its middle can lie beyond both its ends.
    const int steps = is_projected(c) ? 16 : 1;
    double box[4] = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int j = 0; j <= steps; j++)
        for (int i = 0; i <= steps; i += j % steps ? steps : 1) {
            double x = i == steps ? given[2] : given[0] + (given[2] - given[0]) * i / steps,
                   y = j == steps ? given[3] : given[1] + (given[3] - given[1]) * j / steps;
            TRY(coords_to_map(c, &x, &y, error));
            box[0] = fmin(box[0], x), box[1] = fmin(box[1], y);
            box[2] = fmax(box[2], x), box[3] = fmax(box[3], y);
        }
    memcpy(out, box, sizeof box);
    return true;
}

const char *coords_meaning(const coords *c) {
    if (c->kind == COORDS_LAND)
        return "the land's X then Z, in metres";
    if (c->kind == COORDS_MAP)
        return "the map's easting then northing, in metres";
    return is_projected(c) && geo_crs_unit_m(c->terrain_crs) == 0 ? "longitude then latitude, as in the terrain's file"
                                                                  : "easting then northing, as in the terrain's file";
}
