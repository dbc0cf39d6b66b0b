// Any bytes are refused, or are a cell that encodes to the same bytes.
#include "base/memory.h"

#include <string.h>
#include <vast/land.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vast_placement *plants = allocate(size / sizeof *plants, sizeof *plants);
    uint8_t *again = allocate(size, 1);
    float heights[VAST_TILE_SAMPLES];
    vast_placed placed;
    if (vast_placed_decode(data, size, plants, &placed, NULL) == VAST_OK)
        vast_placed_encode(&placed, again);
    else if (vast_tile_decode(data, size, heights, NULL) == VAST_OK)
        vast_tile_encode(heights, again);
    else
        size = 0;
    if (size && memcmp(data, again, size) != 0)
        abort();
    free(again);
    free(plants);
    return 0;
}
