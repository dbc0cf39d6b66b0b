// Shares one of ODE's meshes among the props of a species and scale.
#include "prop_meshes.h"
#include "base/desc.h"

#include <string.h>

// So that a body that comes and goes by a house does not have its mesh built each time.
enum { MOST_IDLE_MESHES = 32 };

_Static_assert(sizeof(dTriIndex) == sizeof(uint32_t), "ODE takes the library's indices as they are");

dTriMeshDataID vasti_mesh_data_create(const vast_engine_shape *shape, vast_vec3 *scaled, const uint32_t *indices) {
    for (size_t i = 0; i < shape->vertex_count; i++)
        scaled[i] = vasti_narrow(vasti_scale(vasti_widen(shape->vertices[i]), vasti_or(shape->scale, 1)));
    dTriMeshDataID data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(data, scaled, sizeof *scaled, (int)shape->vertex_count, indices,
                                (int)shape->index_count, 3 * sizeof *indices);
    // Without these, ODE ends the process when a convex hull touches the mesh.
    dGeomTriMeshDataPreprocess2(data, 1u << dTRIDATAPREPROCESS_BUILD_FACE_ANGLES, NULL);
    return data;
}

static void release_mesh(const vasti_prop_mesh *mesh, const vast_host *host) {
    if (mesh->data)
        dGeomTriMeshDataDestroy(mesh->data);
    vasti_release(host, mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    vasti_release(host, mesh->indices, mesh->vertex_count, sizeof *mesh->indices);
}

static void drop_an_idle_mesh(vasti_prop_meshes *meshes, const vast_host *host) {
    size_t idle = 0, oldest = 0;
    for (size_t i = meshes->count; i-- > 0;)
        if (!meshes->items[i].geom_count)
            idle++, oldest = i;
    if (idle < MOST_IDLE_MESHES)
        return;
    release_mesh(&meshes->items[oldest], host);
    memmove(meshes->items + oldest, meshes->items + oldest + 1, (--meshes->count - oldest) * sizeof *meshes->items);
}

static vast_result add_mesh(vasti_prop_meshes *meshes, const vast_host *host, const vast_engine_shape *triangles,
                            vast_error *error) {
    drop_an_idle_mesh(meshes, host);
    VASTI_TRY(VASTI_RESERVE(host, *meshes, meshes->count + 1, error));
    // ODE ends the process on a mesh with more vertices than indices, or with one triangle. Such a one gets a vertex
    // for each index, and a lone triangle is given twice.
    const bool is_sparse = triangles->vertex_count > triangles->index_count || triangles->index_count == 3;
    vast_engine_shape shape = *triangles;
    if (is_sparse)
        shape.vertex_count = shape.index_count = shape.index_count == 3 ? 6 : shape.index_count;
    vasti_prop_mesh mesh = {.source = shape.vertices, .scale = shape.scale, .vertex_count = shape.vertex_count};
    if (!(mesh.vertices = vasti_allocate(host, mesh.vertex_count, sizeof *mesh.vertices, error)) ||
        (is_sparse && !(mesh.indices = vasti_allocate(host, mesh.vertex_count, sizeof *mesh.indices, error)))) {
        release_mesh(&mesh, host);
        return VAST_ERR_MEMORY;
    }
    if (is_sparse) {
        for (size_t i = 0; i < mesh.vertex_count; i++) {
            mesh.vertices[i] = shape.vertices[shape.indices[i % triangles->index_count]];
            mesh.indices[i] = (uint32_t)i;
        }
        shape.vertices = mesh.vertices;
        shape.indices = mesh.indices;
    }
    mesh.data = vasti_mesh_data_create(&shape, mesh.vertices, shape.indices);
    meshes->items[meshes->count++] = mesh;
    return VAST_OK;
}

vast_result vasti_prop_geom_create(vasti_prop_meshes *meshes, const vast_host *host, const vast_engine_shape *triangles,
                                   dGeomID *out, vast_error *error) {
    size_t at = 0;
    while (at < meshes->count &&
           (meshes->items[at].source != triangles->vertices || meshes->items[at].scale != triangles->scale))
        at++;
    if (at == meshes->count) {
        VASTI_TRY(add_mesh(meshes, host, triangles, error));
        at = meshes->count - 1;
    }
    meshes->items[at].geom_count++;
    *out = dCreateTriMesh(NULL, meshes->items[at].data, NULL, NULL, NULL);
    return VAST_OK;
}

void vasti_prop_geom_destroy(vasti_prop_meshes *meshes, dGeomID geom) {
    for (size_t i = 0; i < meshes->count; i++)
        meshes->items[i].geom_count -= meshes->items[i].data == dGeomTriMeshGetData(geom);
    dGeomDestroy(geom);
}

void vasti_prop_meshes_release(vasti_prop_meshes *meshes, const vast_host *host) {
    for (size_t i = 0; i < meshes->count; i++)
        release_mesh(&meshes->items[i], host);
    VASTI_RELEASE_ARRAY(host, *meshes);
}
