// One frame: space or the land, and then the hull and its tunnel, with one lens and one depth buffer.
#include "base/number.h"
#include "scenes/voyage/plan.h"
#include "scenes/voyage/voyage.h"

// From farther than this the hull is under a pixel.
#define HULL_SEEN_M 3e7

static bool light_drum(const voyage *v, drum_view *view, vast_error *error) {
    const star_system *sol = &v->cosmos.systems[0];
    vast_body sun = {.frame = sol->globes[0].frame}, earth = {.frame = v->autopilot.realms[REALM_EARTH]};
    TRY_VAST(vast_frames_transfer(v->frames, &sun, view->origin->frame, v->seen_from.time, &sun, error));
    TRY_VAST(vast_frames_transfer(v->frames, &earth, view->origin->frame, v->seen_from.time, &earth, error));
    view->to_sun = dvec_narrow(vast_dvec3_unit(vast_origin_to_view(view->origin, &sun.pos)));
    view->to_earth = dvec_narrow(vast_dvec3_unit(vast_origin_to_view(view->origin, &earth.pos)));
    return true;
}

// It is drawn in its own frame, so that its patterns hold still on it.
static bool draw_drum(voyage *v, const vast_origin *origin, const lens *l, bool has_land, draw_stats *stats,
                      vast_error *error) {
    drum_view view = {.origin = origin,
                      .eye = v->eye_in_drum.pos,
                      .has_land = has_land,
                      .time_s = fmod(vast_fixed_to_double(v->seen_from.time), 3600)};
    return light_drum(v, &view, error) && drum_renderer_draw(v->drum, &view, l, stats, error);
}

// Bloom and the vignette fade down the tunnel, as the eye gets used to the day inside.
static tone_mapping look_in(drum_part part, double along_m) {
    if (part != DRUM_TUBE)
        return part == DRUM_INSIDE ? LAND_LOOK : HEAVENS_LOOK;
    tone_mapping look = HEAVENS_LOOK;
    float share = (float)smoothstep(10, 150, along_m);
    look.bloom *= share * (1 + (float)smoothstep(TUBE_MOUTH_M, TUBE_MOUTH_M - 200, along_m));
    look.vignette *= share;
    return look;
}

bool voyage_draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error) {
    voyage *v = self;
    const vast_body *eye = &v->eye_in_drum;
    bool in_drum = v->realm == REALM_DRUM;
    vast_dvec3 place = vast_pos_to_metres(&eye->pos);
    drum_part part = in_drum ? drum_part_at(place) : DRUM_OUTSIDE;
    bool has_land = in_drum && drum_shows_land(place);
    vast_origin origin = in_drum ? v->seen_from.origin : (vast_origin){eye->frame, eye->pos, .units_per_m = 1};

    hdr_target_begin(hdr, has_land ? HDR_LAND : HDR_MESHES);
    lens l = land_lens(hdr, &origin, &(camera_pose){eye->pos, dquat_narrow(eye->rotation)});
    if (has_land)
        TRY(drum_land_draw(&v->inside, &origin, eye, v->seen_from.time, v->elapsed_s, v->alpha, hdr, stats, error));
    // Deep in the tunnel, space shows only to someone who looks back.
    else if (part == DRUM_OUTSIDE || vast_dquat_rotate(eye->rotation, (vast_dvec3){0, 0, -1}).z > -0.6)
        TRY(sky_view_take(&v->sky, &v->cosmos, v->stars, &v->seen_from, hdr->width, hdr->height, error) &&
            cosmos_renderer_draw(v->renderer, &v->sky, hdr, l.near_units, true, stats, error));
    if (part != DRUM_INSIDE && vast_dvec3_length(place) < HULL_SEEN_M)
        TRY(draw_drum(v, &origin, &l, has_land, stats, error));
    tone_mapping look = look_in(part, place.z);
    hdr_target_resolve(hdr, hdr->colour, &look, stats);
    return true;
}
