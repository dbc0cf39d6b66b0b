// Any text is refused, or gives a position whose text form reads back exactly.
#include <stdlib.h>
#include <string.h>
#include <vast/space.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), again[VAST_POS_TEXT_SIZE];
    vast_pos pos = {0}, back;
    if (vast_pos_parse(text, &pos, NULL) == VAST_OK || vast_length_parse(text, &pos.x, NULL) == VAST_OK) {
        vast_pos_format(&pos, again);
        if (vast_pos_parse(again, &back, NULL) != VAST_OK || memcmp(&pos, &back, sizeof pos) != 0)
            abort();
    }
    free(text);
    return 0;
}
