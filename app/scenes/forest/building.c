#include "scenes/forest/building.h"
#include "base/number.h"
#include "base/vector.h"

#define BAY_M 5.f
#define NAVE_M 4.f  // From the middle to a row of pillars.
#define AISLE_M 8.f // And to a wall.
#define SPRING_M 4.2f
#define PORCH_M 5.f

enum { BAYS = 7, ARC_STEPS = 10, PASSAGE_ARCHES = 8 };

static const paint ashlar = {{{0.26f, 0.245f, 0.22f}}, .pattern = 0.42f},
                   flags = {{{0.2f, 0.19f, 0.18f}}, .pattern = 0.5f}, dressed = {.colour = {{0.34f, 0.31f, 0.26f}}},
                   iron = {.colour = {{0.03f, 0.028f, 0.025f}}}, flame = {{{1, 0.5f, 0.14f}}, .glow = 1},
                   turf = {.colour = {{0.09f, 0.13f, 0.03f}}};
static const vec3s firelight = {{26, 12.5f, 4}}, upward = {{0, 1, 0}};

static void add_block(building *b, shape *s, vec3s centre, vec3s size) {
    shape_box(s, centre, size);
    PUSH(b->blocks, (block){dvec_widen(centre), dvec_scale(dvec_widen(size), 0.5)});
}

static void add_brazier(building *b, shape *s, vec3s foot) {
    const vec2s stand[] = {{{0.24f, -1}},   {{0.24f, 0.05f}}, {{0.05f, 0.15f}},
                           {{0.05f, 1.1f}}, {{0.32f, 1.35f}}, {{0, 1.3f}}},
                tongue[] = {{{0.1f, 1.3f}}, {{0.17f, 1.42f}}, {{0.08f, 1.62f}}, {{0, 1.85f}}};
    s->paint = iron;
    shape_lathe(s, foot, upward, stand, COUNT_OF(stand), 8);
    s->paint = flame;
    shape_lathe(s, foot, upward, tongue, COUNT_OF(tongue), 6);
    PUSH(b->fires, (fire){{foot.x, foot.y + 1.7, foot.z}, firelight, 9});
    PUSH(b->blocks, (block){{foot.x, foot.y + 0.6, foot.z}, {0.15, 0.6, 0.15}});
}

// Half a ring of wedges that stands on `centre`, and spans along `span`.
static void add_arch(shape *s, vec3s centre, vec3s span, float radius, float thickness, float depth) {
    vec3s through = glms_vec3_cross(upward, span);
    for (int i = 0; i < ARC_STEPS; i++) {
        vec3s corners[8];
        for (int c = 0; c < 8; c++) {
            float angle = GLM_PIf * (float)(i + (c & 1)) / ARC_STEPS, out = radius + (c & 2 ? thickness : 0);
            corners[c] = glms_vec3_muladds(through, c & 4 ? depth / 2 : -depth / 2, centre);
            corners[c] =
                glms_vec3_muladds(span, out * cosf(angle), glms_vec3_muladds(upward, out * sinf(angle), corners[c]));
        }
        shape_block(s, corners);
    }
}

// The crypt is elsewhere, so this is painted flat: arches that recede into firelight.
static void add_passage(shape *s) {
    s->paint = iron;
    shape_box(s, VEC3(0, 1.7f, -1.49f), VEC3(DOOR_WIDTH_M, 3, 0.02f));
    for (int i = 0; i < PASSAGE_ARCHES; i++) {
        float size = 1 / (1.15f + 0.22f * (float)i), half = size * DOOR_WIDTH_M / 2, z = -1.47f + 0.002f * (float)i,
              sill = 1.2f - size * (1.2f - DOORSTEP_M);
        vec3s outline[ARC_STEPS + 3] = {{{-half, sill, z}}, {{half, sill, z}}};
        for (int step = 0; step <= ARC_STEPS; step++) {
            float angle = GLM_PIf * (float)step / ARC_STEPS;
            outline[step + 2] = VEC3(half * cosf(angle), 1.2f + size + half * sinf(angle), z);
        }
        s->paint = (paint){flame.colour, .glow = 0.07f + 0.45f * (float)(i * i) / (PASSAGE_ARCHES * PASSAGE_ARCHES)};
        shape_face(s, outline, COUNT_OF(outline));
    }
}

void building_make_barrow(building *b, const vast_pos *pos) {
    *b = (building){.pos = *pos, .walls = shape_start()};
    shape s = shape_start();
    const float half = DOOR_WIDTH_M / 2;
    const vec3s core = VEC3(0, 1.4f, -4.5f), core_size = VEC3(6, 5.6f, 6);
    s.paint = ashlar;
    add_block(b, &s, core, core_size);
    shape_box(&b->walls, core, core_size);
    add_block(b, &s, VEC3(0, 3.7f, -0.5f), VEC3(DOOR_WIDTH_M, 1, 2));
    for (int side = -1; side <= 1; side += 2) {
        s.paint = ashlar;
        add_block(b, &s, VEC3((float)side * (half + 3) / 2, 1.4f, -0.5f), VEC3(3 - half, 5.6f, 2));
        s.paint = dressed;
        add_block(b, &s, VEC3((float)side * (half + 0.2f), 0.5f, 0.5f), VEC3(0.5f, 3.4f, 0.5f));
        add_brazier(b, &s, VEC3((float)side * 2.3f, 0, 1.7f));
    }
    s.paint = dressed;
    add_arch(&s, VEC3(0, 2.2f, 0.5f), VEC3(1, 0, 0), half - 0.05f, 0.65f, 0.5f);
    shape_box(&s, VEC3(0, 4.3f, -3.5f), VEC3(6.6f, 0.3f, 8.4f));
    s.paint = flags;
    add_block(b, &s, VEC3(0, DOORSTEP_M - 1, 0), VEC3(3.4f, 2, 3));
    add_block(b, &s, VEC3(0, -1, 1.2f), VEC3(5.6f, 2, 2.4f));
    s.paint = turf;
    shape_ellipsoid(&s, VEC3(0, 0, -7.9f), VEC3(7, 6.2f, 6.3f), 20);
    PUSH(b->blocks, (block){{0, 1, -7.9}, {5.5, 3.5, 4.8}});
    add_passage(&s);
    b->mesh = structure_mesh_make(s, true);
}

static void add_pillar(building *b, shape *s, vec3s foot) {
    const vec2s outline[] = {{{0.68f, 0}},   {{0.68f, 0.3f}}, {{0.68f, 0.3f}}, {{0.45f, 0.55f}}, {{0.45f, 0.55f}},
                             {{0.4f, 3.5f}}, {{0.4f, 3.5f}},  {{0.7f, 3.95f}}, {{0.7f, 3.95f}},  {{0.7f, SPRING_M}}};
    s->paint = dressed;
    shape_lathe(s, foot, upward, outline, COUNT_OF(outline), 12);
    PUSH(b->blocks, (block){{foot.x, SPRING_M / 2, foot.z}, {0.45, SPRING_M / 2, 0.45}});
}

static void add_bay(building *b, shape *s, int bay) {
    float z = -PORCH_M - BAY_M * (float)bay, middle = z - BAY_M / 2;
    for (int side = -1; side <= 1; side += 2) {
        float x = (float)side * NAVE_M;
        add_pillar(b, s, VEC3(x, 0, z - BAY_M));
        add_arch(s, VEC3(x, SPRING_M, middle), VEC3(0, 0, 1), BAY_M / 2 - 0.4f, 0.4f, 0.8f);
        add_block(b, s, VEC3((float)side * (AISLE_M - 0.9f), 0.45f, middle), VEC3(1.1f, 0.9f, 2.4f));
        shape_box(s, VEC3((float)side * (AISLE_M - 0.9f), 0.97f, middle), VEC3(1.3f, 0.14f, 2.6f));
        if ((bay + (side > 0)) % 2)
            add_brazier(b, s, VEC3((float)side * (NAVE_M - 0.9f), 0, middle));
    }
    s->paint = dressed;
    add_arch(s, VEC3(0, SPRING_M, z - BAY_M), VEC3(1, 0, 0), NAVE_M - 0.5f, 0.6f, 0.7f);
}

static void add_crystals(building *b, shape *s, vec3s foot) {
    uint64_t luck = 7;
    s->paint = dressed;
    add_block(b, s, VEC3(foot.x, 0.15f, foot.z), VEC3(5, 0.3f, 4));
    add_block(b, s, VEC3(foot.x, 0.5f, foot.z), VEC3(2.6f, 1, 2));
    for (int i = 0; i < 11; i++) {
        float length = i ? (float)random_range(&luck, 0.9, 2) : 3.2f,
              lean = i ? (float)random_range(&luck, 0.3, 0.8) : 0;
        const vec2s outline[] = {{{0.06f * length, 0}}, {{0.12f * length, 0.75f * length}}, {{0, length}}};
        s->paint = (paint){{{0.12f, 0.55f, 1}}, .glow = (float)random_range(&luck, 0.45, 1)};
        shape_lathe(s, VEC3(foot.x, 0.9f, foot.z),
                    glms_vec3_normalize(VEC3(lean * cosf((float)i * 2.4f), 1, lean * sinf((float)i * 2.4f))), outline,
                    COUNT_OF(outline), 5);
    }
    PUSH(b->fires, (fire){{foot.x, 3, foot.z + 0.8}, {{12, 48, 100}}, 16});
}

void building_make_crypt(building *b, const vast_pos *pos) {
    *b = (building){.pos = *pos};
    shape s = shape_start();
    const float length = BAY_M * BAYS, middle = -PORCH_M - length / 2, top = SPRING_M + NAVE_M + 1,
                half = DOOR_WIDTH_M / 2;
    s.paint = flags;
    add_block(b, &s, VEC3(0, -0.5f, middle), VEC3(2 * AISLE_M, 1, length + 2 * PORCH_M + 4));
    s.paint = ashlar;
    add_block(b, &s, VEC3(0, top / 2, middle - length / 2 - 0.5f), VEC3(2 * AISLE_M, top, 1));
    add_block(b, &s, VEC3(0, (top + 3) / 2, 1 - PORCH_M / 2), VEC3(DOOR_WIDTH_M, top - 3, PORCH_M + 2));
    add_arch(&s, VEC3(0, SPRING_M + 0.6f, middle), VEC3(1, 0, 0), NAVE_M - 0.2f, 0.5f, length);
    for (int side = -1; side <= 1; side += 2) {
        float sign = (float)side;
        add_block(b, &s, VEC3(sign * (AISLE_M + 0.5f), top / 2, middle), VEC3(1, top, length));
        add_block(b, &s, VEC3(sign * (AISLE_M + half) / 2, top / 2, 1 - PORCH_M / 2),
                  VEC3(AISLE_M - half, top, PORCH_M + 2));
        shape_box(&s, VEC3(sign * (AISLE_M + NAVE_M) / 2, SPRING_M + 1.6f, middle),
                  VEC3(AISLE_M - NAVE_M, 0.4f, length));
    }
    for (int bay = 0; bay < BAYS; bay++)
        add_bay(b, &s, bay);
    add_crystals(b, &s, VEC3(0, 0, middle - length / 2 + 4));
    // The way out.
    s.paint = (paint){{{0.7f, 0.8f, 0.9f}}, .glow = 1};
    shape_box(&s, VEC3(0, 1.5f, 1), VEC3(DOOR_WIDTH_M, 3, 0.1f));
    PUSH(b->fires, (fire){{0, 2, 0.9}, {{7, 8.5f, 11}}, 9});
    b->mesh = structure_mesh_make(s, true);
}

void building_destroy(building *b) {
    structure_mesh_destroy(&b->mesh);
    shape_destroy(&b->walls);
    free(b->blocks.items);
    free(b->fires.items);
}

void building_collide(const building *b, vast_probe *probe) {
    vast_dvec3 zero = vast_pos_diff(&b->pos, &probe->centre);
    for (size_t i = 0; i < b->blocks.count; i++) {
        vast_dvec3 centre = dvec_add(zero, b->blocks.items[i].centre);
        vast_probe_box(probe, &centre, NULL, &b->blocks.items[i].half);
    }
}

bool building_add_to(const building *b, vast_physics *physics, vast_error *error) {
    for (size_t i = 0; i < b->blocks.count; i++) {
        vast_rigid_body body = {.struct_size = sizeof body, .half_m = b->blocks.items[i].half};
        TRY(check(vast_pos_add(&b->pos, &b->blocks.items[i].centre, &body.state.pos), error));
        TRY_VAST(vast_physics_add(physics, &body, &(vast_body_id){0}, error));
    }
    return true;
}

void building_show(const building *b, double time_s, bool with_fires, land_view *view) {
    PUSH(view->structures, (structure){&b->mesh, b->pos, {0, 0, 0, 1}, 1, b->walls.indices.count ? &b->walls : NULL});
    for (size_t i = 0; with_fires && i < b->fires.count; i++) {
        const fire *f = &b->fires.items[i];
        float flicker = 1 + 0.25f * (float)noise_at(i, time_s * 5, 0.5, 0).value;
        point_light light = {
            .colour = glms_vec3_scale(f->colour, flicker), .radius_m = f->radius_m, .halo_m = 0.09f * f->radius_m};
        if (vast_pos_add(&b->pos, &f->place, &light.pos) == VAST_OK)
            PUSH(view->lights, light);
    }
}
