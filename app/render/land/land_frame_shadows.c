// Which shadow maps are due, and where they lie.
#include "render/land/land_frame.h"

// What may stand above the ground near the eye.
#define TREE_M 30

enum { RING_SUN_STEPS = 256 };

// Round a ring it turns in steps, so that shadow maps can be kept.
static vec3s casting_sun(const land_frame *f) {
    double angle = is_ring(f) ? vast_fixed_to_double(f->flat_eye.x) / f->renderer->surface.ring_radius_m : 0,
           step = 2 * M_PI / RING_SUN_STEPS;
    return glms_vec3_rotate(glms_vec3(f->pass.day.sun), (float)(fmod(round(angle / step), RING_SUN_STEPS) * step),
                            VEC3(0, 0, 1));
}

static bool is_unused(const land_frame *f, int i) {
    if (i == 0)
        return f->above_ground_m > TREETOPS_M;
    if (i == 1)
        return !f->view->frozen && f->above_ground_m > TREETOPS_M &&
               land_frame_overlooks(f, f->renderer->cascades[i].box.radius, TREE_M);
    return i == PLANT_CASCADES && is_ring(f);
}

// Of the structures that move and are within a range of the eye, to about a centimetre.
static uint64_t hash_movers(const land_frame *f, double from_m, double to_m) {
    uint64_t hash = 0;
    for (size_t i = 0; i < f->view->structures.count; i++) {
        const structure *item = &f->view->structures.items[i];
        if (!item->mesh->moves)
            continue;
        const double away_m = vast_dvec3_length(vast_pos_diff(&item->pos, &f->view->pose.eye));
        const vast_dvec3 at = vast_pos_diff(&item->pos, &f->renderer->desc.zero);
        double pose[] = {at.x, at.y, at.z, item->rotation.x, item->rotation.y, item->rotation.z};
        for (size_t part = 0; part < COUNT_OF(pose); part++)
            pose[part] = floor(100 * pose[part] + 0.5);
        hash = away_m >= from_m && away_m < to_m ? vast_hash(hash, pose, sizeof pose) : hash;
    }
    return hash;
}

// The map that a moving thing's shadow is seen in is drawn again at once, and the next one in its own time.
static void follow_movers(const land_frame *f) {
    land_renderer *r = f->renderer;
    for (size_t i = 0; i < COUNT_OF(r->movers); i++) {
        const uint64_t hash =
            hash_movers(f, i ? 0.75 * r->cascades[i - 1].box.radius : 0, 1.5 * r->cascades[i].box.radius);
        r->cascades[i].drawn &= hash == r->movers[i];
        r->cascades[i + 1].stale |= hash != r->movers[i];
        r->movers[i] = hash;
    }
}

static void place_cascade(land_frame *f, int i) {
    land_renderer *r = f->renderer;
    vec3s sun = casting_sun(f);
    bool live = i < r->level->live_cascades;
    bool unused = is_unused(f, i);
    if (live || unused)
        r->cascades[i].drawn = false;
    if (unused) {
        // Every point lands outside it.
        f->pass.shadow_from_eye[i].m30 = 2;
        return;
    }
    f->due[i] = cascades_renew(r->cascades, i, f->focus, sun, f->view->elapsed_s);
    f->pass.shadow_from_eye[i] = shadow_box_matrix(&r->cascades[i].box, f->place);
    f->pass.texel_m.raw[i] = (float)(2 * r->cascades[i].box.radius / r->level->shadow_side);
    frustum_set(&f->boxes[i], f->pass.shadow_from_eye[i], f->lens.pos, f->culling_lens.pos, f->view->origin);
    if (i < PLANT_CASCADES && (live || f->view->frozen))
        frustum_trim(&f->boxes[i], &f->culled, sun);
}

size_t land_frame_place_cascades(land_frame *f, vast_cascade *cascades, int *maps) {
    land_renderer *r = f->renderer;
    bool frozen = f->view->frozen;
    if (frozen != r->was_frozen)
        cascades_forget(r->cascades, CASCADES);
    r->was_frozen = frozen;
    follow_movers(f);
    size_t count = 0;
    for (int i = 0; i < CASCADES; i++) {
        place_cascade(f, i);
        if (!f->due[i] && !(frozen && i == PLANT_CASCADES - 1))
            continue;
        maps[count] = i;
        cascades[count++] = (vast_cascade){f->boxes[i].planes, .plane_count = f->boxes[i].camera.plane_count};
    }
    return count;
}
