#include "land/occlude.h"
#include "foliage/occlusion.h"

enum { BUFFER_SIDE = 80, MESH_STEP = 8 };

vast_result vasti_land_occlusion_create(const vast_host *host, vast_occlusion **out, vast_error *error) {
    return vast_occlusion_create(&(vast_occlusion_desc){sizeof(vast_occlusion_desc), host, BUFFER_SIDE, BUFFER_SIDE},
                                 out, error);
}

vast_result vasti_land_occlude(vast_occlusion *occlusion, vast_terrain_eye *terrain_eye, const vast_camera *camera,
                               const float *view_projection, uint32_t depth_range, double reach_m,
                               const vast_occluder *occluders, size_t count, vast_error *error) {
    vast_terrain_mesh mesh;
    VASTI_TRY(vast_terrain_eye_occluders(terrain_eye, camera, reach_m, MESH_STEP, &mesh, error));
    const vast_occluder ground = {.struct_size = sizeof ground,
                                  .vertices = mesh.vertices,
                                  .vertex_count = mesh.index_count ? mesh.vertex_count : 0,
                                  .indices = mesh.indices,
                                  .index_count = mesh.index_count,
                                  .faces = VAST_FACES_COUNTER_CLOCKWISE};
    return vasti_occlusion_draw(occlusion, view_projection, depth_range, &ground, occluders, count, error);
}
