#include "app/support/shaped.h"
#include "app/support/worlds.h"
#include "base/files.h"

static int by_order(const void *a, const void *b) {
    const vast_land_shape *one = a, *other = b;
    return one->order != other->order ? (one->order > other->order) - (one->order < other->order)
                                      : (one->key > other->key) - (one->key < other->key);
}

baked_shapes shapes_baked(const char *world) {
    baked_shapes baked;
    vast_quietly(path_format("bake %s -o shaped.vast", world).text);
    assert_ok(vast_pack_open(NULL, "shaped.vast", &baked.pack, NULL));
    const vast_ground_desc *ground = vast_pack_describe(baked.pack)->ground;
    baked.count = ground->shape_count;
    baked.shapes = allocate(baked.count, sizeof *baked.shapes);
    for (size_t i = 0; i < baked.count; i++)
        baked.shapes[i] = ground->shapes[i];
    qsort(baked.shapes, baked.count, sizeof *baked.shapes, by_order);
    return baked;
}

void shapes_close(baked_shapes *baked) {
    vast_pack_close(baked->pack);
    free(baked->shapes);
}

void assert_point(const baked_shapes *baked, size_t shape, size_t point, double x, double y, double tolerance_m) {
    const vast_pack_info *info = vast_pack_describe(baked->pack);
    assert_true(shape < baked->count && point < baked->shapes[shape].point_count);
    const vast_land_shape *s = &baked->shapes[shape];
    assert_near(info->map_x + vast_fixed_to_double(s->anchor.x) + s->points[point].x_m, x, tolerance_m);
    assert_near(info->map_y - vast_fixed_to_double(s->anchor.z) - s->points[point].z_m, y, tolerance_m);
}
