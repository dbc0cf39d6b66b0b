// Shaded relief, with plants in green, the cells, and a legend below.
#include "base/chart.h"
#include "base/number.h"
#include "base/png.h"
#include "world/export/map_samples.h"

enum { MARGIN = 16, LEGEND_HEIGHT = 84, KEY_WIDTH = 150, KEY_GAP = 32, BAR_HEIGHT = 10, LINE = 18 };
enum { FEWEST_PIXELS = 64, MOST_PIXELS = 8192, CLOSEST_LINES_PX = 24, NARROWEST_NAMED_CELL_PX = 80 };

static const vec3s paper = {{0.97f, 0.96f, 0.93f}}, ink = {{0.16f, 0.17f, 0.2f}}, rust = {{0.72f, 0.25f, 0.1f}},
                   lowland = {{0.80f, 0.70f, 0.53f}}, highland = {{0.99f, 0.97f, 0.93f}},
                   sparse = {{0.66f, 0.78f, 0.42f}}, dense = {{0.09f, 0.42f, 0.27f}};

typedef struct map {
    const exporting *e;
    relief land;
    chart sheet;
    int left; // Of the land on the sheet.
    double lowest_m, highest_m, densest, steepening;
    int64_t cells_a_square;
} map;

// The largest of 1, 2, 5, 10… that is no more than this.
static double round_down(double value) {
    double power = pow(10, floor(log10(value)));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

static void find_ranges(map *m) {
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
    m->densest = sum > 0 ? round_down(3 * squares / sum) : 0;
    // Gentle country is made steeper, or it would show no relief.
    m->steepening = slopes > 0 ? clamp(0.33 * count / slopes, 1, 8) : 1;
}

static vec3s ground_colour(double share) {
    return glms_vec3_lerp(lowland, highland, (float)share);
}

static vec3s with_plants(vec3s ground, double share) {
    vec3s leaves = glms_vec3_lerp(sparse, dense, (float)clamp(share, 0, 1));
    return glms_vec3_lerp(ground, leaves, (float)(0.7 * sqrt(clamp(4 * share, 0, 1))));
}

static void draw_land(const map *m) {
    // From the north-west, as on every relief map.
    const vec3s sun = glms_vec3_normalize((vec3s){{-1, 1.5f, -1}});
    const relief_point *p = m->land.points;
    for (int y = 0; y < m->land.height; y++)
        for (int x = 0; x < m->land.width; x++, p++) {
            double range_m = m->highest_m - m->lowest_m;
            vec3s colour = isnan(p->height_m)
                               ? paper
                               : ground_colour(range_m > 0 ? (p->height_m - m->lowest_m) / range_m : 0.5),
                  normal = glms_vec3_normalize((vec3s){{-p->east, (float)(1 / m->steepening), -p->south}});
            float light = 0.3f + 0.63f * fmaxf(glms_vec3_dot(normal, sun), 0) / sun.y;
            colour = with_plants(colour, m->densest > 0 ? p->per_hectare / m->densest : 0);
            chart_fill(&m->sheet, m->left + x, MARGIN + y, 1, 1, glms_vec3_scale(colour, light), 1);
        }
}

// The pixel of the land where a cell starts, or the nearest.
static int column_of(const map *m, int64_t cell) {
    return (int)clamp(round(((double)cell * m->e->info->layout->cell_m - m->e->area.west) / m->land.step_m), 0,
                      m->land.width);
}
static int row_of(const map *m, int64_t cell) {
    return (int)clamp(round(((double)cell * m->e->info->layout->cell_m - m->e->area.north) / m->land.step_m), 0,
                      m->land.height);
}

static void draw_grid(map *m) {
    double cell_m = m->e->info->layout->cell_m;
    int64_t stride = 1;
    while ((double)stride * cell_m < CLOSEST_LINES_PX * m->land.step_m)
        stride *= 2;
    m->cells_a_square = stride;
    double square_m = (double)stride * cell_m;
    for (int64_t x = llround(ceil(m->e->area.west / square_m)) * stride; column_of(m, x) < m->land.width; x += stride)
        chart_fill(&m->sheet, m->left + column_of(m, x), MARGIN, 1, m->land.height, ink, 0.18f);
    for (int64_t z = llround(ceil(m->e->area.north / square_m)) * stride; row_of(m, z) < m->land.height; z += stride)
        chart_fill(&m->sheet, m->left, MARGIN + row_of(m, z), m->land.width, 1, ink, 0.18f);
}

static void label(const chart *s, int x, int y, float anchor, vec3s colour, const char *text) {
    chart_text(s, x, y, (lettering){15, colour, anchor}, "%s", text);
}

static void outline(const chart *s, int x, int y, int width, int height, vec3s colour) {
    chart_fill(s, x, y, width + 1, 1, colour, 1);
    chart_fill(s, x, y + height, width + 1, 1, colour, 1);
    chart_fill(s, x, y, 1, height, colour, 1);
    chart_fill(s, x + width, y, 1, height, colour, 1);
}

static bool has_folder(const map *m, int64_t x, int64_t z) {
    return vast_pack_find(m->e->pack, &(vast_cell_key){.grid = VAST_GRID_PLANTS, .x = x, .z = z});
}

// The cells that have a folder: each with its name, or just their border where they are small.
static void draw_cells(const map *m) {
    const chart *s = &m->sheet;
    bool small = m->cells_a_square > 1;
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(m->e->pack, &count);
    for (size_t i = 0; i < count; i++) {
        const vast_cell_key *key = &entries[i].key;
        if (!export_wants_cell(m->e, key, 0))
            continue;
        int x = m->left + column_of(m, key->x), width = column_of(m, key->x + 1) - column_of(m, key->x),
            y = MARGIN + row_of(m, key->z), height = row_of(m, key->z + 1) - row_of(m, key->z);
        for (int far = 0; far <= 1; far++) {
            if (!small || !has_folder(m, key->x + 2 * far - 1, key->z))
                chart_fill(s, x + far * width, y, 1, height + 1, rust, 1);
            if (!small || !has_folder(m, key->x, key->z + 2 * far - 1))
                chart_fill(s, x, y + far * height, width + 1, 1, rust, 1);
        }
        path name = path_format("%lld_%lld", (long long)key->x, (long long)key->z);
        if (width >= NARROWEST_NAMED_CELL_PX && height > 2 * LINE) {
            chart_fill(s, x + 1, y + 1, NARROWEST_NAMED_CELL_PX - 16, LINE + 1, paper, 0.75f);
            label(s, x + NARROWEST_NAMED_CELL_PX / 2 - 8, y + LINE - 3, 0.5f, rust, name.text);
        }
    }
}

static path length_text(double length_m) {
    return length_m >= 1000 ? path_format("%g km", length_m / 1000) : path_format("%g m", length_m);
}

static void label_key(const chart *s, int x, int y, int width, const char *title, const char *low, const char *high) {
    label(s, x, y - 6, 0, ink, title);
    outline(s, x, y, width, BAR_HEIGHT, ink);
    label(s, x, y + BAR_HEIGHT + LINE - 2, 0, ink, low);
    label(s, x + width, y + BAR_HEIGHT + LINE - 2, 1, ink, high);
}

static void draw_legend(const map *m) {
    enum { STRIPES = 4 };
    const chart *s = &m->sheet;
    int x = MARGIN, y = MARGIN + m->land.height + 2 * LINE - 4;
    double scale_m = round_down(KEY_WIDTH * m->land.step_m);
    int width = (int)lround(scale_m / m->land.step_m);
    for (int i = 0; i < STRIPES; i += 2)
        chart_fill(s, x + width * i / STRIPES, y, width / STRIPES, BAR_HEIGHT, ink, 1);
    path scale = length_text(scale_m), square = length_text((double)m->cells_a_square * m->e->info->layout->cell_m);
    label_key(s, x, y, width, "north is up", "0", scale.text);

    for (int key = 1; key <= 2; key++)
        for (int i = 0; i < KEY_WIDTH; i++) {
            double share = (double)i / KEY_WIDTH;
            chart_fill(s, x + key * (KEY_WIDTH + KEY_GAP) + i, y, 1, BAR_HEIGHT,
                       key == 1 ? ground_colour(share) : with_plants(ground_colour(0.5), share), 1);
        }
    path low = path_format("%.0f", m->lowest_m), high = path_format("%.0f m", m->highest_m),
         densest = path_format(m->densest < 10 ? "%.2g" : "%.0f", m->densest);
    label_key(s, x += KEY_WIDTH + KEY_GAP, y, KEY_WIDTH, "height", low.text, high.text);
    label_key(s, x += KEY_WIDTH + KEY_GAP, y, KEY_WIDTH, "plants a hectare", "0", densest.text);

    x += KEY_WIDTH + KEY_GAP;
    path grid = m->cells_a_square > 1 ? path_format("%lld cells, %s", (long long)m->cells_a_square, square.text)
                                      : path_format("a cell, %s", square.text);
    outline(s, x, y - LINE + 2, BAR_HEIGHT, BAR_HEIGHT, glms_vec3_lerp(paper, ink, 0.4f));
    label(s, x + LINE, y - 6, 0, ink, grid.text);
    outline(s, x, y + 6, BAR_HEIGHT, BAR_HEIGHT, rust);
    label(s, x + LINE, y + LINE - 2, 0, ink, "with placed plants");
}

bool export_map(exporting *e, vast_error *error) {
    if (e->options->pixels < FEWEST_PIXELS || e->options->pixels > MOST_PIXELS)
        return fail_usage(error, "--pixels is from %d to %d", FEWEST_PIXELS, MOST_PIXELS);
    map m = {.e = e};
    bool ok = relief_take(&m.land, e, (int)e->options->pixels, error);
    int width = (int)fmax(m.land.width, 4 * (KEY_WIDTH + KEY_GAP)) + 2 * MARGIN;
    m.left = (width - m.land.width) / 2;
    ok = ok && chart_create(&m.sheet, width, m.land.height + MARGIN + LEGEND_HEIGHT, paper, error);
    if (ok) {
        find_ranges(&m);
        draw_land(&m);
        draw_grid(&m);
        draw_cells(&m);
        outline(&m.sheet, m.left, MARGIN, m.land.width, m.land.height, ink);
        draw_legend(&m);
        ok = png_save(e->file, m.sheet.pixels, m.sheet.width, m.sheet.height, error);
    }
    chart_destroy(&m.sheet);
    free(m.land.points);
    return ok;
}
