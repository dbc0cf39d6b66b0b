// A floating origin, added to a game loop that keeps its floats. Only the marked lines are new.
#include <math.h>
#include <stdio.h>
#include <vast/space/repair.h>
#include <vast/space/view.h>

typedef struct ship {
    vast_vec3 pos, velocity;
} ship;

int main(void) {
    ship ships[] = {{{0, 0, 0}, {0, 0, -2000}}, {{0, 0, -0.125f}, {0, 0, -2000}}};

    vast_view *view;                                    // New.
    if (vast_view_create(NULL, &view, NULL) != VAST_OK) // New.
        return 1;

    for (int frame = 0; frame < 64 * 3600; frame++) {
        for (int i = 0; i < 2; i++)
            ships[i].pos.z += ships[i].velocity.z / 64;

        vast_shift shift;                                                                 // New.
        if (vast_view_update_local(view, &ships[0].pos, &shift, NULL) == VAST_OK)         // New.
            vast_shift_points(&shift, &(vast_array){&ships[0].pos, 2, sizeof *ships, 0}); // New.
    }

    // Floats alone move in half metres out here, and the two ships would have become one.
    double flown = vast_fixed_to_double(vast_view_origin(view)->pos.z) + ships[0].pos.z;
    double gap = ships[0].pos.z - ships[1].pos.z;
    printf("After %.3f km the ships are %.3f m apart.\n", fabs(flown) / 1000, gap);
    vast_view_destroy(view);
    return gap == 0.125 ? 0 : 1;
}
