// Any file is refused, or is a pack that can be read and loaded with no worse than an error.
#include "support/input_file.h"
#include "world/pack_check/pack_check.h"

static void check_and_close(vast_pack *pack) {
    faults found = {0};
    check_pack(pack, "", &found);
    faults_release(&found);
    vast_pack_close(pack);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const vast_pack_reader reader = {.struct_size = sizeof reader, .size = size, .bytes = data};
    vast_pack *pack;
    if (vast_pack_open(NULL, input_file(data, size), &pack, NULL) == VAST_OK)
        check_and_close(pack);
    if (vast_pack_open_reader(NULL, &reader, &pack, NULL) == VAST_OK)
        check_and_close(pack);
    return 0;
}
