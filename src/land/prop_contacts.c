// A walker against a prop's triangles. A fine floor gives hundreds of contacts, which would crowd a wall out of the
// probe, so those that only repeat a deeper one are dropped.
#include "land/prop_contacts.h"
#include "foliage/prop_query.h"

// Points this near to a plane are on it.
#define FLUSH_M 1e-4
// Within this angle, as a cosine, a point behind a contact's plane is taken for more of the same surface.
#define SAME_SURFACE 0.7

typedef struct touch {
    vast_dvec3 point, normal;
    double depth_m;
} touch;

typedef struct touches {
    const vast_probe *probe;
    touch kept[VAST_MAX_CONTACTS];
    size_t count;
} touches;

static bool repeats(const touch *t, const touch *deeper) {
    const double height_m = vasti_dot(vasti_sub(t->point, deeper->point), deeper->normal);
    return t->depth_m <= deeper->depth_m && height_m <= FLUSH_M &&
           vasti_dot(t->normal, deeper->normal) > (height_m >= -FLUSH_M ? 0 : SAME_SURFACE);
}

static void keep(touches *all, const touch *t) {
    for (size_t i = 0; i < all->count; i++)
        if (repeats(t, &all->kept[i]))
            return;
    size_t count = 0, shallowest = 0;
    for (size_t i = 0; i < all->count; i++)
        if (!repeats(&all->kept[i], t)) {
            all->kept[count] = all->kept[i];
            shallowest = all->kept[count].depth_m < all->kept[shallowest].depth_m ? count : shallowest;
            count++;
        }
    all->count = count;
    if (count < VAST_MAX_CONTACTS)
        all->kept[all->count++] = *t;
    else if (t->depth_m > all->kept[shallowest].depth_m)
        all->kept[shallowest] = *t;
}

static void touch_triangle(void *user, const vasti_triangle *triangle) {
    touches *all = user;
    const vast_probe *probe = all->probe;
    touch t;
    const vast_dvec3 gap = vasti_triangle_gap(triangle, (vast_dvec3){0}, probe->half_axis, &t.point);
    const double distance_m = vasti_length(gap);
    if (distance_m >= probe->radius_m)
        return;
    if (distance_m > VASTI_TOUCHING_M) {
        t.normal = vasti_scale(gap, 1 / distance_m);
        t.depth_m = probe->radius_m - distance_m;
    } else {
        // The capsule's own axis goes through it: out on the side that has its centre.
        t.normal = vasti_direction_or(vasti_triangle_facing(triangle), (vast_dvec3){0});
        t.normal = vasti_scale(t.normal, vasti_dot(t.normal, t.point) > 0 ? -1 : 1);
        t.depth_m = probe->radius_m + fabs(vasti_dot(t.normal, probe->half_axis)) + vasti_dot(t.normal, t.point);
    }
    keep(all, &t);
}

void vasti_probe_prop(vast_probe *probe, const vasti_found *found) {
    touches all = {.probe = probe};
    vasti_prop_triangles_near(found, &probe->centre, probe->half_axis, probe->radius_m, touch_triangle, &all);
    for (const touch *t = all.kept; t < all.kept + all.count; t++) {
        vast_contact *contact = vast_probe_add(probe, &t->normal, t->depth_m);
        if (contact) {
            contact->owner = (uintptr_t)found->patch;
            contact->body = found->patch->ids[found->index];
        }
    }
}
