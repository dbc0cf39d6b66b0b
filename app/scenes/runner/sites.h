// What stands on a tile of the valley, and where. Its picture and its crates both go by this.
#ifndef APP_SCENES_RUNNER_SITES_H
#define APP_SCENES_RUNNER_SITES_H

#include <stdbool.h>
#include <stddef.h>
#include <vast/space.h>

enum { MOST_SITES = 150 };

#define TREE_LINE_M 105
// No sand lies higher, and nothing stands lower.
#define SHORE_M 1.5

typedef enum site_kind { SITE_FIR, SITE_BROADLEAF, SITE_FARMHOUSE, SITE_SAILBOAT, SITE_BALLOON } site_kind;

typedef struct site {
    site_kind kind;
    vast_vec3 place; // From the tile's corner.
    float yaw, size;
    uint64_t luck; // Its next number chooses the colour.
} site;

bool valley_is_wooded(uint64_t seed, double x, double z, double height);
// The start of a tile's random numbers. Each facet takes two, for its colour, and the sites take those that follow.
uint64_t tile_luck(uint64_t seed, int column, int row);
// Returns how many there are.
size_t tile_sites(uint64_t seed, int column, int row, site sites[MOST_SITES]);

#endif
