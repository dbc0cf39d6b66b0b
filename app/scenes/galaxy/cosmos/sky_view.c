#include "scenes/galaxy/cosmos/sky_view.h"
#include "base/number.h"
#include "render/lens.h"

// As shares of the picture's height.
#define STAR_MARGIN 0.1
#define MERGED_ORBIT 0.008
#define CLEAR_ORBIT 0.03

#define CLEAR_LY 1500.0f
#define NEAREST_LY 1e-10f
#define FAINTEST_PICKED_FLUX 0.5f

bool cosmos_camera_in(const cosmos *c, const cosmos_camera *camera, vast_frame frame, vast_body *out,
                      vast_error *error) {
    vast_body eye = {.frame = camera->origin.frame,
                     .rotation = vast_dquat_multiply(camera->origin.rotation, camera->rotation)};
    return check(vast_origin_from_view(&camera->origin, &camera->pos, &eye.pos), error) &&
           vast_frames_transfer(c->frames, &eye, frame, camera->time, out, error) == VAST_OK;
}

double sky_view_pixels(const sky_view *s, double length_m, double distance_m) {
    return length_m / distance_m * s->lens.height_px / (2 * tan(s->lens.fov_y / 2));
}

// The camera in the galaxy's axes and in light years, which is how stars are kept. A double places one to 40 km, and a
// star so near that this would show is drawn as a globe.
typedef struct star_search {
    sky_view *seen;
    vast_dvec3 eye, right, up, ahead;
    double focal_px, half_width, half_height; // The last two are over the focal length, and have a margin.
} star_search;

static star_search search_for_stars(sky_view *s) {
    const vast_lens *l = &s->galaxy_lens;
    double focal_px = sky_view_pixels(s, 1, 1), margin_px = STAR_MARGIN * l->height_px;
    return (star_search){s,
                         spiral_place(&l->pos),
                         vast_dquat_rotate(l->rotation, (vast_dvec3){1, 0, 0}),
                         vast_dquat_rotate(l->rotation, (vast_dvec3){0, 1, 0}),
                         vast_dquat_rotate(l->rotation, (vast_dvec3){0, 0, -1}),
                         focal_px,
                         (l->width_px / 2 + margin_px) / focal_px,
                         (l->height_px / 2 + margin_px) / focal_px};
}

// Tens of thousands of stars are tested in a frame, which is too many for a call each.
static inline double part_along(vast_dvec3 off, const vast_dvec3 *way) {
    return off.x * way->x + off.y * way->y + off.z * way->z;
}

// Past a distance of 1 / `dust_a_ly`, dust dims and reddens them.
static void see_stars(const star_search *search, const star *stars, size_t count, float weight, float dust_a_ly) {
    sky_view *s = search->seen;
    for (const star *own = stars; count--; own++) {
        vast_dvec3 off = dvec_sub(own->place, search->eye);
        double x = part_along(off, &search->right), y = part_along(off, &search->up),
               z = part_along(off, &search->ahead), square = part_along(off, &off);
        if (fabs(x) >= z * search->half_width || fabs(y) >= z * search->half_height ||
            square >= (double)own->reach_ly * own->reach_ly)
            continue;
        float distance_ly = (float)sqrt(square), nearness = own->reach_ly / (distance_ly + NEAREST_LY);
        float dust = glm_max(distance_ly * dust_a_ly - 1, 0);
        float flux = weight * (nearness * nearness - 1) / (1 + dust * dust) - UNSEEN_FLUX;
        vast_projected at = {.x_px = (float)(s->lens.width_px / 2 + search->focal_px * x / z),
                             .y_px = (float)(s->lens.height_px / 2 - search->focal_px * y / z),
                             .distance_m = distance_ly * (float)LIGHT_YEAR_M};
        if (flux > 0)
            PUSH(s->stars, (seen_star){at, flux, own->kelvin / (1 + 0.15f * glm_min(dust, 4)), own});
    }
}

// Whether any of the cell is on the inner side of the plane through the eye and one edge of the picture.
static bool is_inside_edge(const star_search *search, const star_cell *cell, vast_dvec3 across, double way,
                           double half) {
    vast_dvec3 n = dvec_add(dvec_scale(search->ahead, half), dvec_scale(across, way));
    const vast_dvec3 *low = &cell->low, *high = &cell->high;
    return n.x * (n.x > 0 ? high : low)->x + n.y * (n.y > 0 ? high : low)->y + n.z * (n.z > 0 ? high : low)->z >= 0;
}

static void see_cell(void *user, const star_cell *cell) {
    const star_search *search = user;
    for (int way = -1; way <= 1; way += 2)
        if (!is_inside_edge(search, cell, search->right, way, search->half_width) ||
            !is_inside_edge(search, cell, search->up, way, search->half_height))
            return;
    see_stars(search, cell->stars->stars, cell->stars->count, cell->weight, search->seen->within / CLEAR_LY);
}

static bool locate(const sky_view *s, vast_frame frame, vast_body *body, vast_dvec3 *offset_m, vast_error *error) {
    TRY_VAST(vast_frames_transfer(s->cosmos->frames, &(vast_body){.frame = frame}, s->camera.origin.frame,
                                  s->camera.time, body, error));
    vast_dquat back = vast_dquat_inverse(s->lens.rotation);
    *offset_m = vast_dquat_rotate(back, vast_pos_diff(&body->pos, &s->lens.pos));
    body->rotation = vast_dquat_multiply(back, body->rotation);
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
    seen.to_sun = vast_dvec3_unit(dvec_sub(sun_m, seen.offset_m));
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
    for (size_t i = 0; i < system->count && vast_dvec3_length(sun_m) < 100 * LIGHT_YEAR_M; i++) {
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
                      vast_dvec3_length(dvec_sub(ship_m, port_m)), sun_m, error));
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
    s->camera.fov = lens_widened_fov(camera->fov, width_px / height_px);
    s->lens = (vast_lens){sizeof s->lens, NULL, here.pos, here.rotation, width_px, height_px, .fov_y = s->camera.fov};
    s->galaxy_lens = s->lens;
    s->galaxy_lens.pos = in_galaxy.pos;
    s->galaxy_lens.rotation = in_galaxy.rotation;
    s->within = (float)spiral_within(spiral_place(&in_galaxy.pos));
    s->stars.count = s->sights.count = 0;
    star_search search = search_for_stars(s);
    star_field_visit(field, search.eye, camera->focus_m / LIGHT_YEAR_M, see_cell, &search);
    see_stars(&search, c->catalogue.stars, c->catalogue.count, 1, 0);
    see_stars(&search, &c->systems[0].star, 1, 1, 0);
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

void sky_view_pick(const sky_view *s, double x, double y, double slack, const sight **near, const seen_star **far) {
    const vast_projected nowhere = {.size_px = -1};
    size_t count = s->sights.count + s->stars.count;
    vast_projected *all = allocate(count + 1, sizeof *all), *stars = all + s->sights.count;
    for (size_t i = 0; i < s->sights.count; i++)
        all[i] = s->sights.items[i].presence > 0.3f ? s->sights.items[i].at : nowhere;
    float x_px = (float)((1 + x) / 2 * s->lens.width_px), y_px = (float)((1 - y) / 2 * s->lens.height_px);
    float slack_px = (float)(slack * s->lens.height_px);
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
