#include "world/export/map_plants.h"
#include "base/number.h"
#include "base/vector.h"
#include "world/export/standing.h"

// Past these, a map shows density.
#define COARSEST_CLOSE_M 2
#define MOST_CLOSE_PLANTS 2e6
// Plants that stand this far outside the area may reach into it.
#define REACH_M 40
// Crowns are drawn smaller than they are, so that the ground shows in a thin stand.
#define CROWN_SHARE 0.62
#define WIDEST_CROWN_M 25
// A prop that is smaller is a dot. One that was placed is never smaller than the second.
#define SMALLEST_MESH_PX 3
#define SMALLEST_DOT_PX 1.4

static const vec3s leaf = {{0.22f, 0.55f, 0.28f}}, stone = {{0.55f, 0.53f, 0.52f}};

static const vec3s roofs[] = {{{0.78f, 0.31f, 0.22f}}, {{0.92f, 0.62f, 0.24f}}, {{0.55f, 0.36f, 0.56f}},
                              {{0.93f, 0.90f, 0.82f}}, {{0.34f, 0.40f, 0.52f}}, {{0.88f, 0.52f, 0.52f}}};

typedef struct painter {
    canopy *c;
    const relief *map;
    exporting *e;
    bool close;
    float *counts;
} painter;

static bool is_scattered(const vast_pack_info *info, size_t species) {
    for (size_t i = 0; i < info->rule_count; i++)
        if (info->rules[i].species == species)
            return true;
    return false;
}

// Props that are only placed take the roofs in turn.
static vec3s prop_colour(const vast_pack_info *info, size_t species) {
    size_t earlier = 0;
    for (size_t i = 0; i < species; i++)
        earlier += info->species[i].is_prop && !is_scattered(info, i);
    return is_scattered(info, species) ? stone : roofs[earlier % COUNT_OF(roofs)];
}

static bool learn_species(const painter *p, size_t index, vast_error *error) {
    const vast_pack_info *info = p->e->info;
    map_species *s = &p->c->species[index];
    const vast_model *m;
    TRY_VAST(vast_pack_model(p->e->pack, index, VAST_AXES_Y_UP, &m, error));
    *s = (map_species){.is_known = true, .colour = leaf, .height_m = (float)m->height_m};
    snprintf(s->name, sizeof s->name, "%s", m->name);
    for (size_t i = 0; i < m->vertex_count; i++)
        s->radius_m = fmaxf(s->radius_m, hypotf(m->vertices[i].pos.x, m->vertices[i].pos.z));
    for (size_t i = 0; i < info->prop_mesh_count; i++)
        s->mesh = info->prop_meshes[i].species == index ? &info->prop_meshes[i] : s->mesh;
    if (info->species[index].is_prop) {
        s->colour = prop_colour(info, index);
    } else if (m->billboard) {
        const uint8_t *own = m->billboard->crown_colour;
        s->colour = glms_vec3_lerp(leaf, glms_vec3_scale((vec3s){{own[0], own[1], own[2]}}, 1.5f / UINT8_MAX), 0.45f);
        if (m->billboard->crown_m2 > 0)
            s->radius_m = fminf(s->radius_m, 1.25f * sqrtf(m->billboard->crown_m2 / GLM_PIf));
    }
    return true;
}

// From the north-west, as the relief is lit.
static float light_on(vec3s normal) {
    return 0.45f + 0.62f * fmaxf(glms_vec3_dot(normal, (vec3s){{-0.485f, 0.728f, -0.485f}}), 0);
}

static canopy_point *point_at(const painter *p, int x, int y) {
    return &p->c->points[(size_t)y * (size_t)p->map->width + (size_t)x];
}

static void lay(canopy_point *point, vec3s colour, double cover, double top_m) {
    double had = (double)point->cover / UINT8_MAX, both = cover + had * (1 - cover);
    double share = (top_m >= point->top_m ? cover : cover * (1 - had)) / both;
    for (int c = 0; c < 3; c++)
        point->colour[c] = (uint8_t)lround(mix(point->colour[c], UINT8_MAX * clamp(colour.raw[c], 0, 1), share));
    point->cover = (uint8_t)lround(UINT8_MAX * both);
    if (cover > 0.5 || had == 0)
        point->top_m = fmaxf(point->top_m, (float)top_m);
}

static void shade(canopy_point *point, double cover) {
    point->shadow = (uint8_t)fmax(point->shadow, UINT8_MAX * cover);
}

typedef struct pixel_box {
    int left, right, top, bottom; // The second of each pair is just outside it.
} pixel_box;

static pixel_box box_round(const relief *map, double left, double right, double top, double bottom) {
    return (pixel_box){(int)clamp(floor(left), 0, map->width), (int)clamp(ceil(right), 0, map->width),
                       (int)clamp(floor(top), 0, map->height), (int)clamp(ceil(bottom), 0, map->height)};
}

// Places and the radius are in pixels.
static void draw_dome(const painter *p, double x, double y, double radius, vec3s colour, double height_m) {
    double drawn = fmax(radius, 0.6), faint = radius * radius / (drawn * drawn), cast = 0.4 * drawn;
    pixel_box box = box_round(p->map, x - drawn - 1, x + drawn + cast + 1, y - drawn - 1, y + drawn + cast + 1);
    for (int j = box.top; j < box.bottom; j++)
        for (int i = box.left; i < box.right; i++) {
            double u = i + 0.5 - x, v = j + 0.5 - y, out = sqrt(u * u + v * v),
                   cover = faint * clamp(drawn - out + 0.5, 0, 1);
            double shadow_out = sqrt((u - cast) * (u - cast) + (v - cast) * (v - cast));
            shade(point_at(p, i, j), faint * clamp((drawn - shadow_out + 0.5) / (1 + 0.25 * drawn), 0, 1));
            if (cover * UINT8_MAX < 1)
                continue;
            double rise = sqrt(fmax(1 - out * out / (drawn * drawn), 0));
            vec3s normal = glms_vec3_normalize((vec3s){{(float)(u / drawn), (float)rise + 0.3f, (float)(v / drawn)}});
            lay(point_at(p, i, j), glms_vec3_scale(colour, light_on(normal)), cover, height_m * (0.6 + 0.4 * rise));
        }
}

// Its x and z are in pixels, and its y in metres.
static void draw_triangle(const painter *p, const vast_dvec3 t[3], const vec3s *colour) {
    double area = (t[1].x - t[0].x) * (t[2].z - t[0].z) - (t[2].x - t[0].x) * (t[1].z - t[0].z);
    if (fabs(area) < 1e-9)
        return;
    pixel_box box = box_round(p->map, fmin(fmin(t[0].x, t[1].x), t[2].x), fmax(fmax(t[0].x, t[1].x), t[2].x),
                              fmin(fmin(t[0].z, t[1].z), t[2].z), fmax(fmax(t[0].z, t[1].z), t[2].z));
    for (int j = box.top; j < box.bottom; j++)
        for (int i = box.left; i < box.right; i++) {
            double u = i + 0.5 - t[0].x, v = j + 0.5 - t[0].z,
                   b = (u * (t[2].z - t[0].z) - (t[2].x - t[0].x) * v) / area,
                   c = ((t[1].x - t[0].x) * v - u * (t[1].z - t[0].z)) / area;
            if (b < -1e-9 || c < -1e-9 || b + c > 1 + 1e-9)
                continue;
            if (colour)
                lay(point_at(p, i, j), *colour, 1, t[0].y + b * (t[1].y - t[0].y) + c * (t[2].y - t[0].y));
            else
                shade(point_at(p, i, j), 1);
        }
}

static vast_dvec3 vertex_of(const vast_prop_mesh *mesh, size_t corner) {
    size_t stride = mesh->vertex_stride ? mesh->vertex_stride : sizeof(vast_vec3);
    const vast_vec3 *v =
        (const vast_vec3 *)((const char *)mesh->vertices + (mesh->indices ? mesh->indices[corner] : corner) * stride);
    return (vast_dvec3){v->x, v->y, v->z};
}

static void draw_mesh(const painter *p, double x, double y, const standing_plant *plant, const map_species *species) {
    const vast_prop_mesh *mesh = species->mesh;
    for (size_t first = 0; first + 3 <= (mesh->indices ? mesh->index_count : mesh->vertex_count); first += 3) {
        vast_dvec3 real[3], drawn[3], cast[3];
        for (size_t i = 0; i < 3; i++) {
            real[i] = vast_dquat_rotate(plant->rotation, dvec_scale(vertex_of(mesh, first + i), plant->scale));
            double reach = 0.3 * fmax(real[i].y, 0) / p->map->step_m;
            drawn[i] = (vast_dvec3){x + real[i].x / p->map->step_m, real[i].y, y + real[i].z / p->map->step_m};
            cast[i] = (vast_dvec3){drawn[i].x + reach, 0, drawn[i].z + reach};
        }
        vec3s normal = dvec_narrow(
                  vast_dvec3_unit(vast_dvec3_cross(dvec_sub(real[1], real[0]), dvec_sub(real[2], real[0])))),
              colour = glms_vec3_scale(species->colour, light_on(normal.y < 0 ? glms_vec3_negate(normal) : normal));
        draw_triangle(p, cast, NULL);
        draw_triangle(p, drawn, &colour);
    }
}

static bool draw_plant(const painter *p, const standing_plant *plant, vast_error *error) {
    const relief *map = p->map;
    double x = (plant->place.x - p->e->area.west) / map->step_m, y = (plant->place.z - p->e->area.north) / map->step_m;
    bool inside = x >= 0 && y >= 0 && x < map->width && y < map->height,
         is_prop = p->e->info->species[plant->species].is_prop;
    if (!p->close && !is_prop) {
        if (inside)
            p->counts[(size_t)y * (size_t)map->width + (size_t)x]++;
        return true;
    }
    map_species *species = &p->c->species[plant->species];
    TRY(species->is_known || learn_species(p, plant->species, error));
    species->is_seen |= inside;
    if (!p->c->points)
        p->c->points = allocate((size_t)map->width * (size_t)map->height, sizeof *p->c->points);
    double radius_m = species->radius_m * plant->scale, height_m = species->height_m * plant->scale;
    if (species->mesh && radius_m >= SMALLEST_MESH_PX * map->step_m) {
        draw_mesh(p, x, y, plant, species);
        return true;
    }
    double radius = fmin(CROWN_SHARE * radius_m, WIDEST_CROWN_M) / map->step_m;
    if (is_prop && plant->placer != PLACED_BY_RULE)
        radius = fmax(radius, SMALLEST_DOT_PX);
    uint64_t luck = plant->id;
    draw_dome(p, x, y, radius, glms_vec3_scale(species->colour, is_prop ? 1 : (float)random_range(&luck, 0.9, 1.1)),
              height_m);
    return true;
}

bool canopy_is_close(const relief *map, const exporting *e) {
    if (map->step_m > COARSEST_CLOSE_M)
        return false;
    standing_load load = standing_estimate(e, REACH_M);
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    for (size_t i = 0; i < count; i++)
        load.plants += export_wants_cell(e, &entries[i].key, 0) ? entries[i].plant_count : 0;
    // Even a cell with nothing in it takes as long as a few plants.
    return load.plants + 10 * load.cells <= MOST_CLOSE_PLANTS;
}

bool canopy_draw(canopy *c, const relief *map, exporting *e, vast_error *error) {
    *c = (canopy){.species = allocate(e->info->species_count + 1, sizeof *c->species)};
    painter p = {.c = c, .map = map, .e = e, .close = canopy_is_close(map, e)};
    if (!p.close)
        p.counts = allocate((size_t)map->width * (size_t)map->height, sizeof *p.counts);
    cell_keys cells = standing_cells(e, p.close, REACH_M);
    standing_plants plants = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < cells.count; i++) {
        ok = standing_read(e, &cells.items[i], p.close, &plants, error);
        for (size_t j = 0; ok && j < plants.count; j++)
            ok = draw_plant(&p, &plants.items[j], error);
    }
    if (p.counts)
        relief_add_counts(map, p.counts);
    free(p.counts);
    free(plants.items);
    free(cells.items);
    return ok;
}

void canopy_destroy(canopy *c) {
    free(c->points);
    free(c->species);
}
