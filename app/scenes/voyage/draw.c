// What is drawn where: space and the hull from outside, the tunnel with what its two ends show, or the land.
#include "base/number.h"
#include "scenes/voyage/plan.h"
#include "scenes/voyage/voyage.h"

#define NEAR_M 0.2f
// From farther than this the hull is under a pixel.
#define HULL_SEEN_M 3e7

static bool draw_land(voyage *v, const render_target *target, draw_stats *stats, vast_error *error) {
    return drum_land_draw(&v->inside, &v->seen_from.origin, &v->eye_in_drum, v->seen_from.time, v->elapsed_s, target,
                          stats, error);
}

static bool light_drum(const voyage *v, drum_view *view, vast_error *error) {
    const star_system *sol = &v->cosmos.systems[0];
    vast_body sun = {.frame = sol->globes[0].frame}, earth = {.frame = v->autopilot.realms[REALM_EARTH]};
    TRY_VAST(vast_frames_transfer(v->frames, &sun, view->origin->frame, v->seen_from.time, &sun, error));
    TRY_VAST(vast_frames_transfer(v->frames, &earth, view->origin->frame, v->seen_from.time, &earth, error));
    view->to_sun = dvec_narrow(dvec_unit(vast_origin_to_view(view->origin, &sun.pos)));
    view->to_earth = dvec_narrow(dvec_unit(vast_origin_to_view(view->origin, &earth.pos)));
    return true;
}

// It is drawn in its own frame, so that its patterns hold still on it.
static bool draw_drum(voyage *v, GLuint land, draw_stats *stats, vast_error *error) {
    vast_origin origin = v->realm == REALM_DRUM
                             ? v->seen_from.origin
                             : (vast_origin){v->eye_in_drum.frame, v->eye_in_drum.pos, .units_per_m = 1};
    drum_view view = {.origin = &origin,
                      .eye = v->eye_in_drum.pos,
                      .land = land,
                      .time_s = fmod(vast_fixed_to_double(v->seen_from.time), 3600)};
    lens l = hdr_target_lens(&v->hdr, dvec_narrow(vast_origin_to_view(&origin, &view.eye)),
                             dquat_narrow(v->eye_in_drum.rotation), LAND_FOV, NEAR_M);
    return light_drum(v, &view, error) && drum_renderer_draw(v->drum, &view, &l, stats, error);
}

bool voyage_draw(void *self, const render_target *target, draw_stats *stats, vast_error *error) {
    voyage *v = self;
    vast_dvec3 place = vast_pos_to_metres(&v->eye_in_drum.pos);
    drum_part part = v->realm == REALM_DRUM ? drum_part_at(place) : DRUM_OUTSIDE;
    // From a metre away the portal fills the picture, and from nearer its face would be clipped.
    if (part == DRUM_INSIDE || (part == DRUM_TUBE && place.z < 1))
        return draw_land(v, target, stats, error);
    bool with_land = v->realm == REALM_DRUM && drum_shows_land(place);
    if (with_land) {
        render_target_resize(&v->beyond_portal, target->width, target->height);
        TRY(draw_land(v, &v->beyond_portal, stats, error));
    }
    hdr_target_begin(&v->hdr, target);
    // Deep in the tunnel, space shows only to someone who looks back.
    if (part == DRUM_OUTSIDE || dquat_rotate(v->eye_in_drum.rotation, (vast_dvec3){0, 0, -1}).z > -0.6)
        TRY(sky_view_take(&v->sky, &v->cosmos, v->stars, &v->seen_from, v->hdr.width, v->hdr.height, error) &&
            cosmos_renderer_draw(v->renderer, &v->sky, &v->hdr, NEAR_M, true, stats, error));
    if (dvec_length(place) < HULL_SEEN_M)
        TRY(draw_drum(v, with_land ? v->beyond_portal.texture : 0, stats, error));
    // The HDR target's effects have faded out by the portal, since the land has none.
    tone_mapping finish = HEAVENS_LOOK;
    float effects = part == DRUM_TUBE ? (float)smoothstep(10, 150, place.z) : 1;
    finish.bloom *=
        effects * (part == DRUM_TUBE ? 1 + (float)smoothstep(TUBE_MOUTH_M, TUBE_MOUTH_M - 200, place.z) : 1);
    finish.vignette *= effects;
    hdr_target_resolve(&v->hdr, v->hdr.colour, &finish, target, stats);
    return true;
}
