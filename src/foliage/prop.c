#include "foliage/prop.h"
#include "base/desc.h"
#include "base/hash.h"
#include "base/sort.h"
#include "foliage/species_mesh.h"

#include <string.h>

#define LARGEST_M 1e9
// An occluder keeps so many of the largest triangles. Leaving some out only hides less.
enum { MOST_OCCLUDER_TRIANGLES = 256 };

vast_result vasti_prop_create(vast_foliage *foliage, vasti_kind *kind, vast_error *error) {
    kind->prop = vasti_allocate(&foliage->host, 1, sizeof *kind->prop, error);
    if (!kind->prop)
        return VAST_ERR_MEMORY;
    foliage->has_props = true;
    const vasti_placing as_modelled = {.rotation.w = 1, .scale = 1};
    const vast_shape shape = vasti_shape_solid(&kind->shape) ? kind->shape : vasti_sphere_shape(&kind->sphere);
    const vasti_solid solid = vasti_shape_place(&shape, &as_modelled);
    vasti_prop_footprint_start(&kind->prop->footprint, vasti_shape_bounds(&shape, &as_modelled));
    vasti_prop_footprint_add_solid(&kind->prop->footprint, &solid);
    return VAST_OK;
}

void vasti_prop_destroy(const vast_host *host, vasti_prop *prop) {
    if (!prop)
        return;
    VASTI_RELEASE_ARRAY(host, prop->solid.mesh.vertices);
    VASTI_RELEASE_ARRAY(host, prop->solid.mesh.indices);
    VASTI_RELEASE_ARRAY(host, prop->solid.nodes);
    VASTI_RELEASE_ARRAY(host, prop->occluder.vertices);
    VASTI_RELEASE_ARRAY(host, prop->occluder.indices);
    vasti_release(host, prop, 1, sizeof *prop);
}

// ---- Copying triangles

// Some of the triangles of the caller's mesh.
typedef struct triangles {
    const vast_species_mesh *mesh;
    const uint32_t *indices; // May be NULL, as the mesh's may.
    size_t count;
} triangles;

static vasti_triangle triangle_at(const triangles *given, size_t index) {
    vasti_triangle t;
    for (size_t i = 0; i < 3; i++)
        t.corners[i] = vasti_widen(vasti_species_mesh_corner(given->mesh, given->indices, 3 * index + i));
    return t;
}

static double size_at(const triangles *given, size_t index) {
    const vasti_triangle t = triangle_at(given, index);
    return vasti_length(vasti_triangle_facing(&t));
}

// A hash table of a mesh's vertices by place. Its slots count them from 1.
typedef struct welder {
    vasti_mesh *mesh;
    uint32_t *slots;
    size_t slot_count;
} welder;

static vast_result add_corner(const welder *w, vast_dvec3 corner, const vast_host *host, vast_error *error) {
    vasti_mesh *mesh = w->mesh;
    // Adding zero turns −0 into 0.
    const vast_vec3 p = vasti_narrow(vasti_add(corner, (vast_dvec3){0}));
    uint32_t bits[3];
    memcpy(bits, &p, sizeof bits);
    size_t slot = (size_t)vasti_combine(vasti_mix((uint64_t)bits[0] << 32 | bits[1]), bits[2]) & (w->slot_count - 1);
    for (; w->slots[slot]; slot = (slot + 1) & (w->slot_count - 1)) {
        const vast_vec3 other = mesh->vertices.items[w->slots[slot] - 1];
        if (other.x == p.x && other.y == p.y && other.z == p.z)
            break;
    }
    if (!w->slots[slot]) {
        VASTI_TRY(VASTI_RESERVE(host, mesh->vertices, mesh->vertices.count + 1, error));
        mesh->vertices.items[mesh->vertices.count++] = p;
        w->slots[slot] = (uint32_t)mesh->vertices.count;
    }
    mesh->indices.items[mesh->indices.count++] = w->slots[slot] - 1;
    return VAST_OK;
}

// Copies the triangles that are larger than `too_small`, of which there are at most `most`, and welds their corners.
static vast_result copy_triangles(vasti_mesh *mesh, const triangles *given, double too_small, size_t most,
                                  const vast_host *host, vast_error *error) {
    welder w = {.mesh = mesh, .slot_count = 1};
    while (w.slot_count < 2 * (3 * most < given->mesh->vertex_count ? 3 * most : given->mesh->vertex_count))
        w.slot_count *= 2;
    VASTI_TRY(VASTI_RESERVE(host, mesh->indices, 3 * most, error));
    w.slots = vasti_allocate(host, w.slot_count, sizeof *w.slots, error);
    vast_result result = w.slots ? VAST_OK : VAST_ERR_MEMORY;
    for (size_t i = 0; result == VAST_OK && i < given->count && mesh->indices.count < 3 * most; i++) {
        const vasti_triangle t = triangle_at(given, i);
        for (int j = size_at(given, i) > too_small ? 0 : 3; result == VAST_OK && j < 3; j++)
            result = add_corner(&w, t.corners[j], host, error);
    }
    vasti_release(host, w.slots, w.slot_count, sizeof *w.slots);
    return result;
}

static bool is_larger(const double *a, const double *b) {
    return *a > *b;
}
VASTI_DEFINE_SINK(sink_size, double, is_larger)

// The triangles keep their order, since neighbours are drawn in pairs.
static vast_result copy_occluder(vasti_mesh *mesh, const triangles *opaque, const vast_host *host, vast_error *error) {
    double largest[MOST_OCCLUDER_TRIANGLES] = {0}; // A heap, with the least on top.
    for (size_t i = 0; i < opaque->count; i++) {
        largest[0] = vasti_max(largest[0], size_at(opaque, i));
        sink_size(largest, 0, MOST_OCCLUDER_TRIANGLES);
    }
    // Room is left for those that are as large as the least, so that they cannot crowd out larger ones.
    size_t most = opaque->count < 2 * MOST_OCCLUDER_TRIANGLES ? opaque->count : 2 * MOST_OCCLUDER_TRIANGLES, tied = 0;
    for (size_t i = 0; i < opaque->count; i++)
        tied += size_at(opaque, i) >= largest[0];
    return copy_triangles(mesh, opaque, tied <= most ? largest[0] * (1 - 0x1p-52) : largest[0], most, host, error);
}

// ---- Reading a mesh

static vast_result bound_triangles(const triangles *given, vasti_box *bounds, vast_error *error) {
    if (given->count > VASTI_MOST_TREE_TRIANGLES)
        return vasti_fail(error, VAST_ERR_LIMIT, "a prop's mesh has %zu triangles; the limit is %d", given->count,
                          VASTI_MOST_TREE_TRIANGLES);
    for (size_t i = 0; i < 3 * given->count; i++) {
        const vast_dvec3 p = vasti_widen(vasti_species_mesh_corner(given->mesh, given->indices, i));
        if (!(fabs(p.x) + fabs(p.y) + fabs(p.z) < LARGEST_M))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "a prop's mesh has a vertex that is NaN, or past 1e9 m");
        *bounds = vasti_box_union(*bounds, (vasti_box){p, p});
    }
    return VAST_OK;
}

static void add_to_footprint(vasti_prop_footprint *footprint, const triangles *given) {
    for (size_t i = 0; i < given->count; i++) {
        const vasti_triangle t = triangle_at(given, i);
        vasti_prop_footprint_add_triangle(footprint, &t);
    }
}

static vast_result make_solid(vasti_kind *kind, const triangles *solid, const vast_host *host, vast_error *error) {
    vasti_triangle_tree *tree = &kind->prop->solid;
    VASTI_TRY(copy_triangles(&tree->mesh, solid, 0, solid->count, host, error));
    VASTI_TRY(vasti_triangle_tree_build(tree, host, error));
    if (tree->nodes.count)
        kind->shape = (vast_shape){VAST_SHAPE_TRIANGLES, 0, tree->nodes.items->low, tree->nodes.items->high};
    return VAST_OK;
}

static vast_result read_mesh(vast_foliage *foliage, const vast_prop_mesh *given, vast_error *error) {
    if (given->species >= foliage->kind_count || !foliage->kinds[given->species].prop)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a prop's mesh names species %llu, which is missing or is no prop",
                          (unsigned long long)given->species);
    vasti_kind *kind = &foliage->kinds[given->species];
    vasti_prop *prop = kind->prop;
    if (prop->has_mesh)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "species %llu has two meshes", (unsigned long long)given->species);
    prop->has_mesh = true;
    vast_species_mesh mesh = {sizeof mesh,    given->vertices,    given->vertex_count,  given->vertex_stride,
                              given->indices, given->index_count, given->solid_indices, given->solid_index_count};
    VASTI_TRY(vasti_species_mesh_check(&mesh, error));
    if (given->opaque_index_count > mesh.index_count || given->opaque_index_count % 3)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "opaque_index_count must count whole triangles of `indices`");
    const triangles drawn = {&mesh, mesh.indices, mesh.index_count / 3},
                    solid = {&mesh, mesh.solid_indices, mesh.solid_index_count / 3},
                    opaque = {&mesh, mesh.indices, (size_t)given->opaque_index_count / 3};
    vasti_box bounds = VASTI_NO_BOX;
    VASTI_TRY(bound_triangles(&drawn, &bounds, error));
    vasti_prop_footprint_start(&prop->footprint, bounds);
    add_to_footprint(&prop->footprint, &drawn);
    VASTI_TRY(bound_triangles(&solid, &bounds, error));
    if (kind->shape.kind == VAST_SHAPE_DEFAULT)
        VASTI_TRY(make_solid(kind, &solid, &foliage->host, error));
    return opaque.count ? copy_occluder(&prop->occluder, &opaque, &foliage->host, error) : VAST_OK;
}

vast_result vasti_props_read_meshes(vast_foliage *foliage, const vast_foliage_desc *desc, vast_error *error) {
    if (desc->prop_mesh_count > foliage->kind_count || (desc->prop_mesh_count && !desc->prop_meshes))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "`prop_meshes` is NULL, or has more meshes than there are species");
    for (size_t i = 0; i < desc->prop_mesh_count; i++) {
        vast_prop_mesh given;
        VASTI_READ_AT(vast_prop_mesh, &given, desc->prop_meshes, i, error);
        VASTI_TRY(read_mesh(foliage, &given, error));
    }
    for (size_t i = 0; i < foliage->kind_count; i++)
        if (foliage->kinds[i].prop)
            foliage->widest_prop_m =
                vasti_max(foliage->widest_prop_m, vasti_prop_footprint_reach_m(&foliage->kinds[i].prop->footprint));
    return VAST_OK;
}
