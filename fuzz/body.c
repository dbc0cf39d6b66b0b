// Any bytes are refused, or give a body that is written back as the same bytes.
#include <stdlib.h>
#include <string.h>
#include <vast/space/body.h>

static void read_and_write(const uint8_t *bytes, size_t size) {
    vast_body body;
    vast_fixed time;
    uint8_t again[VAST_BODY_BYTES];
    if (vast_body_read(NULL, bytes, size, &body, &time, NULL) != VAST_OK)
        return;
    if (vast_body_write(NULL, &body, time, again, NULL) != VAST_OK || memcmp(bytes, again, sizeof again) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_and_write(data, size);
    // With a true seal and the root's key, the bytes reach the checks behind those.
    enum { SEAL = 8, KEY = 8 };
    uint8_t sealed[VAST_BODY_BYTES] = {0};
    for (size_t i = 0; i < size && SEAL + KEY + i < sizeof sealed; i++)
        sealed[SEAL + KEY + i] = data[i];
    uint64_t seal = vast_hash(1, sealed + SEAL, sizeof sealed - SEAL) << 8 | 1;
    for (int i = 0; i < SEAL; i++)
        sealed[i] = (uint8_t)(seal >> 8 * i);
    read_and_write(sealed, sizeof sealed);
    return 0;
}
