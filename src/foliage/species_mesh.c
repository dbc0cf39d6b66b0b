// What a model's triangles say of its species: the sphere round it, and a shape for its trunk.
#include "foliage/species_mesh.h"
#include "base/desc.h"
#include "space/vector.h"

#include <float.h>

// Of its height.
#define WIDEST_TRUNK 0.1f
// Anything lower is walked over or through.
#define LOWEST_SOLID_M 0.5f
#define LEAST_FULLNESS 0.15f
// A ball fills 0.52 of its box, and a cone 0.26.
#define BOULDER_FULLNESS 0.42f

typedef struct box {
    vast_vec3 low, high;
} box;

#define NO_BOX ((box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

typedef struct section {
    vast_vec3 centre;
    float radius_m;
} section;

static void box_add(box *b, vast_vec3 p) {
    b->low = (vast_vec3){vasti_minf(b->low.x, p.x), vasti_minf(b->low.y, p.y), vasti_minf(b->low.z, p.z)};
    b->high = (vast_vec3){vasti_maxf(b->high.x, p.x), vasti_maxf(b->high.y, p.y), vasti_maxf(b->high.z, p.z)};
}

static vast_vec3 box_centre(box b) {
    return (vast_vec3){(b.low.x + b.high.x) / 2, (b.low.y + b.high.y) / 2, (b.low.z + b.high.z) / 2};
}

static vast_vec3 difference(vast_vec3 a, vast_vec3 b) {
    return (vast_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static box box_of(const vast_species_mesh *mesh, const uint32_t *indices, size_t count) {
    box all = NO_BOX;
    for (size_t i = 0; i < count; i++)
        box_add(&all, vasti_species_mesh_corner(mesh, indices, i));
    return all;
}

static float radius_of(box b) {
    return vasti_maxf(b.high.x - b.low.x, b.high.z - b.low.z) / 2;
}

// The box round where the solid triangles cross a height.
static box cut(const vast_species_mesh *mesh, float height) {
    box crossings = NO_BOX;
    for (size_t i = 0; i < mesh->solid_index_count; i++) {
        vast_vec3 a = vasti_species_mesh_corner(mesh, mesh->solid_indices, i),
                  b = vasti_species_mesh_corner(mesh, mesh->solid_indices, i % 3 == 2 ? i - 2 : i + 1);
        if ((a.y < height) == (b.y < height))
            continue;
        float share = (height - a.y) / (b.y - a.y);
        box_add(&crossings, (vast_vec3){a.x + share * (b.x - a.x), height, a.z + share * (b.z - a.z)});
    }
    return crossings;
}

// The lowest quarter of a tree also holds its roots and its first boughs, so the trunk is its narrowest section there.
static section find_trunk(const vast_species_mesh *mesh, float foot, float top) {
    enum { CUTS = 8 };
    section best = {.radius_m = INFINITY};
    for (int i = 1; i <= CUTS; i++) {
        box b = cut(mesh, foot + (top - foot) * (float)i / (4 * CUTS));
        float radius = radius_of(b);
        // A higher one must be clearly narrower, or every trunk that tapers would come out too thin where people walk.
        if (radius > 0 && radius < 0.8f * best.radius_m)
            best = (section){box_centre(b), radius};
    }
    return best;
}

// The share of their box that the solid triangles enclose. Their foot may be open.
static double fullness(const vast_species_mesh *mesh, box bounds) {
    vast_vec3 size = difference(bounds.high, bounds.low), foot = box_centre(bounds);
    foot.y = bounds.low.y;
    double volume = 0;
    for (size_t i = 0; i < mesh->solid_index_count; i += 3) {
        vast_dvec3 corners[3];
        for (size_t j = 0; j < 3; j++)
            corners[j] = vasti_widen(difference(vasti_species_mesh_corner(mesh, mesh->solid_indices, i + j), foot));
        volume += vasti_dot(corners[0], vasti_cross(corners[1], corners[2])) / 6;
    }
    return fabs(volume) / ((double)size.x * size.y * size.z);
}

static vast_shape find_shape(const vast_species_mesh *mesh) {
    const box bounds = box_of(mesh, mesh->indices, mesh->index_count),
              solid = box_of(mesh, mesh->solid_indices, mesh->solid_index_count);
    float top = bounds.high.y, foot = bounds.low.y < 0 && top > 0 ? 0 : bounds.low.y;
    if (top - foot < LOWEST_SOLID_M)
        return (vast_shape){0};
    section trunk = find_trunk(mesh, foot, top);
    if (isinf(trunk.radius_m))
        return (vast_shape){0};
    const double full = fullness(mesh, solid);
    // With no narrow foot and no bulk, it is grass or a bush.
    if (trunk.radius_m > WIDEST_TRUNK * (top - foot) && !(full > LEAST_FULLNESS))
        return (vast_shape){0};
    // What is wider than it is high is a rock or a log. So is a bulk that swells from a round underside.
    if (2 * trunk.radius_m > top - foot ||
        (full > BOULDER_FULLNESS && radius_of(cut(mesh, foot + (top - foot) / 4)) > 2 * trunk.radius_m))
        return (vast_shape){VAST_SHAPE_BOX, 0, solid.low, solid.high};
    // Its lower end is buried, so that it is at full width on the ground.
    return (vast_shape){VAST_SHAPE_CAPSULE,
                        trunk.radius_m,
                        {trunk.centre.x, foot, trunk.centre.z},
                        {trunk.centre.x, vasti_minf(foot + 0.8f * (top - foot), top - trunk.radius_m), trunk.centre.z}};
}

static vast_result check_triangles(const vast_species_mesh *mesh, const uint32_t *indices, size_t count,
                                   vast_error *error) {
    if (count % 3)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a mesh has three corners for each triangle, not %zu in all",
                          count);
    for (size_t i = 0; indices && i < count; i++)
        if (indices[i] >= mesh->vertex_count)
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the mesh names vertex %u, but has %zu", indices[i],
                              mesh->vertex_count);
    return VAST_OK;
}

vast_result vasti_species_mesh_check(vast_species_mesh *mesh, vast_error *error) {
    mesh->vertex_stride = mesh->vertex_stride ? mesh->vertex_stride : sizeof(vast_vec3);
    mesh->index_count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    if (!mesh->solid_indices) {
        mesh->solid_indices = mesh->indices;
        mesh->solid_index_count = mesh->index_count;
    }
    if (!mesh->vertices || !mesh->index_count || mesh->vertex_stride < sizeof(vast_vec3))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a mesh needs a triangle, and a stride of at least 12 bytes");
    VASTI_TRY(check_triangles(mesh, mesh->indices, mesh->index_count, error));
    return check_triangles(mesh, mesh->solid_indices, mesh->solid_index_count, error);
}

vast_result vast_species_from_mesh(const vast_species_mesh *mesh, vast_species *species, vast_error *error) {
    vast_species_mesh own;
    vast_species made;
    VASTI_READ(vast_species_mesh, &own, mesh, error);
    VASTI_TRY(vasti_species_mesh_check(&own, error));
    VASTI_READ(vast_species, &made, species, error);
    box bounds = NO_BOX;
    for (size_t i = 0; i < own.vertex_count; i++) {
        vast_vec3 p = vasti_species_mesh_corner(&own, NULL, i);
        if (!(fabsf(p.x) + fabsf(p.y) + fabsf(p.z) < 1e18f))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the mesh's vertex %zu is NaN, or past 1e18 m", i);
        box_add(&bounds, p);
    }
    made.centre = box_centre(bounds);
    float square = 0;
    for (size_t i = 0; i < own.index_count; i++) {
        vast_vec3 arm = difference(vasti_species_mesh_corner(&own, own.indices, i), made.centre);
        square = vasti_maxf(square, arm.x * arm.x + arm.y * arm.y + arm.z * arm.z);
    }
    made.radius_m = sqrtf(square);
    if (!made.is_prop)
        made.shape = find_shape(&own);
    vasti_desc_write(species, &made, sizeof made);
    return VAST_OK;
}
