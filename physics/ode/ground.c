// Keeps the pieces of ground, and finds their triangles by place.
#include "ground.h"
#include "prop_meshes.h"

#include <string.h>

enum { TRIANGLES_A_RUN = 16, INDICES_A_RUN = 3 * TRIANGLES_A_RUN };

static void corners_of(const vasti_ground_piece *piece, size_t first_index, vast_dvec3 *corners) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = vasti_widen(piece->vertices.items[piece->indices.items[first_index + i]]);
}

static vasti_bounds bounds_of(const vast_dvec3 *corners) {
    vasti_bounds bounds = vasti_bounds_between(corners[0], corners[0]);
    for (size_t i = 1; i < 3; i++) {
        vasti_bounds corner = vasti_bounds_between(corners[i], corners[i]);
        vasti_bounds_join(&bounds, &corner);
    }
    return bounds;
}

static vast_dvec3 area_normal(const vast_dvec3 *corners) {
    return vasti_cross(vasti_sub(corners[1], corners[0]), vasti_sub(corners[2], corners[0]));
}

static vast_result copy_triangles(vasti_ground_piece *piece, const vast_host *host, const vast_engine_shape *shape,
                                  vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(host, piece->vertices, shape->vertex_count, error));
    VASTI_TRY(VASTI_RESERVE(host, piece->indices, shape->index_count, error));
    VASTI_TRY(VASTI_RESERVE(host, piece->runs, shape->index_count / INDICES_A_RUN + 1, error));
    memcpy(piece->indices.items, shape->indices, shape->index_count * sizeof *shape->indices);
    piece->indices.count = shape->index_count;
    piece->data = vasti_mesh_data_create(shape, piece->vertices.items, piece->indices.items);
    piece->runs.count = 0;
    piece->faces_up = true;
    for (size_t i = 0; i < piece->indices.count; i += 3) {
        vast_dvec3 corners[3];
        corners_of(piece, i, corners);
        const vasti_bounds bounds = bounds_of(corners);
        if (i % INDICES_A_RUN == 0)
            piece->runs.items[piece->runs.count++] = bounds;
        vasti_bounds_join(&piece->runs.items[piece->runs.count - 1], &bounds);
        piece->faces_up &= area_normal(corners).y > 0;
    }
    return VAST_OK;
}

vast_result vasti_ground_geom_create(vasti_ode_ground *ground, const vast_host *host, const vast_engine_shape *shape,
                                     dGeomID *out, vast_error *error) {
    if (!ground->first_spare) {
        VASTI_TRY(VASTI_RESERVE(host, ground->pieces, ground->pieces.count + 1, error));
        ground->pieces.items[ground->pieces.count++] = (vasti_ground_piece){0};
        ground->first_spare = ground->pieces.count;
    }
    vasti_ground_piece *piece = &ground->pieces.items[ground->first_spare - 1];
    VASTI_TRY(copy_triangles(piece, host, shape, error));
    *out = piece->geom = dCreateTriMesh(NULL, piece->data, NULL, NULL, NULL);
    dGeomSetData(piece->geom, (void *)(uintptr_t)ground->first_spare); // NOLINT(performance-no-int-to-ptr): a number.
    ground->first_spare = piece->next_spare;
    return VAST_OK;
}

static vasti_ground_piece *piece_of(const vasti_ode_ground *ground, dGeomID geom) {
    const size_t place = (uintptr_t)dGeomGetData(geom) - 1;
    return place < ground->pieces.count && ground->pieces.items[place].geom == geom ? &ground->pieces.items[place]
                                                                                    : NULL;
}

bool vasti_ground_geom_destroy(vasti_ode_ground *ground, dGeomID geom) {
    vasti_ground_piece *piece = piece_of(ground, geom);
    if (!piece)
        return false;
    dGeomDestroy(geom);
    dGeomTriMeshDataDestroy(piece->data);
    piece->geom = NULL;
    piece->next_spare = ground->first_spare;
    ground->first_spare = (size_t)(piece - ground->pieces.items) + 1;
    return true;
}

void vasti_ground_release(vasti_ode_ground *ground, const vast_host *host) {
    for (size_t i = 0; i < ground->pieces.count; i++) {
        VASTI_RELEASE_ARRAY(host, ground->pieces.items[i].vertices);
        VASTI_RELEASE_ARRAY(host, ground->pieces.items[i].indices);
        VASTI_RELEASE_ARRAY(host, ground->pieces.items[i].runs);
    }
    VASTI_RELEASE_ARRAY(host, ground->pieces);
    VASTI_RELEASE_ARRAY(host, ground->facets);
}

bool vasti_is_ground(const vasti_ode_ground *ground, dGeomID geom) {
    const vasti_ground_piece *piece = ground ? piece_of(ground, geom) : NULL;
    return piece && piece->faces_up;
}

// Bounds in a piece's own axes that hold some in the island's.
static vasti_bounds bounds_in(dGeomID piece, vast_dquat rotation, const vasti_bounds *bounds) {
    const double *at = bounds->at;
    const vast_dvec3 low = {at[0], at[2], at[4]},
                     half = vasti_scale(vasti_sub((vast_dvec3){at[1], at[3], at[5]}, low), 0.5);
    const vast_dvec3 middle =
        vasti_unrotate(rotation, vasti_sub(vasti_add(low, half), vasti_from_ode(dGeomGetPosition(piece))));
    vast_dvec3 reach = vasti_abs(vasti_unrotate(rotation, (vast_dvec3){half.x, 0, 0}));
    reach = vasti_add(reach, vasti_abs(vasti_unrotate(rotation, (vast_dvec3){0, half.y, 0})));
    reach = vasti_add(reach, vasti_abs(vasti_unrotate(rotation, (vast_dvec3){0, 0, half.z})));
    return vasti_bounds_between(vasti_sub(middle, reach), vasti_add(middle, reach));
}

static void place_facet(vasti_ground_facet *facet, vast_dquat rotation, vast_dvec3 pos) {
    const vast_dvec3 up = vasti_rotate(rotation, (vast_dvec3){0, 1, 0});
    for (size_t i = 0; i < 3; i++)
        facet->corners[i] = vasti_add(vasti_rotate(rotation, facet->corners[i]), pos);
    facet->normal = vasti_direction_or(area_normal(facet->corners), up);
    for (size_t i = 0; i < 3; i++)
        facet->inward[i] =
            vasti_direction_or(vasti_cross(up, vasti_sub(facet->corners[(i + 1) % 3], facet->corners[i])), up);
}

vast_result vasti_ground_gather(vasti_ode_ground *ground, const vast_host *host, dGeomID piece,
                                const vasti_bounds *bounds, vast_dvec3 zero, vast_error *error) {
    const vasti_ground_piece *p = piece_of(ground, piece);
    const vast_dquat rotation = vasti_geom_rotation(piece);
    const vast_dvec3 pos = vasti_sub(vasti_from_ode(dGeomGetPosition(piece)), zero);
    const vasti_bounds wanted = bounds_in(piece, rotation, bounds);
    for (size_t run = 0; run < p->runs.count; run++) {
        if (!vasti_bounds_overlap(&p->runs.items[run], &wanted))
            continue;
        VASTI_TRY(VASTI_RESERVE(host, ground->facets, ground->facets.count + TRIANGLES_A_RUN, error));
        for (size_t i = run * INDICES_A_RUN; i < (run + 1) * INDICES_A_RUN && i < p->indices.count; i += 3) {
            vasti_ground_facet *facet = &ground->facets.items[ground->facets.count];
            corners_of(p, i, facet->corners);
            const vasti_bounds own = bounds_of(facet->corners);
            if (!vasti_bounds_overlap(&own, &wanted))
                continue;
            facet->piece = piece;
            facet->triangle = (int)(i / 3);
            place_facet(facet, rotation, pos);
            ground->facets.count++;
        }
    }
    return VAST_OK;
}
