#include "viewer/land/lanterns.h"
#include "base/number.h"
#include "render/land/daylight.h"
#include "viewer/land/land_places.h"

// A square of squares round the eye, with a lantern in each.
typedef struct swarm {
    int side;
    double spacing_m, lowest_m, highest_m;
    float scale, brightness, radius_m;
} swarm;

// Small ones hang among the trunks, and large ones drift over the treetops.
static const swarm swarms[] = {{12, 10, 2, 3.6, 1, 20, 8},
                               {4, 36, 24, 45, 2.5f, 120, 20},
                               {8, 110, 30, 130, 6, 420, 34},
                               {4, 330, 40, 220, 11, 600, 44},
                               {4, 600, 40, 300, 15, 900, 60}};
static const vec3s colours[LANTERN_COLOURS] = {{{1, 0.52f, 0.16f}}, {{1, 0.66f, 0.28f}}, {{1, 0.3f, 0.1f}}};

void lanterns_create(lanterns *l) {
    const vec2s paper[] = {{{0.07f, -0.2f}}, {{0.16f, -0.1f}}, {{0.18f, 0.04f}}, {{0.14f, 0.16f}}, {{0, 0.23f}}};
    for (int i = 0; i < LANTERN_COLOURS; i++) {
        shape s = shape_start();
        s.paint = (paint){colours[i], .glow = 1};
        shape_lathe(&s, VEC3(0, 0, 0), VEC3(0, 1, 0), paper, COUNT_OF(paper), 8);
        // The paper is brightest by the flame.
        for (size_t v = 0; v < s.vertices.count; v++)
            s.vertices.items[v].paint.glow = 0.72f - 1.4f * s.vertices.items[v].pos.y;
        l->meshes[i] = structure_mesh_make(s, false);
    }
}

void lanterns_destroy(lanterns *l) {
    for (int i = 0; i < LANTERN_COLOURS; i++)
        structure_mesh_destroy(&l->meshes[i]);
}

typedef struct evening {
    const lanterns *lanterns;
    const vast_land *land;
    const vast_pos *zero;
    vast_dvec3 eye;
    double time_s, dark;
    land_view *view;
} evening;

static void add_lantern(const evening *e, const swarm *s, double column, double row) {
    uint64_t luck = vast_hash(0, (const double[]){s->spacing_m, column + 0.5, row + 0.5}, 3 * sizeof(double));
    double phase = random_range(&luck, 0, 2 * M_PI) + e->time_s * 0.4;
    vast_dvec3 place = {(column + random_range(&luck, 0.1, 0.9)) * s->spacing_m + 0.3 * s->scale * sin(phase), 0, 0};
    place.z = (row + random_range(&luck, 0.1, 0.9)) * s->spacing_m + 0.3 * s->scale * cos(0.7 * phase);
    vast_pos pos;
    if (vast_pos_add(e->zero, &place, &pos) != VAST_OK)
        return;
    const underfoot below = land_place_underfoot(e->land, &pos);
    place.y =
        fmax(below.ground_m, below.water_m) + random_range(&luck, s->lowest_m, s->highest_m) + 0.15 * sin(2 * phase);
    if (isinf(place.y) || vast_pos_add(e->zero, &place, &pos) != VAST_OK)
        return;
    vast_dquat turn;
    pos = land_place_bend(e->land, &pos, &turn);
    // It has gone out before its square leaves the swarm.
    double squares_out = fmax(fabs(column + 0.5 - e->eye.x / s->spacing_m), fabs(row + 0.5 - e->eye.z / s->spacing_m));
    float lit = (float)(e->dark * smoothstep(s->side / 2.0, s->side / 2.0 - 0.7, squares_out));
    int colour = (int)random_range(&luck, 0, LANTERN_COLOURS - 0.5);
    PUSH(e->view->structures, (structure){&e->lanterns->meshes[colour], pos, turn, s->scale * lit, NULL});
    PUSH(e->view->lights,
         (point_light){pos, glms_vec3_scale(colours[colour], s->brightness * lit), s->radius_m, 0.6f * s->scale * lit});
}

void lanterns_show(const lanterns *l, const vast_land *land, const vast_pos *eye, double time_s, land_view *view) {
    const vast_pos *zero = &vast_land_surface(land)->origin;
    evening e = {l, land, zero, vast_pos_diff(eye, zero), time_s, fmin(8 * daylight_at(view->hour).sun.w, 1), view};
    for (const swarm *s = swarms; e.dark > 0 && s < swarms + COUNT_OF(swarms); s++) {
        double column = round(e.eye.x / s->spacing_m) - s->side / 2.0,
               row = round(e.eye.z / s->spacing_m) - s->side / 2.0;
        for (int j = 0; j < s->side; j++)
            for (int i = 0; i < s->side; i++)
                add_lantern(&e, s, column + i, row + j);
    }
}
