// Any text is refused, or is a world.json that is written back as one that reads and writes to itself.
#include "world/manifest/manifest.h"

#include <string.h>

static char *rewrite(const char *text, size_t size, faults *found) {
    world w = {.folder.lock = -1};
    char *again = manifest_parse(&w, text, size, "", found, &(vast_error){0}) ? manifest_format(&w) : NULL;
    world_close(&w);
    return again;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(allocate(size + 1, 1), data, size);
    faults found = {0};
    free(rewrite(text, size, &found));
    char *once = rewrite(text, size, NULL), *twice = once ? rewrite(once, strlen(once), NULL) : NULL;
    if (once && (!twice || found.errors.count || strcmp(once, twice) != 0))
        abort();
    faults_release(&found);
    free(twice);
    free(once);
    free(text);
    return 0;
}
