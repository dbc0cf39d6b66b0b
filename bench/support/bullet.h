// Bullet's bounding volume tree at its best: balanced, and packed in the order that it is walked.
#ifndef BENCH_BULLET_H
#define BENCH_BULLET_H

#include <vast/foliage.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bullet_tree bullet_tree;

bullet_tree *bullet_tree_create(const vast_sphere *spheres, size_t count);
void bullet_tree_destroy(bullet_tree *tree);
// Lists the spheres whose boxes are within six planes, and returns how many.
size_t bullet_tree_cull(const bullet_tree *tree, const vast_plane *planes, uint32_t *list);

#ifdef __cplusplus
}
#endif
#endif
