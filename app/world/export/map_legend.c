// A map's scale, its keys and its coordinates.
#include "world/export/map_sheet.h"

enum { BARS_HEIGHT = 84, KEY_WIDTH = 150, KEY_GAP = 32, BAR_HEIGHT = 10, LETTER_WIDTH = 8 };
enum { MOST_SWATCH_ROWS = 4, LONGEST_NAME = 32, CLOSEST_TICKS_PX = 130 };

void map_label(const chart *s, int x, int y, float anchor, vec3s colour, const char *text) {
    chart_text(s, x, y, (lettering){15, colour, anchor}, "%s", text);
}

void map_outline(const chart *s, int x, int y, int width, int height, vec3s colour) {
    chart_fill(s, x, y, width + 1, 1, colour, 1);
    chart_fill(s, x, y + height, width + 1, 1, colour, 1);
    chart_fill(s, x, y, 1, height, colour, 1);
    chart_fill(s, x + width, y, 1, height, colour, 1);
}

static path length_text(double length_m) {
    return length_m >= 1000 ? path_format("%g km", length_m / 1000) : path_format("%g m", length_m);
}

static void label_key(const chart *s, int x, int y, int width, const char *title, const char *low, const char *high) {
    map_label(s, x, y - 6, 0, map_ink, title);
    map_outline(s, x, y, width, BAR_HEIGHT, map_ink);
    map_label(s, x, y + BAR_HEIGHT + MAP_LINE - 2, 0, map_ink, low);
    map_label(s, x + width, y + BAR_HEIGHT + MAP_LINE - 2, 1, map_ink, high);
}

typedef struct swatches {
    const chart *sheet; // NULL while they are only measured.
    int width, top;
    int x, row;
    size_t left_out;
} swatches;

static void add_swatch(swatches *s, vec3s colour, const char *name) {
    path shown = path_format("%.*s", LONGEST_NAME, name);
    int width = MAP_LINE + LETTER_WIDTH * (int)chart_letter_count(shown.text) + KEY_GAP / 2,
        spare = s->row + 1 < MOST_SWATCH_ROWS ? 0 : KEY_WIDTH;
    if (s->left_out || s->x + width > s->width - spare) {
        if (s->row + 1 == MOST_SWATCH_ROWS) {
            s->left_out++;
            return;
        }
        s->x = 0, s->row++;
    }
    int x = MAP_MARGIN + s->x, y = s->top + s->row * MAP_LINE;
    s->x += width;
    if (!s->sheet)
        return;
    chart_fill(s->sheet, x, y, BAR_HEIGHT, BAR_HEIGHT, colour, 1);
    map_outline(s->sheet, x, y, BAR_HEIGHT, BAR_HEIGHT, map_ink);
    map_label(s->sheet, x + MAP_LINE, y + BAR_HEIGHT, 0, map_ink, shown.text);
}

// Of all that the area has. It gives their height.
static int lay_swatches(const map_sheet *m, const chart *sheet, int width) {
    const vast_pack_info *info = m->e->info;
    swatches s = {
        .sheet = sheet, .width = width - 2 * MAP_MARGIN, .top = MAP_MARGIN + m->land.height + BARS_HEIGHT - 8};
    if (m->land.has_water)
        add_swatch(&s, map_water_colour(0.4), "water");
    for (size_t i = 0; i < info->ground->material_count; i++)
        if (m->land.has_material[i])
            add_swatch(&s, map_material_colour(m->land.material_colours[i], 0), info->material_names[i]);
    for (int props = 1; props >= 0; props--)
        for (size_t i = 0; i < info->species_count; i++)
            if (m->plants.species[i].is_seen && (info->species[i].is_prop != 0) == props)
                add_swatch(&s, m->plants.species[i].colour, m->plants.species[i].name);
    path more = path_format("and %zu more", s.left_out);
    if (sheet && s.left_out)
        map_label(sheet, MAP_MARGIN + s.x, s.top + s.row * MAP_LINE + BAR_HEIGHT, 0, map_ink, more.text);
    return s.x ? (s.row + 1) * MAP_LINE : 0;
}

int map_legend_height(const map_sheet *m, int width) {
    return BARS_HEIGHT + lay_swatches(m, NULL, width);
}

static void draw_scale(const map_sheet *m, int x, int y) {
    enum { STRIPES = 4 };
    double scale_m = map_round_down(KEY_WIDTH * m->land.step_m);
    int width = (int)lround(scale_m / m->land.step_m);
    for (int i = 0; i < STRIPES; i += 2)
        chart_fill(&m->sheet, x + width * i / STRIPES, y, width / STRIPES, BAR_HEIGHT, map_ink, 1);
    path scale = length_text(scale_m);
    label_key(&m->sheet, x, y, width, "north is up", "0", scale.text);
}

static void draw_heights(const map_sheet *m, int x, int y) {
    bool covered = m->land.has_material[0] && !m->e->info->ground->materials[0].only_painted;
    double range_m = m->highest_m - m->lowest_m, steps = range_m < 10 ? 10 : 1;
    for (int i = 0; i < KEY_WIDTH; i++) {
        double share = (double)i / KEY_WIDTH, height_m = m->lowest_m + share * range_m;
        chart_fill(&m->sheet, x + i, y, 1, BAR_HEIGHT,
                   covered ? map_material_colour(m->land.material_colours[0], share) : map_ground_colour(share), 1);
        if (m->contour_m > 0 &&
            floor(height_m / m->contour_m) != floor((height_m + range_m / KEY_WIDTH) / m->contour_m))
            chart_fill(&m->sheet, x + i, y, 1, BAR_HEIGHT, map_ink, 0.3f);
    }
    path low = path_format("%g", round(m->lowest_m * steps) / steps + 0.0),
         high = path_format("%g m", round(m->highest_m * steps) / steps + 0.0),
         title = m->contour_m > 0 ? path_format("contours of %g m", m->contour_m) : path_format("height");
    label_key(&m->sheet, x, y, KEY_WIDTH, title.text, low.text, high.text);
}

static void draw_densities(const map_sheet *m, int x, int y) {
    for (int i = 0; i < KEY_WIDTH; i++)
        chart_fill(&m->sheet, x + i, y, 1, BAR_HEIGHT, map_with_plants(map_ground_colour(0.5), (double)i / KEY_WIDTH),
                   1);
    path densest = path_format(m->densest < 10 ? "%.2g" : "%.0f", m->densest);
    label_key(&m->sheet, x, y, KEY_WIDTH, "plants a hectare", "0", densest.text);
}

void map_draw_legend(const map_sheet *m) {
    const chart *s = &m->sheet;
    int x = MAP_MARGIN, y = MAP_MARGIN + m->land.height + 2 * MAP_LINE - 4;
    draw_scale(m, x, y);
    draw_heights(m, x += KEY_WIDTH + KEY_GAP, y);
    if (!m->close)
        draw_densities(m, x += KEY_WIDTH + KEY_GAP, y);
    path square = length_text((double)m->cells_a_square * m->e->info->layout->cell_m);
    x += KEY_WIDTH + KEY_GAP;
    path grid = m->cells_a_square > 1 ? path_format("%lld cells, %s", (long long)m->cells_a_square, square.text)
                                      : path_format("a cell, %s", square.text);
    map_outline(s, x, y - MAP_LINE + 2, BAR_HEIGHT, BAR_HEIGHT, glms_vec3_lerp(map_paper, map_ink, 0.4f));
    map_label(s, x + MAP_LINE, y - 6, 0, map_ink, grid.text);
    map_outline(s, x, y + 6, BAR_HEIGHT, BAR_HEIGHT, map_rust);
    map_label(s, x + MAP_LINE, y + MAP_LINE - 2, 0, map_ink, "with placed plants");
    lay_swatches(m, s, s->width);
}

// `axis` is 0 for the top edge, and 1 for the left.
static void draw_ticks(const map_sheet *m, int axis) {
    const land_area *area = &m->e->area;
    vast_error ignored;
    double start[2] = {area->west, area->north},
           end[2] = {axis ? area->west : area->east, axis ? area->south : area->north};
    int length = axis ? m->land.height : m->land.width;
    if (!coords_from_land(&m->e->places, &start[0], &start[1], &ignored) ||
        !coords_from_land(&m->e->places, &end[0], &end[1], &ignored) || start[axis] == end[axis])
        return;
    double low = fmin(start[axis], end[axis]), high = fmax(start[axis], end[axis]),
           step = map_round_down(2 * CLOSEST_TICKS_PX * (high - low) / length);
    for (int i = 0; i < length && (ceil(low / step) + i) * step <= high; i++) {
        double value = (ceil(low / step) + i) * step + 0.0, place[2];
        place[axis] = value;
        place[!axis] = mix(start[!axis], end[!axis], (value - start[axis]) / (end[axis] - start[axis]));
        if (!coords_to_land(&m->e->places, &place[0], &place[1], &ignored))
            continue;
        int at = (int)clamp((place[axis] - (axis ? area->north : area->west)) / m->land.step_m, -1, length);
        path text = path_format("%.12g", value);
        int half = 3 * (int)chart_letter_count(text.text) + 3;
        const lettering style = {12, map_ink, axis ? 0 : 0.5f};
        if (!axis && m->left + at >= half && m->left + at + half <= m->sheet.width) {
            chart_fill(&m->sheet, m->left + at, MAP_MARGIN - 3, 1, 7, map_ink, 1);
            chart_text(&m->sheet, m->left + at, MAP_MARGIN - 5, style, "%s", text.text);
        } else if (axis && at >= 7 && at + 7 < length) {
            chart_fill(&m->sheet, m->left + 5, MAP_MARGIN + at - 6, 2 * half - 2, 13, map_paper, 0.8f);
            chart_fill(&m->sheet, m->left - 3, MAP_MARGIN + at, 8, 1, map_ink, 1);
            chart_text(&m->sheet, m->left + 7, MAP_MARGIN + at + 4, style, "%s", text.text);
        }
    }
}

void map_draw_coordinates(const map_sheet *m) {
    draw_ticks(m, 0);
    draw_ticks(m, 1);
}
