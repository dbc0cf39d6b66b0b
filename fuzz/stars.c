// Any table is refused, or gives stars with a place and a name that is spelled as it would be again.
#include "world/stars/star_table.h"
#include "world/text.h"

#include <math.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    star_rows stars = {0};
    vast_error error;
    if (size)
        star_table_read("stars", data, size, &(star_options){0}, &stars, &(size_t){0}, &error);
    for (size_t i = 0; i < stars.count; i++) {
        const star_row *star = &stars.items[i];
        char again[sizeof star->name];
        if (!isfinite(star->parsecs.x + star->parsecs.y + star->parsecs.z) ||
            !text_name(star->name, again, sizeof again, &error) || strcmp(again, star->name) != 0)
            abort();
    }
    free(stars.items);
    return 0;
}
