// Finds a foliage's groups by place, so that a query costs no more for the plants round other players.
#ifndef VASTI_GROUP_INDEX_H
#define VASTI_GROUP_INDEX_H

#include "foliage/foliage.h"

enum { VASTI_MOST_GROUPS_LISTED = 64 };

// The first group of a cube that has room for a patch, or else the count of groups.
size_t vasti_group_with_room(const vast_foliage *foliage, const vast_pos *cube);
// The map has room for one more cube.
void vasti_group_index_add(vast_foliage *foliage, size_t group);
// Takes a group out of the foliage, and puts the last in its place.
void vasti_group_index_remove(vast_foliage *foliage, size_t group);
// After a group's box has grown.
void vasti_group_index_widen(vast_foliage *foliage, const vasti_group *group);

// Lists, rising, the groups that may meet a box that is measured from `from`. False if it is better to try them all.
bool vasti_groups_near(const vast_foliage *foliage, const vast_pos *from, vasti_box box,
                       size_t groups[VASTI_MOST_GROUPS_LISTED], size_t *count);

#endif
