// Foliage: a plain array of 40,000 trees becomes a patch, and a cull turns that into a few instanced draws.
#include <stdio.h>
#include <vast/foliage.h>

enum { SIDE = 200, SPACING_M = 4, TREE_COUNT = SIDE * SIDE };

static int fail(const vast_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(void) {
    static vast_placement trees[TREE_COUNT];
    for (unsigned row = 0, i = 0; row < SIDE; row++)
        for (unsigned column = 0; column < SIDE; column++, i++)
            trees[i] = (vast_placement){.id = i, .pos = {(float)(column * SPACING_M), 0, (float)(row * SPACING_M)}};

    vast_species pine = {.struct_size = sizeof pine, .centre = {0, 2, 0}, .radius_m = 2, .lod_m = {50, 200}};
    vast_foliage_desc desc = {.struct_size = sizeof desc, .species = &pine, .species_count = 1};
    vast_patch_desc wood = {.struct_size = sizeof wood, .plants = trees, .plant_count = TREE_COUNT};
    vast_foliage *foliage;
    vast_patch *patch;
    vast_eye *eye;
    vast_error error;
    if (vast_foliage_create(&desc, &foliage, &error) || vast_patch_create(foliage, &wood, &patch, &error) ||
        vast_foliage_add(foliage, patch, NULL, &error) || vast_eye_create(NULL, &eye, &error))
        return fail(&error);

    // From the middle of the wood, 90° wide, towards +X. A game gets its planes from vast_planes_from_matrix.
    vast_plane planes[] = {{1, 0, 1, -800}, {1, 0, -1, 0}};
    vast_camera camera = {.struct_size = sizeof camera, .planes = planes, .plane_count = 2, .pos = {400, 2, 400}};
    vast_visible visible;
    if (vast_foliage_cull(foliage, eye, &camera, &visible, &error))
        return fail(&error);
    size_t at_lod[2] = {0};
    for (const vast_range *range = visible.ranges; range < visible.ranges + visible.range_count; range++)
        at_lod[range->lod] += range->count; // Draw this many instances, from range->first of the patch's plants.
    printf("Of %d trees, %zu draws show %zu near and %zu far.\n", TREE_COUNT, visible.range_count, at_lod[0],
           at_lod[1]);

    vast_eye_destroy(eye);
    vast_foliage_destroy(foliage); // And its patch.
    // A quarter circle of 200 m holds 1,963 trees. Whole subcells are drawn, so those along its edge add more.
    return at_lod[0] > 0 && at_lod[0] + at_lod[1] >= 1963 && at_lod[0] + at_lod[1] < 2 * 1963 ? 0 : 1;
}
