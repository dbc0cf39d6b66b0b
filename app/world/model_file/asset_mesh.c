// From a mesh as a file has it to one in the asset: skinned, given normals, welded and put in its place.
#include "base/vector.h"
#include "world/model_file/formats.h"

#include <meshoptimizer.h>
#include <string.h>

typedef struct transform {
    mat4s points;
    mat3s normals;
    bool mirrors;
} transform;

// Normals move by the cofactors, which unlike the inverse also exist for a scale of zero.
static transform transform_of(mat4s matrix) {
    mat3s m = glms_mat4_pick3(matrix);
    vast_dvec3 axes[] = {dvec_widen(m.col[0]), dvec_widen(m.col[1]), dvec_widen(m.col[2])}, cofactors[3];
    double longest = 1e-300;
    for (int i = 0; i < 3; i++) {
        cofactors[i] = vast_dvec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        longest = fmax(longest, vast_dvec3_length(cofactors[i]));
    }
    transform t = {.points = matrix, .mirrors = vast_dvec3_dot(axes[0], cofactors[0]) < 0};
    for (int i = 0; i < 3; i++)
        t.normals.col[i] = dvec_narrow(dvec_scale(cofactors[i], (t.mirrors ? -1 : 1) / longest));
    return t;
}

static vec3s unit_or(vast_dvec3 v, vec3s otherwise) {
    return isnormal(vast_dvec3_length(v)) ? dvec_narrow(vast_dvec3_unit(v)) : otherwise;
}

static void move_vertex(asset_vertex *v, const transform *by) {
    v->pos = glms_mat4_mulv3(by->points, v->pos, 1);
    v->normal = unit_or(dvec_widen(glms_mat3_mulv(by->normals, v->normal)), (vec3s){{0, 1, 0}});
    v->tangent = unit_or(dvec_widen(glms_mat4_mulv3(by->points, v->tangent, 0)), (vec3s){{1, 0, 0}});
    v->handedness = (v->handedness < 0) != by->mirrors ? -1 : 1;
}

// A mirror turns triangles inside out, and this turns them back.
static void reverse_triangles(asset_mesh *mesh) {
    for (uint32_t *t = mesh->indices.items; t < mesh->indices.items + mesh->indices.count; t += 3)
        memcpy(t + 1, (uint32_t[]){t[2], t[1]}, 2 * sizeof *t);
}

void mesh_skin(asset_mesh *mesh, const mat4s *sums, mat4s unweighted) {
    size_t mirrored = 0;
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        // The last element of each joint's matrix is 1, so the sum's is the sum of the weights.
        transform own = transform_of(sums[i].m33 > 0 ? glms_mat4_scale(sums[i], 1 / sums[i].m33) : unweighted);
        move_vertex(&mesh->vertices.items[i], &own);
        mirrored += own.mirrors;
    }
    if (2 * mirrored > mesh->vertices.count)
        reverse_triangles(mesh);
}

bool mesh_add_flat_normals(asset_mesh *mesh, vast_error *error) {
    enum { MOST_COMPARED = 8 };
    asset_mesh flat = {0};
    uint32_t *latest = allocate(mesh->vertices.count, sizeof *latest); // Each vertex's last copy, from 1.
    ARRAY(uint32_t) earlier = {0};                                     // The copy before each copy.
    const asset_vertex *given = mesh->vertices.items;
    RESERVE(flat.vertices, mesh->vertices.count);
    RESERVE(earlier, mesh->vertices.count);
    for (size_t i = 0; i < mesh->indices.count && flat.vertices.count <= MOST_MODEL_VERTICES; i += 3) {
        uint32_t *t = mesh->indices.items + i;
        vast_dvec3 first = dvec_widen(given[t[0]].pos);
        vec3s normal = unit_or(vast_dvec3_cross(dvec_sub(dvec_widen(given[t[1]].pos), first),
                                                dvec_sub(dvec_widen(given[t[2]].pos), first)),
                               (vec3s){{0, 1, 0}});
        for (uint32_t *corner = t; corner < t + 3; corner++) {
            uint32_t copy = latest[*corner];
            for (int n = 1; copy && glms_vec3_distance(flat.vertices.items[copy - 1].normal, normal) > 1e-5f; n++)
                copy = n < MOST_COMPARED ? earlier.items[copy - 1] : 0;
            if (!copy) {
                PUSH(flat.vertices, given[*corner]);
                PUSH(earlier, latest[*corner]);
                latest[*corner] = copy = (uint32_t)flat.vertices.count;
                flat.vertices.items[copy - 1].normal = normal;
            }
            *corner = copy - 1;
        }
    }
    free(latest);
    free(earlier.items);
    free(mesh->vertices.items);
    mesh->vertices = flat.vertices;
    return model_within_limits(0, mesh->vertices.count, 0, error);
}

void mesh_weld(asset_mesh *mesh) {
    if (!mesh->indices.count)
        return;
    uint32_t *numbers = allocate(mesh->vertices.count, sizeof *numbers), *indices = mesh->indices.items;
    asset_vertex *vertices = mesh->vertices.items;
    size_t kept = meshopt_generateVertexRemap(numbers, indices, mesh->indices.count, vertices, mesh->vertices.count,
                                              sizeof *vertices);
    meshopt_remapIndexBuffer(indices, indices, mesh->indices.count, numbers);
    meshopt_remapVertexBuffer(vertices, vertices, mesh->vertices.count, sizeof *vertices, numbers);
    mesh->vertices.count = kept;
    free(numbers);
}

void mesh_destroy(asset_mesh *mesh) {
    free(mesh->vertices.items);
    free(mesh->indices.items);
}

bool model_within_limits(size_t meshes, size_t vertices, size_t triangles, vast_error *error) {
    if (meshes > MOST_MODEL_MESHES)
        return fail(error, "it has more than the limit of %d meshes", MOST_MODEL_MESHES);
    return (vertices <= MOST_MODEL_VERTICES && triangles <= MOST_MODEL_TRIANGLES) ||
           fail(error, "it has more than the limit of %d vertices or %d triangles", MOST_MODEL_VERTICES,
                MOST_MODEL_TRIANGLES);
}

bool asset_has_room(const asset *a, size_t meshes, size_t vertices, size_t triangles, vast_error *error) {
    return model_within_limits(a->meshes.count + meshes, a->vertex_count + vertices, a->triangle_count + triangles,
                               error);
}

static void *copy_of(const void *items, size_t count, size_t size) {
    return memcpy(allocate(count, size), items, count * size);
}

bool asset_add_mesh(asset *a, const asset_mesh *mesh, mat4s to_model, vast_error *error) {
    size_t vertices = mesh->vertices.count, indices = mesh->indices.count;
    if (!indices)
        return true;
    TRY(asset_has_room(a, 1, vertices, indices / 3, error));
    PUSH(a->meshes,
         (asset_mesh){.name = mesh->name,
                      .node = a->nodes.count - 1,
                      .material = mesh->material,
                      .has = mesh->has,
                      .vertices = {copy_of(mesh->vertices.items, vertices, sizeof(asset_vertex)), vertices, vertices},
                      .indices = {copy_of(mesh->indices.items, indices, sizeof(uint32_t)), indices, indices}});
    a->vertex_count += vertices;
    a->triangle_count += indices / 3;
    asset_mesh *placed = &a->meshes.items[a->meshes.count - 1];
    transform by = transform_of(to_model);
    if (by.mirrors)
        reverse_triangles(placed);
    for (asset_vertex *v = placed->vertices.items; v < placed->vertices.items + vertices; v++) {
        move_vertex(v, &by);
        if (!(fabsf(v->pos.x) + fabsf(v->pos.y) + fabsf(v->pos.z) < 1e9f))
            return fail(error, "a vertex is NaN, or out of range");
    }
    return true;
}
