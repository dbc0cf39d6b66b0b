// Any file is refused, or is a save whose items can all be found by their names, and that restores a land.
#include "support/input_file.h"

#include <string.h>
#include <vast/store.h>

static vast_result find_again(void *twin, const vast_file *item) {
    vast_file again;
    if (vast_save_get(twin, item->name, &again, NULL) != VAST_OK || again.size != item->size ||
        memcmp(again.bytes, item->bytes, item->size) != 0)
        abort();
    return VAST_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *file = input_file(data, size);
    vast_save *save = NULL, *twin = NULL;
    vast_land *land = NULL;
    if (vast_save_peek(NULL, file, &save, NULL) == VAST_OK &&
        (vast_save_peek(NULL, file, &twin, NULL) != VAST_OK ||
         vast_save_each(save, find_again, twin, NULL) != VAST_OK ||
         vast_land_create(&(vast_land_desc){.struct_size = sizeof(vast_land_desc)}, &land, NULL) != VAST_OK ||
         vast_save_restore(save, land, NULL) != VAST_OK))
        abort();
    vast_land_destroy(land);
    vast_save_close(twin);
    vast_save_close(save);
    return 0;
}
