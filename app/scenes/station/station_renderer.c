// All is placed from an anchor, the floor in the middle of the eye's bay, so that floats stay small in any ring.
#include "scenes/station/station_renderer.h"
#include "base/number.h"
#include "render/frustum.h"
#include "render/glow.h"
#include "render/mesh_renderer.h"
#include "scenes/station/models.h"

// As in shaders/ring.glsl.
typedef struct ring_block {
    mat4s view_from_ring; // From the anchor.
    vec4s size;           // Radius, bay, half the width of the floor, ceiling.
    vec4s window;         // Sill, jamb, lintel; and the anchor's place in the run of designs.
    vec4s sun;            // In the anchor's axes; and the time.
} ring_block;

// How an instance is placed: `extra[0]` in the shader.
enum { FLAT, RIGID, RIGID_IN_SPOKE };

// At low quality, trees and houses end here.
#define LOW_HORIZON_M 400

static const vast_dvec3 SUN = {0.42, 0.5, 0.757};

struct station_renderer {
    quality quality;
    mesh_renderer renderer;
    glow glow;
    gpu_program *sky;
    size_t bays[BAY_DETAILS][BAY_DESIGNS], stairs, hub, lift, crate, ball, shadow, ship;
};

typedef struct anchor {
    int bay;
    double x;
    vast_dvec3 pos; // These two are in the ring's frame.
    vast_dquat rotation;
} anchor;

station_renderer *station_renderer_create(const station_plan *plan, quality level) {
    station_renderer *r = allocate(1, sizeof *r);
    r->quality = level;
    mesh_renderer_create(&r->renderer, level,
                         plan->valley ? "scenes/station/shaders/valley.glsl" : "scenes/station/shaders/corridor.glsl");
    glow_create(&r->glow);
    r->sky = gpu_program_create("scenes/station/shaders/sky.glsl", "");
    shape shadow = shape_start();
    part_shadow(&shadow, VEC3(0, 0.02f, 0), 1, 1, 0.4f);
    shape shapes[] = {model_crate(), model_ball(), model_lift(), model_stairs(plan), shadow, model_ship()};
    size_t *meshes[] = {&r->crate, &r->ball, &r->lift, &r->stairs, &r->shadow, &r->ship};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        *meshes[i] = mesh_renderer_upload(&r->renderer, &shapes[i], false);
    for (bay_detail detail = BAY_NEAR; detail < BAY_DETAILS; detail++)
        for (int design = 0; design < BAY_DESIGNS; design++) {
            shape bay = (plan->valley ? model_valley_bay : model_corridor_bay)(plan, design, detail);
            r->bays[detail][design] = mesh_renderer_upload(&r->renderer, &bay, false);
        }
    shape hub = model_hub(plan);
    r->hub = mesh_renderer_upload(&r->renderer, &hub, false);
    return r;
}

void station_renderer_destroy(station_renderer *r) {
    if (!r)
        return;
    mesh_renderer_destroy(&r->renderer);
    glow_destroy(&r->glow);
    gpu_program_destroy(r->sky);
    free(r);
}

static double from_anchor(const station_plan *plan, const anchor *a, double x) {
    return remainder(x - a->x, 2 * M_PI * plan->ring.radius_m);
}

static void add_flat(station_renderer *r, size_t mesh, double x, double z, double size) {
    mesh_renderer_add(&r->renderer, mesh,
                      glms_scale(glms_translate_make(VEC3((float)x, 0, (float)z)), VEC3((float)size, 1, (float)size)));
}

static void add_rigid(station_renderer *r, const anchor *a, size_t mesh, vast_dvec3 pos, vast_dquat rotation,
                      double size, int how) {
    vast_dquat back = vast_dquat_inverse(a->rotation);
    mat4s place = glms_translate_make(dvec_narrow(vast_dquat_rotate(back, dvec_sub(pos, a->pos))));
    place = glms_scale_uni(glms_quat_rotate(place, dquat_narrow(vast_dquat_multiply(back, rotation))), (float)size);
    mesh_renderer_add(&r->renderer, mesh, place)->extra[0] = (float)how;
}

static void add_bays(station_renderer *r, const station_plan *plan, const station_view *sight, const anchor *a,
                     const lens *l) {
    // The ceiling hides the inside of what lies further round than this.
    double radius = plan->ring.radius_m, horizon_m = 2 * radius * acos(1 - plan->ceiling_m / radius) + plan->bay_m;
    if (r->quality == QUALITY_LOW)
        horizon_m = fmin(horizon_m, LOW_HORIZON_M);
    double near_m = (plan->valley ? 55 : 22) * (r->quality == QUALITY_LOW ? 1 : 3);
    double reach_m = hypot(hypot(plan->bay_m, plan->width_m), plan->ceiling_m) / 2 + 1;
    // Of offsets from the eye.
    frustum seen;
    frustum_set(&seen, lens_clip_from_offset(l), glms_vec3_zero(), glms_vec3_zero(), NULL);
    for (int i = 0; i < plan->bay_count; i++) {
        int step = i % 2 ? (i + 1) / 2 : -i / 2; // Nearest first.
        double x = step * plan->bay_m;
        vast_dvec3 middle = {a->x + x, plan->ceiling_m / 2, 0};
        vast_ring_wrap(radius, &middle, NULL, NULL);
        vec3s way = dvec_narrow(vast_dquat_rotate(sight->rotation, dvec_sub(middle, sight->eye)));
        double distance = glms_vec3_norm(way);
        if (!frustum_sees_ball(&seen, way, (float)reach_m))
            continue;
        bay_detail detail = fabs(x) > horizon_m                       ? BAY_FAR
                            : distance < near_m + plan->ceiling_m / 2 ? BAY_NEAR
                                                                      : BAY_MIDDLE;
        add_flat(r, r->bays[detail][station_design_of(plan, a->bay + step)], x, 0, 1);
    }
}

// It keeps station beyond the hub's window, and holds still among the stars as the ring turns.
static void add_ship(station_renderer *r, const station_plan *plan, const station_view *sight, const anchor *a) {
    const vast_dvec3 place = {-7, 9, -48 - plan->width_m / 4};
    vast_dquat back = vast_dquat_inverse(sight->rotation),
               pose = vast_dquat_looking((vast_dvec3){0.8, -0.25, 0.55}, (vast_dvec3){-0.2, 0.7, 0.7});
    add_rigid(r, a, r->ship, vast_dquat_rotate(back, place), vast_dquat_multiply(back, pose), 1, RIGID);
}

static glow_point spark(const station_view *sight, vast_dvec3 pos, float pixels, vec3s colour, float opacity) {
    return (glow_point){station_to_view(sight, pos),
                        -pixels,
                        {colour.r * opacity, colour.g * opacity, colour.b * opacity, 0.8f * opacity}};
}

static void add_trail(station_renderer *r, const station_plan *plan, const station_view *sight,
                      const station_item *item) {
    enum { DASHES = 12 };
    vec3s colour = item->plumb_line ? VEC3(3, 1.3f, 0.1f) : VEC3(0.2f, 1.8f, 3);
    for (size_t i = 1; i < item->trail_count; i++)
        glow_line(&r->glow, spark(sight, item->trail[i - 1], 3, colour, item->trail_opacity),
                  spark(sight, item->trail[i], 3, colour, item->trail_opacity));
    vast_dvec3 top = item->trail[0], foot = station_flatten(plan, top);
    if (!item->plumb_line || foot.y > plan->ceiling_m)
        return;
    foot.y = 0;
    vast_ring_wrap(plan->ring.radius_m, &foot, NULL, NULL);
    for (int i = 0; i < DASHES; i++)
        glow_line(&r->glow,
                  spark(sight, dvec_mix(top, foot, (i + 0.5) / DASHES), 2, VEC3(2, 2, 2), item->trail_opacity),
                  spark(sight, dvec_mix(top, foot, (i + 1.0) / DASHES), 2, VEC3(2, 2, 2), item->trail_opacity));
}

static void add_item(station_renderer *r, const station_plan *plan, const anchor *a, const station_item *item) {
    vast_dvec3 flat = station_flatten(plan, item->pos);
    bool in_ring = flat.y < plan->ceiling_m;
    add_rigid(r, a, item->crate ? r->crate : r->ball, item->pos, item->rotation, item->size_m,
              in_ring ? RIGID : RIGID_IN_SPOKE);
    if (in_ring && !has_glass_floor(plan, station_design_of(plan, station_bay_at(plan, flat.x))))
        add_flat(r, r->shadow, from_anchor(plan, a, flat.x), flat.z, item->size_m / (1 + flat.y / 4));
}

void station_draw(station_renderer *r, const station_plan *plan, const station_view *sight, const station_item *items,
                  size_t item_count, const lens *l, draw_stats *stats) {
    const vast_dquat upright = {0, 0, 0, 1};
    anchor a = {.bay = station_bay_at(plan, station_flatten(plan, sight->eye).x), .rotation = upright};
    a.pos.x = a.x = a.bay * plan->bay_m;
    vast_ring_wrap(plan->ring.radius_m, &a.pos, &a.rotation, NULL);
    vast_dquat to_view = vast_dquat_multiply(sight->rotation, a.rotation);
    ring_block block = {
        glms_quat_rotate(glms_translate_make(station_to_view(sight, a.pos)), dquat_narrow(to_view)),
        {{(float)plan->ring.radius_m, (float)plan->bay_m,
          (float)(plan->valley ? station_lawn_half_m(plan) : plan->width_m / 2), (float)plan->ceiling_m}},
        {{SILL_M, JAMB_M, LINTEL_M, (float)((a.bay + plan->bay_count) % FURNISHED_BAYS * plan->bay_m)}},
        glms_vec4(dvec_narrow(vast_dquat_rotate(vast_dquat_inverse(to_view), SUN)), (float)fmod(sight->time_s, 3600))};
    gpu_fill_block(BLOCK_OWN, &block, sizeof block);

    add_bays(r, plan, sight, &a, l);
    add_flat(r, r->stairs, from_anchor(plan, &a, plan->stairs_x), 0, 1);
    add_rigid(r, &a, r->hub, (vast_dvec3){0}, upright, 1, RIGID_IN_SPOKE);
    add_rigid(r, &a, r->lift, (vast_dvec3){0, sight->lift_m - plan->ring.radius_m, 0}, upright, 1, RIGID_IN_SPOKE);
    add_ship(r, plan, sight, &a);
    for (const station_item *item = items; item < items + item_count; item++) {
        add_item(r, plan, &a, item);
        if (item->trail_opacity > 0)
            add_trail(r, plan, sight, item);
    }
    mesh_renderer_draw(&r->renderer, l, &(mesh_light){0}, stats);
    GPU_SET_FLOATS(r->sky, "sun", (float)SUN.x, (float)SUN.y, (float)SUN.z);
    double height_m = station_flatten(plan, sight->eye).y;
    GPU_SET_FLOATS(r->sky, "daylight", plan->valley ? (float)smoothstep(plan->ceiling_m, 0, height_m) : 0);
    gpu_draw_screen(r->sky, sky_state(GPU_OPAQUE), stats);
    glow_draw(&r->glow, l, stats);
}
