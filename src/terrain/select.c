// The chosen tiles, and their blocks, that lie within a camera's planes.
#include "terrain/eye.h"

enum { ALL_BLOCKS = (1 << VAST_TILE_BLOCKS) - 1 };

// Lowers each block's entry to how far its box reaches past a plane, which is in the tile's axes.
static void cut_blocks(const vasti_tile *tile, vast_vec3 normal, float distance_m, float *inside_m) {
    const float *x = normal.x < 0 ? tile->block_min[0] : tile->block_max[0],
                *y = normal.y < 0 ? tile->block_min[1] : tile->block_max[1],
                *z = normal.z < 0 ? tile->block_min[2] : tile->block_max[2];
    for (int block = 0; block < VAST_TILE_BLOCKS; block++)
        inside_m[block] =
            vasti_minf(inside_m[block], normal.x * x[block] + normal.y * y[block] + normal.z * z[block] + distance_m);
}

static uint32_t blocks_within(const vasti_camera *camera, const vasti_leaf *leaf) {
    const vasti_tile *tile = leaf->tile;
    vast_dvec3 centre = vasti_add(leaf->corner, tile->centre);
    double slack_m = VASTI_SLACK * vasti_dot(vasti_add(vasti_abs(centre), tile->half), (vast_dvec3){1, 1, 1});
    uint32_t cutting = 0;
    for (size_t i = 0; i < camera->plane_count; i++) {
        double middle_m = vasti_dot(camera->normals[i], centre) + camera->distances_m[i],
               reach_m = vasti_dot(vasti_abs(camera->normals[i]), tile->half);
        if (middle_m + reach_m < -slack_m)
            return 0;
        cutting |= (uint32_t)(middle_m < reach_m) << i;
    }
    if (!cutting)
        return ALL_BLOCKS;
    // The blocks are floats measured from the corner, which may be far under them.
    slack_m += VASTI_SLACK * vasti_dot(vasti_abs(tile->centre), (vast_dvec3){1, 1, 1});
    bool turned = !vasti_quat_is_identity(tile->rotation);
    float inside_m[VAST_TILE_BLOCKS] = {0};
    for (size_t i = 0; cutting >> i; i++)
        if (cutting >> i & 1) {
            vast_dvec3 normal = camera->normals[i];
            cut_blocks(tile, vasti_narrow(turned ? vasti_unrotate(tile->rotation, normal) : normal),
                       (float)(vasti_dot(normal, leaf->corner) + camera->distances_m[i] + slack_m), inside_m);
        }
    uint32_t blocks = 0;
    for (int block = 0; block < VAST_TILE_BLOCKS; block++)
        blocks |= (uint32_t) !(inside_m[block] < 0) << block;
    return blocks;
}

vast_result vasti_terrain_draws(vast_terrain_eye *eye, const vasti_camera *camera, const vasti_block_filter *filter,
                                vasti_draws *draws, vast_error *error) {
    VASTI_TRY(vasti_choice_update(&eye->choice, eye->terrain, camera, &eye->host, error));
    VASTI_TRY(VASTI_RESERVE(&eye->host, *draws, eye->terrain->tiles.count, error));
    const vasti_leaves leaves = vasti_choice_near_planes(&eye->choice, eye->terrain, camera);
    draws->count = 0;
    for (size_t i = 0; i < leaves.count; i++) {
        const vasti_leaf *leaf = &leaves.items[i];
        uint32_t blocks = blocks_within(camera, leaf);
        if (blocks && filter)
            blocks = filter->keep(filter->user, leaf, blocks);
        if (!blocks)
            continue;
        const vasti_tile *tile = leaf->tile;
        const uint16_t *edges = leaf->edge_morphs;
        draws->items[draws->count++] = (vast_tile_draw){.key = tile->key,
                                                        .corner = tile->corner,
                                                        .user = tile->user,
                                                        .stitch = leaf->stitch,
                                                        .distance_m = leaf->distance_m,
                                                        .rotation = tile->rotation,
                                                        .blocks = (uint16_t)blocks,
                                                        .morph = leaf->morph,
                                                        .edge_morphs = {edges[0], edges[1], edges[2], edges[3]}};
    }
    return VAST_OK;
}

vast_result vast_terrain_eye_select(vast_terrain_eye *eye, const vast_camera *camera, vast_tile_draws *draws,
                                    vast_error *error) {
    vasti_camera own;
    VASTI_TRY(vasti_camera_read(&own, camera, error));
    VASTI_TRY(vasti_terrain_draws(eye, &own, NULL, &eye->draws, error));
    *draws = (vast_tile_draws){eye->draws.items, eye->draws.count};
    return VAST_OK;
}
