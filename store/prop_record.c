// The meshes of props, in a pack's description: a land needs them before it loads any cell.
#include "base/desc.h"
#include "records.h"

#include <stdbool.h>
#include <string.h>

typedef struct mesh_head {
    uint64_t struct_size, species, opaque_index_count;
    uint32_t has_indices, has_solid_indices;
} mesh_head;

static bool are_triangles(const vast_prop_mesh *mesh, const uint32_t *indices, size_t count) {
    for (size_t i = 0; indices && i < count; i++)
        if (indices[i] >= mesh->vertex_count)
            return false;
    return count % 3 == 0;
}

// A mesh that passes cannot make its reader go outside its arrays.
static bool is_sound(const vast_prop_mesh *mesh, size_t species_count) {
    const size_t corners = mesh->indices ? mesh->index_count : mesh->vertex_count;
    return mesh->species < species_count && mesh->vertices && corners && mesh->opaque_index_count <= corners &&
           (!mesh->vertex_stride || mesh->vertex_stride >= sizeof(vast_vec3)) &&
           are_triangles(mesh, mesh->indices, corners) &&
           (!mesh->solid_indices || are_triangles(mesh, mesh->solid_indices, mesh->solid_index_count));
}

static vast_result put_vertices(const vasti_writer *w, const vast_prop_mesh *mesh) {
    vast_vec3 *packed = vasti_allocate(w->host, mesh->vertex_count, sizeof *packed, w->error);
    if (!packed)
        return VAST_ERR_MEMORY;
    const size_t stride = mesh->vertex_stride ? mesh->vertex_stride : sizeof *packed;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        memcpy(&packed[i], (const char *)mesh->vertices + i * stride, sizeof *packed);
    vast_result result = vasti_put(w, packed, mesh->vertex_count, sizeof *packed);
    vasti_release(w->host, packed, mesh->vertex_count, sizeof *packed);
    return result;
}

vast_result vasti_prop_meshes_encode(const vasti_writer *w, const vast_pack_info *info) {
    for (size_t i = 0; i < info->prop_mesh_count; i++) {
        vast_prop_mesh mesh;
        VASTI_READ_AT(vast_prop_mesh, &mesh, info->prop_meshes, i, w->error);
        if (!is_sound(&mesh, info->species_count))
            return vasti_fail(w->error, VAST_ERR_ARGUMENT,
                              "prop mesh %zu has no triangle, or a species, index or count out of range", i);
        const mesh_head head = {sizeof head, mesh.species, mesh.opaque_index_count, mesh.indices != NULL,
                                mesh.solid_indices != NULL};
        VASTI_TRY(vasti_put(w, &head, 1, sizeof head));
        VASTI_TRY(put_vertices(w, &mesh));
        VASTI_TRY(vasti_put(w, mesh.indices, mesh.indices ? mesh.index_count : 0, sizeof(uint32_t)));
        VASTI_TRY(vasti_put(w, mesh.solid_indices, mesh.solid_indices ? mesh.solid_index_count : 0, sizeof(uint32_t)));
    }
    return VAST_OK;
}

static vast_result take_mesh(vasti_reader *r, vast_prop_mesh *mesh) {
    mesh_head head;
    const void *vertices, *indices, *solid_indices;
    VASTI_TRY(vasti_take_struct(r, &head, sizeof head));
    *mesh = (vast_prop_mesh){sizeof *mesh, head.species, .opaque_index_count = head.opaque_index_count};
    VASTI_TRY(vasti_take(r, sizeof(vast_vec3), &vertices, &mesh->vertex_count));
    VASTI_TRY(vasti_take(r, sizeof(uint32_t), &indices, &mesh->index_count));
    VASTI_TRY(vasti_take(r, sizeof(uint32_t), &solid_indices, &mesh->solid_index_count));
    mesh->vertices = vertices;
    mesh->indices = head.has_indices ? indices : NULL;
    mesh->solid_indices = head.has_solid_indices ? solid_indices : NULL;
    return (mesh->indices || !mesh->index_count) && (mesh->solid_indices || !mesh->solid_index_count)
               ? VAST_OK
               : vasti_malformed(r);
}

vast_result vasti_prop_meshes_decode(vasti_reader *r, const vast_host *host, uint64_t count,
                                     vasti_info_record *record) {
    if (count > record->info.species_count)
        return vasti_malformed(r);
    VASTI_TRY(VASTI_RESERVE(host, record->prop_meshes, (size_t)count, r->error));
    for (size_t i = 0; i < count; i++) {
        VASTI_TRY(take_mesh(r, &record->prop_meshes.items[i]));
        if (!is_sound(&record->prop_meshes.items[i], record->info.species_count))
            return vasti_malformed(r);
    }
    record->info.prop_meshes = record->prop_meshes.items;
    record->info.prop_mesh_count = count;
    return VAST_OK;
}
