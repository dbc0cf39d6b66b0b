// Exact positions and zoom: from a whole galaxy down to two bolts 1 mm apart, with no float ever too large or coarse.
#include <math.h>
#include <stdio.h>
#include <vast/space.h>

static int fail(const vast_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(void) {
    vast_error error;
    vast_pos bolts[2];
    vast_view *view;
    if (vast_pos_parse("26000ly,0,0", &bolts[0], &error) || vast_pos_parse("26000ly+1mm,0,0", &bolts[1], &error) ||
        vast_view_create(NULL, &view, &error))
        return fail(&error);

    vast_zoom zoom = {.pivot = {.pos = bolts[0], .units_per_m = 1e-21}};
    const vast_origin *origin = vast_view_origin(view);
    vast_vec3 floats[2] = {0};
    double gap = 0;
    for (int frame = 0; frame <= 240; frame++) {
        vast_shift camera, shift;
        if (vast_zoom_about(&zoom, &bolts[0], pow(10, frame / 10.0 - 21), &error) ||
            vast_view_zoom(view, &zoom, 0, (vast_fixed){0}, &camera, &shift, &error))
            return fail(&error);
        // Objects are touched only at a shift. In between, the camera takes up the zoom.
        if (shift.epochs)
            vast_pos_to_local(&origin->pos, origin->units_per_m, bolts, 2, floats);
        gap = camera.scale * (floats[1].x - floats[0].x);
        if (frame % 60 == 0)
            printf("With %5.0e m to a unit, the bolts are %.6g units apart.\n", 1 / zoom.pivot.units_per_m, gap);
    }
    vast_view_destroy(view);
    return fabs(gap - 1) < 1e-6 ? 0 : 1;
}
