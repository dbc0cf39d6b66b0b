#include "support/stand.h"
#include "base/number.h"

#include <cglm/cglm.h>

#define AREA_EACH_M2 16

static void *take(void *user, size_t size, size_t alignment) {
    ((stand *)user)->bytes += size;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void give_back(void *user, void *memory, size_t size, size_t alignment) {
    (void)alignment;
    ((stand *)user)->bytes -= size;
    free(memory);
}

static void run_jobs(void *user, size_t count, void (*job)(void *context, size_t index), void *context) {
    const stand *s = user;
    if (s->pool)
        thread_pool_run(s->pool, count, job, context);
    for (size_t i = 0; !s->pool && i < count; i++)
        job(context, i);
}

void stand_create(stand *s, size_t species_count, double eye_x_m, double eye_z_m) {
    *s = (stand){.host = {.struct_size = sizeof s->host,
                          .user = s,
                          .allocate = take,
                          .release = give_back,
                          .parallel_for = run_jobs},
                 .origin = {.units_per_m = 1},
                 .eye_pos = {(float)eye_x_m, 2, (float)eye_z_m}};
    must(vast_pos_parse("26000ly,0,0", &s->origin.pos, NULL));
    // The last LOD ends beyond the frustum's corners, so that the planes alone decide what is seen.
    vast_species *species = allocate(species_count, sizeof *species);
    for (size_t i = 0; i < species_count; i++)
        species[i] = (vast_species){
            .struct_size = sizeof *species, .centre = {0, 2, 0}, .radius_m = 2, .lod_m = {50, 150, 400, DRAW_M}};
    vast_foliage_desc desc = {sizeof desc, &s->host, species, .species_count = species_count};
    must(vast_foliage_create(&desc, &s->foliage, NULL));
    must(vast_eye_create(NULL, &s->eye, NULL));
    free(species);
    for (int heading = 0; heading < HEADINGS; heading++) {
        float angle = 2 * GLM_PIf * (float)heading / HEADINGS;
        mat4 projection, view, both;
        glm_perspective(glm_rad(60), 16.f / 9, 0.5f, 1000, projection);
        glm_look((vec3){s->eye_pos.x, s->eye_pos.y, s->eye_pos.z}, (vec3){sinf(angle), 0, -cosf(angle)}, GLM_YUP, view);
        glm_mat4_mul(projection, view, both);
        vast_planes_from_matrix(both[0], VAST_DEPTH_MINUS_ONE_TO_ONE, s->planes[heading]);
    }
}

void stand_add_cell(stand *s, int x, int z, const vast_placement *plants, size_t count) {
    vast_patch_desc desc = {.struct_size = sizeof desc, .plants = plants, .plant_count = count};
    vast_patch *patch;
    must(vast_pos_add(&s->origin.pos, &(vast_dvec3){x * CELL_M, 0, z * CELL_M}, &desc.pos));
    must(vast_patch_create(s->foliage, &desc, &patch, NULL));
    // Its ranges tell how many plants the patches before it have.
    must(vast_foliage_add(s->foliage, patch, (void *)s->plant_count, NULL)); // NOLINT(performance-no-int-to-ptr)
    PUSH(s->patches, patch);
    s->plant_count += count;
}

void stand_create_standard(stand *s, double plant_count, size_t species_count) {
    stand_create(s, species_count, 37, -91);
    double half_m = sqrt(plant_count * AREA_EACH_M2) / 2;
    int reach = (int)ceil(half_m / CELL_M);
    vast_placement *plants = allocate(CELL_M * CELL_M / AREA_EACH_M2, sizeof *plants);
    for (int z = -reach; z < reach; z++)
        for (int x = -reach; x < reach; x++) {
            uint64_t luck = vast_hash(0, (int[]){x, z}, 2 * sizeof(int));
            size_t count = 0;
            for (uint64_t id = 0; id < CELL_M * CELL_M / AREA_EACH_M2; id++) {
                double u = random_range(&luck, 0, CELL_M), v = random_range(&luck, 0, CELL_M),
                       turn = random_range(&luck, 0, M_PI);
                plants[count] = (vast_placement){.id = id,
                                                 .pos = {(float)u, 0, (float)v},
                                                 .rotation = {0, (float)sin(turn), 0, (float)cos(turn)},
                                                 .species = (uint32_t)(id % species_count)};
                count += fabs(x * CELL_M + u) < half_m && fabs(z * CELL_M + v) < half_m;
            }
            stand_add_cell(s, x, z, plants, count);
        }
    free(plants);
}

void stand_destroy(stand *s) {
    vast_eye_destroy(s->eye);
    vast_foliage_destroy(s->foliage);
    free(s->patches.items);
}

vast_camera stand_camera(const stand *s, size_t heading) {
    return (vast_camera){.struct_size = sizeof(vast_camera),
                         .origin = &s->origin,
                         .planes = s->planes[heading % HEADINGS],
                         .plane_count = 6,
                         .pos = s->eye_pos};
}
