// A bay of a corridor, and the stairs.
#include "scenes/station/models.h"

static const float WALL_M = 0.1f, COVE_M = 0.32f, RIB_M = 0.09f, CORNER_M = 0.3f;

typedef struct bay {
    shape shape;
    float half_x, half_z, top, piece;
} bay;

// From one end of the bay to the other.
static void run(bay *b, paint p, vec2s from, vec2s to) {
    part_sweep(&b->shape, p, -b->half_x, b->half_x, b->piece, (vec2s[]){from, to}, 2);
}

#define AT(z, y) ((vec2s){{(z), (y)}})

static void window_corner(shape *s, float x, float y, float z, float way_x, float way_y) {
    mat4s place = s->place;
    s->place = glms_scale(glms_translate(place, VEC3(x, y, z)), VEC3(way_x * CORNER_M, way_y * CORNER_M, WALL_M));
    shape_face(s, (vec3s[]){VEC3(0, 0, 0), VEC3(0, 1, 0), VEC3(1, 0, 0)}, 3);
    s->paint = PAINT_DARK;
    shape_face(s, (vec3s[]){VEC3(1, 0, 0), VEC3(0, 1, 0), VEC3(0, 1, 1), VEC3(1, 0, 1)}, 4);
    s->place = place;
}

// The +Z side.
static void wall(bay *b, paint accent) {
    shape *s = &b->shape;
    const paint panels = PAINT(0.74f, 0.74f, 0.72f, .gloss = 0.25f, .pattern = PATTERN_PANELS);
    float z = b->half_z, out = z + WALL_M, head = b->top - LINTEL_M, jamb = b->half_x - JAMB_M;
    run(b, PAINT_DARK, AT(z, 0), AT(z, 0.1f));
    run(b, panels, AT(z, 0.1f), AT(z, SILL_M - 0.14f));
    run(b, accent, AT(z, SILL_M - 0.14f), AT(z, SILL_M));
    run(b, PAINT_DARK, AT(z, SILL_M), AT(out, SILL_M));
    run(b, PAINT_DARK, AT(out, head), AT(z, head));
    // It overlaps the jambs, since edges that are cut in different places part as they bend.
    run(b, panels, AT(z, head - 0.006f), AT(z, b->top - COVE_M));
    run(b, panels, AT(z, b->top - COVE_M), AT(z - COVE_M, b->top));
    part_sweep(s, PAINT_LAMP, -jamb * 0.7f, jamb * 0.7f, b->piece,
               (vec2s[]){AT(z - COVE_M * 0.4f - 0.01f, b->top - COVE_M * 0.6f - 0.01f),
                         AT(z - COVE_M * 0.65f - 0.01f, b->top - COVE_M * 0.35f - 0.01f)},
               2);
    for (int end = -1; end <= 1; end += 2) {
        float way = (float)end;
        part_box(s, panels, VEC3(way * jamb, SILL_M, z), VEC3(way * b->half_x, head, out));
        for (int upper = 0; upper < 2; upper++) {
            s->paint = panels;
            window_corner(s, way * jamb, upper ? head : SILL_M, z, -way, upper ? -1 : 1);
        }
    }
    // A rib where two bays meet, with a thread of light in it.
    float x = b->half_x;
    part_box(s, PAINT_DARK, VEC3(x - RIB_M, 0, z - 0.06f), VEC3(x + RIB_M, b->top, z));
    part_box(s, PAINT_DARK, VEC3(x - RIB_M, b->top - 0.1f, 0), VEC3(x + RIB_M, b->top, z));
    part_box(s, PAINT_SIGNAL, VEC3(x - 0.008f, 0.9f, z - 0.065f), VEC3(x + 0.008f, head - 0.2f, z));
}

// A pane of glass is a hole with a frame. This is the +Z half of a floor or a ceiling that has one.
static void glazed(bay *b, paint p, float y, bool faces_up, float hole_x, float hole_z, bool barred) {
    shape *s = &b->shape;
    float edge = faces_up ? b->half_z : b->half_z - COVE_M, depth = faces_up ? -WALL_M : WALL_M;
    const vec2s inner[] = {AT(faces_up ? 0 : hole_z, y), AT(faces_up ? hole_z : 0, y)};
    if (edge > hole_z)
        run(b, p, AT(faces_up ? hole_z : edge, y), AT(faces_up ? edge : hole_z, y));
    part_sweep(s, p, -b->half_x, -hole_x, b->piece, inner, 2);
    part_sweep(s, p, hole_x, b->half_x, b->piece, inner, 2);
    float low = fminf(y - depth / 10, y + depth), high = fmaxf(y - depth / 10, y + depth);
    part_beam(s, PAINT_STEEL, VEC3(-hole_x, low, hole_z - 0.01f), VEC3(hole_x, high, hole_z + 0.04f), b->piece);
    for (int bar = -1; bar <= 1; bar += barred ? 1 : 2)
        part_box(s, PAINT_STEEL, VEC3((float)bar * hole_x - 0.025f, low, 0),
                 VEC3((float)bar * hole_x + 0.025f, high, hole_z));
}

// What the other side of the ring shows of itself: a roof, and the light of its skylights.
static void roof(bay *b, float hole_z, bool lit) {
    float y = b->top + WALL_M, out = b->half_z + WALL_M;
    run(b, PAINT_HULL, AT(hole_z, y), AT(out - COVE_M, y));
    run(b, PAINT(0.7f, 0.2f, 0.04f, .pattern = PATTERN_HULL), AT(out - COVE_M, y), AT(out, y - COVE_M));
    if (!lit)
        return;
    run(b, PAINT_HULL, AT(0, y), AT(hole_z, y));
    part_sweep(&b->shape, PAINT(1, 0.85f, 0.6f, .glow = 0.9f, .pattern = PATTERN_HULL), -b->half_x * 0.7f,
               b->half_x * 0.7f, b->piece, (vec2s[]){AT(0, y + 0.05f), AT(hole_z, y + 0.05f)}, 2);
}

shape model_corridor_bay(const station_plan *plan, int design, bay_detail detail) {
    const paint accents[] = {PAINT_ORANGE, PAINT(0.02f, 0.3f, 0.4f, .gloss = 0.3f)};
    bay b = {shape_start(), (float)plan->bay_m / 2, (float)plan->width_m / 2, (float)plan->ceiling_m,
             part_piece_m(plan)};
    float pane_x = b.half_x - 0.4f, skylight_z = (b.half_z - COVE_M) * 0.65f;
    for (int side = -1; side <= 1; side += 2) {
        b.shape.place = glms_scale_make(VEC3(1, 1, (float)side));
        roof(&b, design == BAY_LIFT ? (float)SHAFT_HALF_M : skylight_z, detail == BAY_FAR);
        if (detail == BAY_FAR)
            continue;
        wall(&b, accents[design / 4 % 2]);
        if (design == BAY_LIFT)
            glazed(&b, PAINT_WHITE, b.top, false, (float)(SHAFT_HALF_M / (1 - plan->ceiling_m / plan->ring.radius_m)),
                   (float)SHAFT_HALF_M, false);
        else
            glazed(&b, PAINT_WHITE, b.top, false, pane_x, skylight_z, true);
        if (has_glass_floor(plan, design))
            glazed(&b, PAINT_GROUND, 0, true, pane_x * 0.8f, fminf(b.half_z * 0.4f, 0.9f), true);
        else
            run(&b, PAINT_GROUND, AT(0, 0), AT(b.half_z, 0));
    }
    for (size_t i = 0; i < plan->designs[design].count; i++)
        model_fixture(&b.shape, &plan->designs[design].fixtures[i], detail);
    return b.shape;
}

shape model_stairs(const station_plan *plan) {
    const float rail_m = 0.95f;
    shape s = shape_start();
    vec3s last = {0};
    for (int i = 0; i < STAIR_TREADS; i++) {
        flat_box tread = station_tread(plan, i);
        vec3s top = VEC3((float)(tread.base.x - plan->stairs_x), (float)tread.size.y, (float)tread.size.z / 2);
        float half = (float)tread.size.x / 2;
        part_box(&s, PAINT_DARK, VEC3(top.x - half, 0, -top.z), VEC3(top.x + half, top.y - 0.04f, top.z));
        paint wood = PAINT_WOOD;
        wood.colour = glms_vec3_scale(wood.colour, 0.6f + 0.13f * (float)(i * 3 % 4));
        part_box(&s, wood, VEC3(top.x - half - 0.015f, top.y - 0.04f, -top.z),
                 VEC3(top.x + half + 0.015f, top.y + 0.001f * (float)(i % 2), top.z));
        part_box(&s, PAINT(1, 0.6f, 0.25f, .glow = 2), VEC3(top.x - half - 0.004f, top.y - 0.055f, 0.15f - top.z),
                 VEC3(top.x + half + 0.004f, top.y - 0.04f, top.z - 0.15f));
        for (int side = -1; side <= 1; side += 2) {
            float z = (float)side * (top.z - 0.1f);
            if (i)
                part_rod(&s, PAINT_ORANGE, VEC3(last.x, last.y + rail_m, z), VEC3(top.x, top.y + rail_m, z), 0.025f);
            if (i % 9 == 0 || i % 9 == 4)
                part_rod(&s, PAINT_STEEL, VEC3(top.x, top.y, z), VEC3(top.x, top.y + rail_m, z), 0.018f);
        }
        last = top;
    }
    return s;
}
