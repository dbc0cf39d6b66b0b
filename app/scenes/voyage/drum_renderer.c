#include "scenes/voyage/drum_renderer.h"
#include "base/number.h"
#include "base/vector.h"
#include "render/glow.h"
#include "scenes/voyage/models.h"
#include "scenes/voyage/plan.h"

#include <vast/track.h>

enum {
    SEGMENTS_EACH_WAY = 24,
    TUBE_SEGMENTS = (int)(TUBE_MOUTH_M / TUBE_SEGMENT_M),
    RIM_BEACONS = 24,
    GUIDE_RINGS = 9
};
// From farther than this, nothing shows inside the mouth but its light.
#define TUBE_SEEN_M 3000

struct drum_renderer {
    mesh_renderer hull, tube;
    size_t hull_mesh, segment_meshes[TUBE_PATTERNS], end_mesh;
    glow beacons;
    vast_track *track;
};

bool drum_renderer_create(quality level, drum_renderer **out, vast_error *error) {
    drum_renderer *d = *out = allocate(1, sizeof *d);
    mesh_renderer_create(&d->hull, level, "scenes/voyage/shaders/hull.glsl");
    mesh_renderer_create(&d->tube, level, "scenes/voyage/shaders/tube.glsl");
    glow_create(&d->beacons);
    shape built = drum_hull_shape();
    d->hull_mesh = mesh_renderer_upload(&d->hull, &built, true);
    vast_track_preset presets[TUBE_PATTERNS];
    for (tube_pattern pattern = 0; pattern < TUBE_PATTERNS; pattern++) {
        built = drum_segment_shape(pattern);
        d->segment_meshes[pattern] = mesh_renderer_upload(&d->tube, &built, false);
        presets[pattern] = (vast_track_preset){sizeof *presets, .weight = 1, .min_run = 6, .max_run = 9};
    }
    built = drum_end_shape();
    d->end_mesh = mesh_renderer_upload(&d->tube, &built, false);
    d->tube.meshes.items[d->end_mesh].blend = GPU_OVER_PREMULTIPLIED;
    vast_track_desc track = {sizeof track,
                             &counted_host,
                             .lengths_m = &(double){TUBE_SEGMENT_M},
                             .length_count = 1,
                             .presets = presets,
                             .preset_count = TUBE_PATTERNS,
                             .behind = SEGMENTS_EACH_WAY,
                             .ahead = SEGMENTS_EACH_WAY};
    return check(vast_pos_add(&track.start, &(vast_dvec3){0, TUBE_Y_M, TUBE_MOUTH_M}, &track.start), error) &&
           vast_track_create(&track, &d->track, error) == VAST_OK;
}

void drum_renderer_destroy(drum_renderer *d) {
    if (!d)
        return;
    mesh_renderer_destroy(&d->hull);
    mesh_renderer_destroy(&d->tube);
    glow_destroy(&d->beacons);
    vast_track_destroy(d->track);
    free(d);
}

static mat4s matrix_at(const drum_view *view, const vast_pos *pos) {
    mat4s matrix;
    vast_origin_matrix(view->origin, pos, NULL, (float *)matrix.raw);
    return matrix;
}

static void add_beacon(drum_renderer *d, vec3s pos, float radius_m, vec3s colour, double strength) {
    vec3s light = glms_vec3_scale(colour, (float)strength);
    glow_sprite(&d->beacons, (glow_point){pos, radius_m, {light.r, light.g, light.b, 0}});
}

// Lamps chase round the rim, and rings of them float before the mouth to lead the way in.
static void add_beacons(drum_renderer *d, const drum_view *view, vec3s zero) {
    for (int i = 0; i < RIM_BEACONS; i++) {
        float angle = 2 * GLM_PIf * ((float)i + 0.5f) / RIM_BEACONS, radius_m = (float)DRUM_HULL_M + 190;
        double pulse = 1 - fmod(view->time_s / 2 + i / 6.0, 1);
        add_beacon(d, glms_vec3_add(zero, VEC3(radius_m * sinf(angle), radius_m * cosf(angle), 20)), 55,
                   VEC3(1, 0.12f, 0.05f), 9 * pulse * pulse);
    }
    for (int ring = 1; ring <= GUIDE_RINGS; ring++)
        for (int i = 0; i < 6; i++) {
            float angle = GLM_PIf * (float)i / 3, radius_m = 22 + 5 * (float)ring;
            double pulse = 1 - fmod(view->time_s + (double)ring / GUIDE_RINGS, 1);
            vec3s place = VEC3(radius_m * cosf(angle), (float)TUBE_Y_M + radius_m * sinf(angle),
                               (float)TUBE_MOUTH_M + 110 * (float)ring);
            add_beacon(d, glms_vec3_add(zero, place), 1.2f + 0.3f * (float)ring, VEC3(0.2f, 0.9f, 1),
                       3 + 14 * pulse * pulse * pulse);
        }
}

static void draw_hull(drum_renderer *d, const drum_view *view, const lens *l, draw_stats *stats) {
    mat4s matrix = matrix_at(view, &(vast_pos){0});
    mesh_renderer_add(&d->hull, d->hull_mesh, matrix);
    mesh_light light = {view->to_sun,
                        VEC3(1.45f, 1.36f, 1.22f),
                        view->to_earth,
                        VEC3(0.16f, 0.25f, 0.45f),
                        VEC3(0.03f, 0.032f, 0.045f),
                        .shadow_radius = 0};
    mesh_renderer_draw(&d->hull, l, &light, stats);
    add_beacons(d, view, glms_vec3(matrix.col[3]));
}

// Where the kept segments run out, or the tunnel does, a disc closes it: with the colour of the air, or with a glare
// that fades as the eye gets used to the land behind it.
static bool draw_tube(drum_renderer *d, const drum_view *view, const lens *l, vast_dvec3 place, draw_stats *stats,
                      vast_error *error) {
    vast_pos rider;
    vast_track_news news = {.struct_size = sizeof news};
    TRY(check(vast_pos_from_metres(&(vast_dvec3){0, TUBE_Y_M, fmin(place.z, TUBE_MOUTH_M)}, &rider), error));
    TRY_VAST(vast_track_update(d->track, &rider, &news, error));
    int64_t first = news.first_kept > 0 ? news.first_kept : 0, end = news.first_kept + news.kept_count;
    end = end < TUBE_SEGMENTS ? end : TUBE_SEGMENTS;
    for (int64_t index = first; index < end; index++) {
        const vast_segment *segment = vast_track_segment(d->track, index);
        mat4s matrix = matrix_at(view, &segment->pos);
        mesh_instance *added = mesh_renderer_add(&d->tube, d->segment_meshes[segment->preset], matrix);
        added->extra[0] = (float)segment->preset;
        added->extra[1] = (float)(TUBE_MOUTH_M - (double)index * TUBE_SEGMENT_M);
        if (index + 1 == end)
            mesh_renderer_add(&d->tube, d->end_mesh, glms_translate_z(matrix, (float)-TUBE_SEGMENT_M))->extra[1] =
                (float)((double)(TUBE_SEGMENTS - end) * TUBE_SEGMENT_M);
        if (index == first && first > 0)
            mesh_renderer_add(&d->tube, d->end_mesh, glms_rotate_y(matrix, GLM_PIf))->extra[1] = (float)TUBE_MOUTH_M;
    }
    GPU_SET_FLOATS(d->tube.program, "adapted_and_time", (float)smoothstep(PORTAL_SEEN_M, 60, place.z) * view->has_land,
                   (float)view->time_s);
    mesh_renderer_draw(&d->tube, l, &(mesh_light){.sun = {{0, 1, 0}}}, stats);
    return true;
}

bool drum_renderer_draw(drum_renderer *d, const drum_view *view, const lens *l, draw_stats *stats, vast_error *error) {
    vast_dvec3 place = vast_pos_to_metres(&view->eye),
               from_mouth = dvec_sub(place, (vast_dvec3){0, TUBE_Y_M, TUBE_MOUTH_M});
    bool within = from_mouth.z < 0 && place.z > 0 && hypot(from_mouth.x, from_mouth.y) < TUBE_RADIUS_M;
    if (within || (from_mouth.z >= 0 && vast_dvec3_length(from_mouth) < TUBE_SEEN_M))
        TRY(draw_tube(d, view, l, place, stats, error));
    if (within)
        add_beacons(d, view, glms_vec3(matrix_at(view, &(vast_pos){0}).col[3]));
    else
        draw_hull(d, view, l, stats);
    glow_draw(&d->beacons, l, stats);
    return true;
}
