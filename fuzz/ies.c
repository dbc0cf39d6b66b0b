// Any bytes are refused with a message, or give a profile whose light is finite and not negative in every direction.
#include "scenes/tunnel/ies.h"
#include "base/memory.h"
#include "base/vector.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Half the inputs get the line without which nothing more is read.
    const char *heading = size % 2 ? "TILT=NONE\n1 1 1 " : "";
    size_t length = strlen(heading) + size;
    char *text = allocate(length + 1, 1);
    memcpy(stpcpy(text, heading), data, size);
    ies_profile profile;
    vast_error error = {0};
    if (ies_parse(text, length, &profile, &error)) {
        for (int x = -2; x <= 2; x++)
            for (int y = -2; y <= 2; y++)
                for (int z = -1; z <= 1; z++) {
                    double candelas = ies_candelas(&profile, vast_dvec3_unit((vast_dvec3){x, y, z}));
                    if (!(candelas >= 0 && isfinite(candelas)))
                        abort();
                }
        ies_destroy(&profile);
    } else if (!error.message[0])
        abort();
    free(text);
    return 0;
}
