// The walker's collider for a land.
#include "land/land.h"
#include "terrain/terrain.h"

// More plants than this within reach of one capsule add nothing that it could feel.
enum { MOST_PLANTS = 4 * VAST_MAX_CONTACTS };

static void touch_triangle(void *probe, const vast_dvec3 corners[3]) {
    vast_probe_triangle(probe, corners);
}

void vast_terrain_collide(void *terrain, vast_probe *probe) {
    vasti_terrain_triangles(terrain, &probe->centre, vasti_length(probe->half_axis) + probe->radius_m, touch_triangle,
                            probe);
}

static vast_contact *touch_plant(vast_probe *probe, const vast_obstacle *plant) {
    const vast_volume *shape = &plant->volume;
    vast_dvec3 centre = vast_pos_diff(&shape->pos, &probe->centre);
    if (plant->kind == VAST_SHAPE_CAPSULE) {
        vast_dvec3 half = vasti_rotate(shape->rotation, shape->half_m), a = vasti_add(centre, half),
                   b = vasti_sub(centre, half);
        return vast_probe_capsule(probe, &a, &b, shape->radius_m);
    }
    // A rounded box is to a capsule what a sharp one is to a fatter capsule.
    double radius_m = probe->radius_m;
    probe->radius_m += shape->radius_m;
    vast_contact *contact = vast_probe_box(probe, &centre, &shape->rotation, &shape->half_m);
    probe->radius_m = radius_m;
    return contact;
}

void vast_foliage_collide(void *foliage, vast_probe *probe) {
    vast_volume reach = {.pos = probe->centre, .radius_m = vasti_length(probe->half_axis) + probe->radius_m};
    vast_obstacle plants[MOST_PLANTS];
    size_t count;
    if (vast_foliage_obstacles(foliage, &reach, VAST_QUERY_SOLID, plants, MOST_PLANTS, &count, NULL) != VAST_OK)
        return;
    for (size_t i = 0; i < count && i < MOST_PLANTS; i++) {
        vast_contact *contact = touch_plant(probe, &plants[i]);
        if (!contact)
            continue;
        contact->owner = (uintptr_t)plants[i].patch;
        contact->body = plants[i].id;
    }
}

void vast_land_collide(void *land, vast_probe *probe) {
    const vast_land *own = land;
    vast_terrain_collide(own->terrain, probe);
    vast_foliage_collide(own->foliage, probe);
}
