// Shaded relief in its materials' colours, with water, plants, props and the cells, and a legend below.
#include "base/png.h"
#include "world/export/map_sheet.h"

#define COARSEST_CONTOURS_M 12

enum { FEWEST_PIXELS = 64, MOST_PIXELS = 8192, CLOSEST_LINES_PX = 24, NARROWEST_NAMED_CELL_PX = 80 };

static void find_ranges(map_sheet *m) {
    double slopes = 0, count = 0, sum = 0, squares = 0;
    m->lowest_m = INFINITY, m->highest_m = -INFINITY;
    for (size_t i = 0; i < (size_t)m->land.width * (size_t)m->land.height; i++) {
        const relief_point *p = &m->land.points[i];
        m->lowest_m = fmin(m->lowest_m, p->height_m);
        m->highest_m = fmax(m->highest_m, p->height_m);
        slopes += hypotf(p->east, p->south);
        count += !isnan(p->height_m);
        sum += p->per_hectare, squares += (double)p->per_hectare * p->per_hectare;
    }
    if (count == 0)
        m->lowest_m = m->highest_m = 0;
    // The scale ends at about twice the density that the average plant stands in, so one thicket does not wash out the
    // rest.
    m->densest = sum > 0 ? map_round_down(3 * squares / sum) : 0;
    // Gentle country is made steeper, or it would show no relief. Close up, that would blacken every bank.
    m->steepening = slopes > 0 ? clamp(0.33 * count / slopes, 1, m->close ? 2.5 : 8) : 1;
    double range_m = m->highest_m - m->lowest_m;
    m->contour_m = range_m >= 1 && m->land.step_m <= COARSEST_CONTOURS_M ? map_round_down(range_m / 10) : 0;
}

// How much of a contour line a pixel has. They fade where they would crowd together, and level ground has none.
static float contour_at(const map_sheet *m, const relief_point *p) {
    double pixel_rise_m = hypotf(p->east, p->south) * m->land.step_m;
    if (m->contour_m == 0 || !(pixel_rise_m > 0.002 * m->land.step_m))
        return 0;
    double off_px = fabs(remainder(p->height_m, m->contour_m)) / pixel_rise_m;
    return (float)(clamp(1 - off_px, 0, 1) * smoothstep(2, 6, m->contour_m / pixel_rise_m));
}

static float light_at(const map_sheet *m, const relief_point *p) {
    // From the north-west, as on every relief map.
    const vec3s sun = glms_vec3_normalize((vec3s){{-1, 1.5f, -1}}),
                normal = glms_vec3_normalize((vec3s){{-p->east, (float)(1 / m->steepening), -p->south}});
    return 0.4f + 0.57f * fmaxf(glms_vec3_dot(normal, sun), 0) / sun.y;
}

static vec3s land_colour(const map_sheet *m, const relief_point *p) {
    double range_m = m->highest_m - m->lowest_m, density = m->densest > 0 ? p->per_hectare / m->densest : 0;
    double high = range_m >= 1 ? (p->height_m - m->lowest_m) / range_m : 0.5;
    vec3s colour = isnan(p->height_m) ? map_paper : map_ground_colour(high);
    if (p->paint[3]) {
        uint8_t own[3];
        for (int c = 0; c < 3; c++)
            own[c] = (uint8_t)fmin(UINT8_MAX * (double)p->paint[c] / p->paint[3], UINT8_MAX);
        colour = glms_vec3_lerp(colour, map_material_colour(own, high), (float)p->paint[3] / UINT8_MAX);
    }
    colour = glms_vec3_scale(map_with_plants(colour, density), light_at(m, p) * (1 - 0.22f * contour_at(m, p)));
    vec3s water = map_with_plants(map_water_colour((double)p->deep / UINT8_MAX), density / 8);
    return glms_vec3_lerp(colour, water, (float)p->wet / UINT8_MAX);
}

// Crowns take some of the light of the ground, or a forest would hide its hills.
static vec3s under_canopy(vec3s ground, float light, const canopy_point *c) {
    vec3s own =
        glms_vec3_scale((vec3s){{c->colour[0], c->colour[1], c->colour[2]}}, (0.35f + 0.67f * light) / UINT8_MAX);
    return glms_vec3_lerp(glms_vec3_scale(ground, 1 - 0.3f * (float)c->shadow / UINT8_MAX), own,
                          (float)c->cover / UINT8_MAX);
}

static void draw_land(const map_sheet *m) {
    size_t i = 0;
    for (int y = 0; y < m->land.height; y++)
        for (int x = 0; x < m->land.width; x++, i++) {
            vec3s colour = land_colour(m, &m->land.points[i]);
            chart_fill(&m->sheet, m->left + x, MAP_MARGIN + y, 1, 1,
                       m->plants.points ? under_canopy(colour, light_at(m, &m->land.points[i]), &m->plants.points[i])
                                        : colour,
                       1);
        }
}

// The pixel of the land where a cell starts, or the nearest.
static int column_of(const map_sheet *m, int64_t cell) {
    return (int)clamp(round(((double)cell * m->e->info->layout->cell_m - m->e->area.west) / m->land.step_m), 0,
                      m->land.width);
}
static int row_of(const map_sheet *m, int64_t cell) {
    return (int)clamp(round(((double)cell * m->e->info->layout->cell_m - m->e->area.north) / m->land.step_m), 0,
                      m->land.height);
}

static void draw_grid(map_sheet *m) {
    double cell_m = m->e->info->layout->cell_m;
    int64_t stride = 1;
    while ((double)stride * cell_m < CLOSEST_LINES_PX * m->land.step_m)
        stride *= 2;
    m->cells_a_square = stride;
    double square_m = (double)stride * cell_m;
    for (int64_t x = llround(ceil(m->e->area.west / square_m)) * stride; column_of(m, x) < m->land.width; x += stride)
        chart_fill(&m->sheet, m->left + column_of(m, x), MAP_MARGIN, 1, m->land.height, map_ink, 0.18f);
    for (int64_t z = llround(ceil(m->e->area.north / square_m)) * stride; row_of(m, z) < m->land.height; z += stride)
        chart_fill(&m->sheet, m->left, MAP_MARGIN + row_of(m, z), m->land.width, 1, map_ink, 0.18f);
}

static bool has_folder(const map_sheet *m, int64_t x, int64_t z) {
    vast_cell_key key = export_wrap(m->e, (vast_cell_key){.grid = VAST_GRID_PLANTS, .x = x, .z = z});
    return vast_pack_find(m->e->pack, &key);
}

// The cells that have a folder: each with its name, or just their border where they are small.
static void draw_cells(const map_sheet *m) {
    const chart *s = &m->sheet;
    bool small = m->cells_a_square > 1;
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(m->e->pack, &count);
    for (size_t i = 0; i < count; i++) {
        const vast_cell_key *key = &entries[i].key;
        if (!export_wants_cell(m->e, key, 0))
            continue;
        double cell_m = m->e->info->layout->cell_m;
        int64_t across = llround(export_unwrap(m->e, ((double)key->x + 0.5) * cell_m) / cell_m - 0.5);
        int x = m->left + column_of(m, across), width = column_of(m, across + 1) - column_of(m, across),
            y = MAP_MARGIN + row_of(m, key->z), height = row_of(m, key->z + 1) - row_of(m, key->z);
        for (int far = 0; far <= 1; far++) {
            if (!small || !has_folder(m, key->x + 2 * far - 1, key->z))
                chart_fill(s, x + far * width, y, 1, height + 1, map_rust, 1);
            if (!small || !has_folder(m, key->x, key->z + 2 * far - 1))
                chart_fill(s, x, y + far * height, width + 1, 1, map_rust, 1);
        }
        path name = path_format("%lld_%lld", (long long)key->x, (long long)key->z);
        // Close up, a name must not hide what stands in its cell.
        if (width >= NARROWEST_NAMED_CELL_PX * (m->close ? 3 : 1) && height > 2 * MAP_LINE) {
            chart_fill(s, x + 1, y + 1, NARROWEST_NAMED_CELL_PX - 16, MAP_LINE + 1, map_paper, 0.75f);
            map_label(s, x + NARROWEST_NAMED_CELL_PX / 2 - 8, y + MAP_LINE - 3, 0.5f, map_rust, name.text);
        }
    }
}

bool export_map(exporting *e, vast_error *error) {
    if (e->options->pixels < FEWEST_PIXELS || e->options->pixels > MOST_PIXELS)
        return fail_usage(error, "--pixels is from %d to %d", FEWEST_PIXELS, MOST_PIXELS);
    map_sheet m = {.e = e, .land = relief_create(e, (int)e->options->pixels)};
    int width = (int)fmax(m.land.width, MAP_NARROWEST) + 2 * MAP_MARGIN;
    m.left = (width - m.land.width) / 2;
    m.close = canopy_is_close(&m.land, e);
    bool ok =
        relief_sample(&m.land, e, !m.close, error) && canopy_draw(&m.plants, &m.land, e, error) &&
        chart_create(&m.sheet, width, MAP_MARGIN + m.land.height + map_legend_height(&m, width), map_paper, error);
    if (ok) {
        find_ranges(&m);
        draw_land(&m);
        draw_grid(&m);
        draw_cells(&m);
        map_outline(&m.sheet, m.left, MAP_MARGIN, m.land.width, m.land.height, map_ink);
        map_draw_coordinates(&m);
        map_draw_legend(&m);
        ok = png_save(e->file, m.sheet.pixels, m.sheet.width, m.sheet.height, error);
    }
    chart_destroy(&m.sheet);
    canopy_destroy(&m.plants);
    free(m.land.points);
    return ok;
}
