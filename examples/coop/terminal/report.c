#include "terminal/report.h"
#include "net/messages.h"
#include "terminal/console.h"

#include <stdio.h>

void report_thing(const vast_wire_entity *thing, const char *owner) {
    const bool is_walker = thing->kind == VAST_WIRE_WALKER;
    const char *kind = is_walker ? "walker" : "car", *state = is_walker ? "afoot" : thing->tag ? "driven" : "empty";
    const vast_dvec3 at = vast_pos_to_metres(thing_pos(thing)),
                     ahead = is_walker ? thing->walker.look.forward
                                       : vast_dquat_rotate(thing->body.rotation, (vast_dvec3){0, 0, -1});
    printf("%s %s %s at %.4f %.4f %.4f heading %.2f", kind, owner, state, at.x, at.y, at.z,
           fmod(atan2(ahead.x, -ahead.z) * 180 / PI + 360, 360));
}

void report_felled(const vast_land *land) {
    static vast_plant_id trees[MAX_STUMPS];
    const size_t count = vast_land_felled(land, NULL, trees, MAX_STUMPS);
    for (size_t i = 0; i < count && i < MAX_STUMPS; i++) {
        char id[TEXT_SIZE];
        format_tree(&trees[i], id);
        printf("felled %s\n", id);
    }
}

bool report_trees(const vast_land *land, const char *area) {
    enum { MOST = 2048 };
    static vast_obstacle trunks[MOST];
    double numbers[3];
    if (!parse_numbers(area, numbers, 3, -1e12, 1e12) || numbers[2] < 0 || numbers[2] > SIGHT_M)
        return false;
    vast_volume column = {.rotation = vast_dquat_about((vast_dvec3){1, 0, 0}, PI / 2), .half_m.z = 1000};
    size_t count;
    column.radius_m = numbers[2];
    must(vast_pos_from_metres(&(vast_dvec3){numbers[0], 0, numbers[1]}, &column.pos));
    must(vast_foliage_obstacles(vast_land_foliage(land), &column, VAST_QUERY_SOLID, trunks, MOST, &count, &error));
    for (size_t i = 0; i < count && i < MOST; i++) {
        const vast_plant_id tree = vast_land_identify(land, trunks[i].patch, trunks[i].id);
        const vast_dvec3 at = vast_pos_to_metres(&trunks[i].volume.pos);
        char id[TEXT_SIZE];
        format_tree(&tree, id);
        printf("tree %s at %.2f %.2f\n", id, at.x, at.z);
    }
    puts("end");
    return true;
}
