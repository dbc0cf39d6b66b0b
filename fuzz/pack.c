// Any file is refused, or is a pack that can be read and loaded with no worse than an error.
#include "support/input_file.h"
#include "world/pack_check/pack_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vast_pack *pack;
    faults found = {0};
    if (vast_pack_open(NULL, input_file(data, size), &pack, NULL) != VAST_OK)
        return 0;
    check_pack(pack, "", &found);
    faults_release(&found);
    vast_pack_close(pack);
    return 0;
}
