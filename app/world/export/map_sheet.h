// A map while it is being drawn, and its colours.
#ifndef APP_WORLD_EXPORT_MAP_SHEET_H
#define APP_WORLD_EXPORT_MAP_SHEET_H

#include "base/chart.h"
#include "base/number.h"
#include "world/export/map_plants.h"

enum { MAP_MARGIN = 16, MAP_LINE = 18, MAP_NARROWEST = 728 };

static const vec3s map_paper = {{0.97f, 0.96f, 0.93f}}, map_ink = {{0.16f, 0.17f, 0.2f}},
                   map_rust = {{0.72f, 0.25f, 0.1f}};

typedef struct map_sheet {
    exporting *e;
    relief land;
    canopy plants;
    bool close; // Single plants are drawn, and not their density.
    chart sheet;
    int left; // Of the land on the sheet.
    double lowest_m, highest_m, densest, steepening;
    double contour_m; // Zero: there are none.
    int64_t cells_a_square;
} map_sheet;

// The largest of 1, 2, 5, 10… that is no more than this.
static inline double map_round_down(double value) {
    double power = pow(10, floor(log10(value)));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

// Each share goes from 0 to 1: of the heights, of the densities, and of the depths.
static inline vec3s map_ground_colour(double share) {
    return glms_vec3_lerp((vec3s){{0.80f, 0.70f, 0.53f}}, (vec3s){{0.99f, 0.97f, 0.93f}}, (float)share);
}
static inline vec3s map_with_plants(vec3s ground, double share) {
    vec3s leaves =
        glms_vec3_lerp((vec3s){{0.66f, 0.78f, 0.42f}}, (vec3s){{0.09f, 0.42f, 0.27f}}, (float)clamp(share, 0, 1));
    return glms_vec3_lerp(ground, leaves, (float)(0.7 * sqrt(clamp(4 * share, 0, 1))));
}
static inline vec3s map_water_colour(double share) {
    return glms_vec3_lerp((vec3s){{0.58f, 0.79f, 0.87f}}, (vec3s){{0.17f, 0.42f, 0.67f}}, (float)share);
}
// A pale tint of it, so that shading, plants and lines can be read on it, and paler still on high ground.
static inline vec3s map_material_colour(const uint8_t srgb[3], double height_share) {
    vec3s own = glms_vec3_scale((vec3s){{srgb[0], srgb[1], srgb[2]}}, 1.0f / UINT8_MAX);
    return glms_vec3_scale(glms_vec3_sqrt(own), (float)mix(1, 1.16, height_share));
}

void map_label(const chart *s, int x, int y, float anchor, vec3s colour, const char *text);
void map_outline(const chart *s, int x, int y, int width, int height, vec3s colour);
// Of all that is under the land, on a sheet of this width.
int map_legend_height(const map_sheet *m, int width);
void map_draw_legend(const map_sheet *m);
// Along the top and the left, in the coordinates that the user gives places in.
void map_draw_coordinates(const map_sheet *m);

#endif
