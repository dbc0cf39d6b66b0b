// On a plane the ground is a heightfield, and makes a horizon. Otherwise it is drawn as triangles, like the host's own
// occluders.
#include "land/occlude.h"
#include "foliage/occlusion.h"
#include "space/projection.h"
#include "terrain/horizon.h"

enum { BUFFER_SIDE = 80, MESH_STEP = 8 };

vast_result vasti_land_occlusion_create(const vast_host *host, vast_occlusion **out, vast_error *error) {
    const vast_occlusion_desc desc = {sizeof desc, host, BUFFER_SIDE, BUFFER_SIDE};
    vast_occlusion *occlusion;
    VASTI_TRY(vast_occlusion_create(&desc, &occlusion, error));
    occlusion->horizon = vasti_horizon_create(&occlusion->host, error);
    if (!occlusion->horizon) {
        vast_occlusion_destroy(occlusion);
        return VAST_ERR_MEMORY;
    }
    *out = occlusion;
    return VAST_OK;
}

// False for a parallel matrix, and for an oblique near plane that some line of sight never crosses.
static bool find_sight(const float *m, uint32_t depth_range, const vast_origin *origin, vasti_sight *sight) {
    vast_dvec3 eye, corner;
    if (!vasti_projection_eye(m, &eye))
        return false;
    // Lines of sight come in at the end of the depth's range that the eye's own z lies beyond.
    const double eye_z = m[2] * eye.x + m[6] * eye.y + m[10] * eye.z + m[14],
                 near_z = eye_z > 0                               ? 1
                          : depth_range == VAST_DEPTH_ZERO_TO_ONE ? 0
                                                                  : -1;
    sight->eye = vasti_view_to_frame(origin, eye);
    vasti_box cut = {sight->eye, sight->eye};
    for (int i = 0; i < 4; i++) {
        if (!vasti_projection_point(m, (vast_dvec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, near_z}, &corner) ||
            !(m[3] * corner.x + m[7] * corner.y + m[11] * corner.z + m[15] >= 0))
            return false;
        corner = vasti_view_to_frame(origin, corner);
        cut = vasti_box_union(cut, (vasti_box){corner, corner});
    }
    sight->near_low = cut.low;
    sight->near_high = cut.high;
    return true;
}

static vast_result raise_horizon(vast_occlusion *occlusion, vast_terrain_eye *terrain_eye, const vast_camera *camera,
                                 const float *view_projection, uint32_t depth_range, double reach_m,
                                 vast_error *error) {
    vasti_camera own;
    vasti_sight sight = {.reach_m = reach_m};
    VASTI_TRY(vasti_camera_read(&own, camera, error));
    if (!find_sight(view_projection, depth_range, &own.origin, &sight))
        return VAST_OK;
    occlusion->origin = own.origin;
    occlusion->horizon_eye = sight.eye;
    return vasti_terrain_raise_horizon(terrain_eye, &own, &sight, occlusion->horizon, &occlusion->has_horizon, error);
}

vast_result vasti_land_occlude(vast_occlusion *occlusion, vast_terrain_eye *terrain_eye, const vast_camera *camera,
                               const float *view_projection, uint32_t depth_range, double reach_m,
                               const vast_occluder *occluders, size_t count, vast_error *error) {
    if (vasti_surface_is_plane(&terrain_eye->terrain->tiling.surface)) {
        VASTI_TRY(vast_occlusion_draw(occlusion, view_projection, depth_range, occluders, count, error));
        return raise_horizon(occlusion, terrain_eye, camera, view_projection, depth_range, reach_m, error);
    }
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

uint32_t vasti_land_hidden_blocks(const vast_occlusion *occlusion, const vast_origin *origin, const vasti_leaf *leaf,
                                  uint32_t blocks) {
    const vasti_tile *tile = leaf->tile;
    const vasti_box_pose pose = {origin, leaf->corner, &tile->corner, &tile->rotation};
    vasti_box_sight sight;
    vasti_box_sight_of(&sight, occlusion, &pose, tile->centre, tile->half);
    uint32_t hidden = 0;
    for (int first = 0; first < VAST_TILE_BLOCKS; first += 8) {
        const vasti_eight_boxes eight = vasti_tile_eight_blocks(tile, first);
        hidden |= vasti_box_sight_hides(&sight, &eight, blocks >> first & 255) << first;
    }
    return hidden;
}
