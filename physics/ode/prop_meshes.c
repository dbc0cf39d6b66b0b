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
    return data;
}

static void release_mesh(const vasti_prop_mesh *mesh, const vast_host *host) {
    dGeomTriMeshDataDestroy(mesh->data);
    vasti_release(host, mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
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
    vast_vec3 *vertices = vasti_allocate(host, triangles->vertex_count, sizeof *vertices, error);
    if (!vertices)
        return VAST_ERR_MEMORY;
    dTriMeshDataID data = vasti_mesh_data_create(triangles, vertices, triangles->indices);
    meshes->items[meshes->count++] =
        (vasti_prop_mesh){triangles->vertices, triangles->scale, vertices, triangles->vertex_count, 0, data};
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
