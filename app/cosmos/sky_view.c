#include "cosmos/sky_view.h"
#include "base/number.h"

// As shares of the picture's height.
#define STAR_MARGIN 0.1
#define PICK_SLACK 0.018
#define MERGED_ORBIT 0.008
#define CLEAR_ORBIT 0.03

#define CLEAR_LY 1500.0
#define FAINTEST_PICKED_FLUX 0.5f

bool cosmos_camera_in(const cosmos *c, const cosmos_camera *camera, vast_frame frame, vast_body *out,
                      vast_error *error) {
    vast_body eye = {.frame = camera->origin.frame,
                     .rotation = dquat_multiply(camera->origin.rotation, camera->rotation)};
    return check(vast_origin_from_view(&camera->origin, &camera->pos, &eye.pos), error) &&
           vast_frames_transfer(c->frames, &eye, frame, camera->time, out, error) == VAST_OK;
}

double sky_view_pixels(const sky_view *s, double length_m, double distance_m) {
    return length_m / distance_m * s->lens.height_px / (2 * tan(s->lens.fov_y / 2));
}

// Past a distance of 1 / `dust_a_metre`, dust dims and reddens them.
static void see_stars(sky_view *s, const star_list *list, float weight, float dust_a_metre) {
    vast_projected at[STARS_A_FLAT_CELL];
    float middle_x = (float)s->lens.width_px / 2, middle_y = (float)s->lens.height_px / 2;
    float margin = (float)(STAR_MARGIN * s->lens.height_px);
    for (size_t first = 0; first < list->count; first += COUNT_OF(at)) {
        size_t count = list->count - first < COUNT_OF(at) ? list->count - first : COUNT_OF(at);
        if (vast_lens_project(&s->galaxy_lens, list->pos + first, NULL, count, at, NULL) != VAST_OK)
            return;
        for (size_t i = 0; i < count; i++) {
            if (fabsf(at[i].x_px - middle_x) > middle_x + margin || fabsf(at[i].y_px - middle_y) > middle_y + margin ||
                at[i].size_px < 0)
                continue;
            const star *own = &list->stars[first + i];
            float nearness = own->reach_ly * (float)LIGHT_YEAR_M / (at[i].distance_m + 1e6f);
            float dust = glm_max(at[i].distance_m * dust_a_metre - 1, 0);
            float flux = weight * (nearness * nearness - 1) / (1 + dust * dust) - UNSEEN_FLUX;
            if (flux > 0)
                PUSH(s->stars, (seen_star){at[i], flux, own->kelvin / (1 + 0.15f * glm_min(dust, 4)), own,
                                           &list->pos[first + i]});
        }
    }
}

// The four planes through the camera and the edges of the screen, margin and all. Their normals point inwards.
typedef struct star_search {
    sky_view *seen;
    vast_dvec3 normals[4];
} star_search;

static star_search search_for_stars(sky_view *s) {
    double focal_px = sky_view_pixels(s, 1, 1), margin_px = STAR_MARGIN * s->lens.height_px;
    double x = (s->lens.width_px / 2 + margin_px) / focal_px, y = (s->lens.height_px / 2 + margin_px) / focal_px;
    star_search search = {s, {{1, 0, -x}, {-1, 0, -x}, {0, 1, -y}, {0, -1, -y}}};
    for (size_t i = 0; i < COUNT_OF(search.normals); i++)
        search.normals[i] = dquat_rotate(s->galaxy_lens.rotation, search.normals[i]);
    return search;
}

static void see_cell(void *user, const star_cell *cell) {
    const star_search *search = user;
    for (const vast_dvec3 *n = search->normals; n < search->normals + COUNT_OF(search->normals); n++) {
        const vast_dvec3 *low = &cell->low, *high = &cell->high;
        if (n->x * (n->x > 0 ? high : low)->x + n->y * (n->y > 0 ? high : low)->y + n->z * (n->z > 0 ? high : low)->z <
            0)
            return;
    }
    see_stars(search->seen, cell->stars, cell->weight, search->seen->within / (float)(CLEAR_LY * LIGHT_YEAR_M));
}

static bool locate(const sky_view *s, vast_frame frame, vast_body *body, vast_dvec3 *offset_m, vast_error *error) {
    TRY_VAST(vast_frames_transfer(s->cosmos->frames, &(vast_body){.frame = frame}, s->camera.origin.frame,
                                  s->camera.time, body, error));
    vast_dquat back = dquat_inverse(s->lens.rotation);
    *offset_m = dquat_rotate(back, vast_pos_diff(&body->pos, &s->lens.pos));
    body->rotation = dquat_multiply(back, body->rotation);
    return true;
}

bool sky_view_locate(const sky_view *s, vast_frame frame, vast_dvec3 *offset_m, vast_dquat *rotation,
                     vast_error *error) {
    vast_body body;
    TRY(locate(s, frame, &body, offset_m, error));
    *rotation = body.rotation;
    return true;
}

// `apart_m` is how far it is from what it orbits.
static bool add_sight(sky_view *s, sight seen, vast_frame frame, double radius_m, double apart_m, vast_dvec3 sun_m,
                      vast_error *error) {
    vast_body body;
    TRY(locate(s, frame, &body, &seen.offset_m, error));
    TRY_VAST(vast_lens_project(&s->lens, &body.pos, &(float){(float)radius_m}, 1, &seen.at, error));
    seen.rotation = body.rotation;
    seen.to_sun = dvec_unit(dvec_sub(sun_m, seen.offset_m));
    seen.presence = (float)smoothstep(MERGED_ORBIT, CLEAR_ORBIT,
                                      sky_view_pixels(s, apart_m, seen.at.distance_m) / s->lens.height_px);
    if (seen.presence > 0)
        PUSH(s->sights, seen);
    return true;
}

static bool see_system(sky_view *s, const star_system *system, vast_error *error) {
    vast_dvec3 sun_m, port_m, ship_m;
    vast_dquat unused;
    TRY(sky_view_locate(s, system->globes[0].frame, &sun_m, &unused, error));
    for (size_t i = 0; i < system->count && dvec_length(sun_m) < 100 * LIGHT_YEAR_M; i++) {
        const globe *g = &system->globes[i];
        TRY(add_sight(s, (sight){.name = g->name.text, .system = system, .globe = g}, g->ground, g->facts.radius_m,
                      i ? g->facts.axis_m : 1000 * g->facts.radius_m, sun_m, error));
    }
    for (const ship *own = s->cosmos->ships; own < s->cosmos->ships + SHIPS; own++) {
        if (own->port != &system->globes[system->home])
            continue;
        TRY(sky_view_locate(s, own->port->frame, &port_m, &unused, error) &&
            sky_view_locate(s, own->frame, &ship_m, &unused, error));
        TRY(add_sight(s, (sight){.name = own->name, .system = system, .ship = own}, own->frame, SHIP_RADIUS_M,
                      dvec_length(dvec_sub(ship_m, port_m)), sun_m, error));
    }
    return true;
}

static int compare_farthest(const void *a, const void *b) {
    float first = ((const sight *)a)->at.distance_m, second = ((const sight *)b)->at.distance_m;
    return (first < second) - (first > second);
}

bool sky_view_take(sky_view *s, const cosmos *c, star_field *field, const cosmos_camera *camera, double width_px,
                   double height_px, vast_error *error) {
    vast_body here, in_galaxy;
    TRY(cosmos_camera_in(c, camera, camera->origin.frame, &here, error) &&
        cosmos_camera_in(c, camera, c->galaxy, &in_galaxy, error));
    s->cosmos = c;
    s->camera = *camera;
    s->lens = (vast_lens){sizeof s->lens, NULL, here.pos, here.rotation, width_px, height_px, .fov_y = camera->fov};
    s->galaxy_lens = s->lens;
    s->galaxy_lens.pos = in_galaxy.pos;
    s->galaxy_lens.rotation = in_galaxy.rotation;
    s->within = (float)spiral_within(spiral_place(&in_galaxy.pos));
    s->stars.count = s->sights.count = 0;
    star_search search = search_for_stars(s);
    star_field_visit(field, spiral_place(&in_galaxy.pos), camera->focus_m / LIGHT_YEAR_M, see_cell, &search);
    see_stars(s, &c->catalogue, 1, 0);
    see_stars(s, &(star_list){(vast_pos *)&c->systems[0].pos, (star *)&c->systems[0].star, 1}, 1, 0);
    for (const star_system *system = c->systems; system < c->systems + SYSTEMS; system++)
        TRY(!system->count || see_system(s, system, error));
    if (s->sights.count)
        qsort(s->sights.items, s->sights.count, sizeof(sight), compare_farthest);
    return true;
}

void sky_view_destroy(sky_view *s) {
    free(s->stars.items);
    free(s->sights.items);
}

void sky_view_pick(const sky_view *s, double x, double y, const sight **near, const seen_star **far) {
    const vast_projected nowhere = {.size_px = -1};
    size_t count = s->sights.count + s->stars.count;
    vast_projected *all = allocate(count + 1, sizeof *all), *stars = all + s->sights.count;
    for (size_t i = 0; i < s->sights.count; i++)
        all[i] = s->sights.items[i].presence > 0.3f ? s->sights.items[i].at : nowhere;
    float x_px = (float)((1 + x) / 2 * s->lens.width_px), y_px = (float)((1 - y) / 2 * s->lens.height_px);
    float slack_px = (float)(PICK_SLACK * s->lens.height_px);
    size_t picked = vast_projected_pick(all, s->sights.count, x_px, y_px, slack_px);
    *near = picked < s->sights.count ? &s->sights.items[picked] : NULL;
    *far = NULL;
    // The bright come first, since faint stars are everywhere.
    for (int dimming = 3; dimming >= 0 && !*near && !*far; dimming--) {
        float least_flux = ldexpf(FAINTEST_PICKED_FLUX, 3 * dimming);
        for (size_t i = 0; i < s->stars.count; i++)
            stars[i] = s->stars.items[i].flux > least_flux ? s->stars.items[i].at : nowhere;
        picked = vast_projected_pick(stars, s->stars.count, x_px, y_px, slack_px);
        *far = picked < s->stars.count ? &s->stars.items[picked] : NULL;
    }
    free(all);
}
