// The walker's collider for a land.
#include "foliage/search.h"
#include "land/land.h"
#include "land/prop_contacts.h"
#include "space/fixed.h"
#include "terrain/terrain.h"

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

static vast_result touch_found(void *probe, const vasti_found *found) {
    if (found->kind == VAST_SHAPE_TRIANGLES) {
        vasti_probe_prop(probe, found);
        return VAST_OK;
    }
    vast_obstacle plant = vasti_obstacle_of(found);
    vast_contact *contact = touch_plant(probe, &plant);
    if (contact) {
        contact->owner = (uintptr_t)plant.patch;
        contact->body = plant.id;
    }
    return VAST_OK;
}

void vast_foliage_collide(void *foliage, vast_probe *probe) {
    if (!vasti_pos_valid(&probe->centre) || !vasti_finite(probe->half_axis) || !isfinite(probe->radius_m))
        return;
    vasti_solid capsule = vasti_capsule((vast_dvec3){0}, probe->half_axis, probe->radius_m);
    vast_volume reach = {probe->centre, capsule.rotation, capsule.half, capsule.radius};
    vasti_search(foliage, &reach, VAST_QUERY_SOLID, touch_found, probe);
}

void vast_land_collide(void *land, vast_probe *probe) {
    const vast_land *own = land;
    vast_terrain_collide(own->terrain, probe);
    vast_foliage_collide(own->foliage, probe);
}
