#include <vast/base.h>

uint32_t vast_version(void) {
    return VAST_VERSION_MAJOR * 10000 + VAST_VERSION_MINOR * 100 + VAST_VERSION_PATCH;
}
