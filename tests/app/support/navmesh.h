// Recast and Detour, as a game's tools would run them on an OBJ.
#ifndef TEST_NAVMESH_H
#define TEST_NAVMESH_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Bakes the file for a walker 0.3 m in radius, and writes the corners of its way between two points. Gives how many
// there are, which is zero if there is no way.
size_t navmesh_path(const char *obj, const float from[3], const float to[3], float (*corners)[3], size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
