// An endless track: an hour at 100 m/s on a pool of 84 pieces, with no toll gate missed, and a bend to draw it with.
#include <math.h>
#include <stdio.h>
#include <vast/track.h>

static int fail(const vast_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(void) {
    const double length_m = 20;
    vast_track_trigger gate = {.struct_size = sizeof gate, .start_m = 10, .length_m = 1};
    vast_track_desc desc = {
        .struct_size = sizeof desc, .lengths_m = &length_m, .length_count = 1, .triggers = &gate, .trigger_count = 1};
    vast_track *track;
    vast_error error;
    if (vast_track_create(&desc, &track, &error))
        return fail(&error);

    vast_pos pieces[3 + 1 + 80]; // Behind, the rider's, and ahead.
    int gates = 0;
    for (int tick = 0; tick <= 25 * 3600; tick++) { // 4 m a tick, which is more than a gate is long.
        vast_pos rider;
        vast_track_news news = {.struct_size = sizeof news};
        vast_pos_from_metres(&(vast_dvec3){0, 0, -4.0 * tick}, &rider);
        if (vast_track_update(track, &rider, &news, &error))
            return fail(&error);
        for (int64_t i = 0; i < news.renewed_count; i++) {
            const vast_segment *segment = vast_track_segment(track, news.first_renewed + i);
            pieces[segment->slot] = segment->pos; // A game moves one of its objects here.
        }
        for (vast_track_crossing crossing; vast_track_next_crossing(track, &crossing);)
            gates += crossing.entered != 0;
    }
    vast_track_destroy(track);
    double end_m = 0;
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++)
        end_m = fmax(end_m, length_m - vast_pos_to_metres(&pieces[i]).z);
    printf("After 360 km the rider has passed %d gates, and the road is laid to %.2f km.\n", gates, end_m / 1000);

    // The track stays straight. A vertex shader does this with shaders/vast/bend.glsl.
    vast_bend bend = {.along = {0, 0, -1}, .curve = {0.002f, 0, 0}};
    vast_vec3 drawn = vast_bend_point(&bend, (vast_vec3){0, 0, -200});
    printf("The road 200 m ahead is drawn %.0f m to the right.\n", drawn.x);
    return gates == 18000 && end_m == 360000 + 81 * length_m && fabsf(drawn.x - 80) < 0.001f ? 0 : 1;
}
