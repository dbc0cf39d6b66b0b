// Queries on a prop of 100,000 triangles, beside ODE's on the same mesh, and what props cost a cell as it loads.
#include "base/number.h"
#include "support/bench.h"

#include <ode/ode.h>

// A crag: a square of rough ground, 20 m wide.
enum { SIDE = 224, TRIANGLES = 2 * SIDE * SIDE, QUERIES = 1000, ROUNDS = 15, HOUSES = 20 };
#define WIDTH_M 20.0

typedef struct crag {
    vast_vec3 vertices[(SIDE + 1) * (SIDE + 1)];
    uint32_t indices[3 * TRIANGLES];
    vast_prop_mesh mesh;
    vast_foliage *foliage;
    dGeomID geom, ray, capsule;
    vast_dvec3 starts[QUERIES], ways[QUERIES], feet[QUERIES];
    double distances_m[2][QUERIES];
} crag;

static const vast_species kinds[] = {{sizeof *kinds, .radius_m = 15, .is_prop = true},
                                     {sizeof *kinds, {0, 10, 0}, 11, .shape = {VAST_SHAPE_CAPSULE, 0.3f, .b.y = 16}}};

static double height_at(double x, double z) {
    return 3 + sin(0.7 * x) * cos(0.5 * z) + 0.05 * sin(9 * x + 4 * z);
}

static void shape_crag(crag *c) {
    static const uint32_t corners[6] = {0, SIDE + 1, 1, 1, SIDE + 1, SIDE + 2};
    uint64_t luck = 1;
    for (size_t i = 0; i < COUNT_OF(c->vertices); i++) {
        const size_t row = i / (SIDE + 1);
        const double x = ((double)(i % (SIDE + 1)) / SIDE - 0.5) * WIDTH_M, z = ((double)row / SIDE - 0.5) * WIDTH_M;
        c->vertices[i] = (vast_vec3){(float)x, (float)height_at(x, z), (float)z};
    }
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++)
        c->indices[i] = i / 6 + i / 6 / SIDE + corners[i % 6];
    c->mesh = (vast_prop_mesh){sizeof c->mesh,        0,
                               c->vertices,           COUNT_OF(c->vertices),
                               .indices = c->indices, .index_count = COUNT_OF(c->indices)};
    for (size_t i = 0; i < QUERIES; i++) {
        const double x = random_range(&luck, -5, 5), z = random_range(&luck, -5, 5);
        c->starts[i] = (vast_dvec3){x, 6, z};
        c->ways[i] = vast_dvec3_unit((vast_dvec3){random_range(&luck, -1, 1), -1, random_range(&luck, -1, 1)});
        c->feet[i] = (vast_dvec3){x, height_at(x, z), z};
    }
}

static void build_ours(void *user, size_t call) {
    (void)call;
    crag *c = user;
    vast_foliage_destroy(c->foliage);
    const vast_foliage_desc desc = {sizeof desc, NULL, kinds, 1, .prop_mesh_count = 1, .prop_meshes = &c->mesh};
    must(vast_foliage_create(&desc, &c->foliage, NULL));
}

static dTriMeshDataID make_data(const crag *c) {
    dTriMeshDataID data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(data, c->vertices, sizeof *c->vertices, COUNT_OF(c->vertices), c->indices,
                                COUNT_OF(c->indices), 3 * sizeof *c->indices);
    return data;
}

static void build_odes(void *user, size_t call) {
    (void)call;
    dGeomTriMeshDataDestroy(make_data(user));
}

static void cast_ours(void *user, size_t call) {
    crag *c = user;
    vast_ray ray = {sizeof ray, .direction = c->ways[call], .length_m = 50};
    vast_ray_hit hit;
    must(vast_pos_from_metres(&c->starts[call], &ray.from));
    must(vast_foliage_ray(c->foliage, &ray, &hit, NULL));
    c->distances_m[0][call] = hit.distance_m;
}

static void cast_odes(void *user, size_t call) {
    crag *c = user;
    const vast_dvec3 from = c->starts[call], way = c->ways[call];
    dContactGeom hit = {0};
    dGeomRaySet(c->ray, from.x, from.y, from.z, way.x, way.y, way.z);
    dCollide(c->geom, c->ray, 1, &hit, sizeof hit);
    c->distances_m[1][call] = hit.depth;
}

// A walker's capsule, which is 2 cm into the ground.
static void touch_ours(void *user, size_t call) {
    crag *c = user;
    vast_probe probe = {.half_axis.y = 0.6, .radius_m = 0.32};
    must(vast_pos_from_metres(&(vast_dvec3){c->feet[call].x, c->feet[call].y + 0.9, c->feet[call].z}, &probe.centre));
    vast_foliage_collide(c->foliage, &probe);
}

static void touch_odes(void *user, size_t call) {
    crag *c = user;
    dContactGeom points[128];
    dGeomSetPosition(c->capsule, c->feet[call].x, c->feet[call].y + 0.9, c->feet[call].z);
    dCollide(c->geom, c->capsule, COUNT_OF(points), points, sizeof *points);
}

static bool race_queries(crag *c, vast_error *error) {
    method builds[] = {{build_ours, c, 0}, {build_odes, c, 0}}, casts[] = {{cast_ours, c, 0}, {cast_odes, c, 0}},
           touches[] = {{touch_ours, c, 0}, {touch_odes, c, 0}};
    race_warm(builds, 2, 3, 1);
    vast_patch *patch;
    must(vast_patch_create(c->foliage, &(vast_patch_desc){sizeof(vast_patch_desc), .plants = &(vast_placement){0}, 1},
                           &patch, NULL));
    must(vast_foliage_add(c->foliage, patch, NULL, NULL));
    race_warm(casts, 2, ROUNDS, QUERIES);
    race_warm(touches, 2, ROUNDS, QUERIES);
    report("triangles", TRIANGLES);
    report("build_ms", builds[0].seconds * 1e3);
    report("build_over_ode", builds[0].seconds / builds[1].seconds);
    report("ray_us", casts[0].seconds * 1e6);
    report("ray_over_ode", casts[0].seconds / casts[1].seconds);
    report("capsule_us", touches[0].seconds * 1e6);
    report("capsule_over_ode", touches[0].seconds / touches[1].seconds);
    for (size_t i = 0; i < QUERIES; i++)
        if (fabs(c->distances_m[0][i] - c->distances_m[1][i]) > 1e-3)
            return fail(error, "ray %zu ends after %g m, and ODE's after %g", i, c->distances_m[0][i],
                        c->distances_m[1][i]);
    return true;
}

typedef struct village {
    vast_placement houses[HOUSES];
    size_t count; // In every cell.
    vast_land *land;
    vast_loader *loader;
} village;

static vast_result list_houses(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)key, (void)error;
    const village *v = user;
    *placed = (vast_placed){v->houses, v->count, .grounded_count = v->count};
    return VAST_OK;
}

static void load_cell(void *user, size_t call) {
    const village *v = user;
    vast_land_cell *cell;
    must(vast_loader_load(v->loader, &(vast_cell_key){VAST_GRID_PLANTS, .x = (int64_t)call}, &cell, NULL));
    vast_land_discard(v->land, cell);
}

// The first land's houses are no props, the second has props and places none, and the third places them.
static void race_loads(const crag *c) {
    village villages[3];
    method loads[3];
    for (size_t i = 0; i < 3; i++) {
        village *v = &villages[i];
        uint64_t luck = 2;
        *v = (village){.count = i == 1 ? 0 : HOUSES};
        for (size_t j = 0; j < HOUSES; j++)
            v->houses[j] = (vast_placement){
                j, {(float)random_range(&luck, 0, 256), 0, (float)random_range(&luck, 0, 256)}, .scale = 0.5f};
        vast_species species[] = {kinds[0], kinds[1]};
        species->is_prop = i > 0;
        const vast_scatter_rule rule = {sizeof rule, 1, VAST_SCATTER_VERSION, 1, .per_hectare = 400};
        const vast_land_desc desc = {sizeof desc, .species = species, 2, &rule, 1, .prop_mesh_count = i > 0, &c->mesh};
        must(vast_land_create(&desc, &v->land, NULL));
        must(vast_loader_create(v->land, &(vast_land_source){sizeof(vast_land_source), v, .placed = list_houses},
                                &v->loader, NULL));
        loads[i] = (method){load_cell, v, 0};
    }
    race_warm(loads, 3, ROUNDS, 4);
    report("cell_ms", loads[0].seconds * 1e3);
    report("cell_far_from_props_over_none", loads[1].seconds / loads[0].seconds);
    report("cell_among_props_over_none", loads[2].seconds / loads[0].seconds);
    for (size_t i = 0; i < 3; i++) {
        vast_loader_destroy(villages[i].loader);
        vast_land_destroy(villages[i].land);
    }
}

bool bench_props(vast_error *error) {
    crag *c = allocate(1, sizeof *c);
    shape_crag(c);
    dInitODE2(0);
    dAllocateODEDataForThread((unsigned)dAllocateMaskAll);
    dTriMeshDataID data = make_data(c);
    dMatrix3 upright;
    dRFromZAxis(upright, 0, 1, 0);
    c->geom = dCreateTriMesh(NULL, data, NULL, NULL, NULL);
    c->ray = dCreateRay(NULL, 50);
    c->capsule = dCreateCapsule(NULL, 0.32, 1.2);
    dGeomRaySetClosestHit(c->ray, 1);
    dGeomSetRotation(c->capsule, upright);
    const bool ok = race_queries(c, error);
    race_loads(c);
    dGeomDestroy(c->capsule);
    dGeomDestroy(c->ray);
    dGeomDestroy(c->geom);
    dGeomTriMeshDataDestroy(data);
    dCloseODE();
    vast_foliage_destroy(c->foliage);
    free(c);
    return ok;
}
