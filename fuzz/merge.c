// The input is a base, ours and theirs, with form feeds between them. They are refused, or merge with as many conflicts
// whichever branch is ours.
#include "world/merge/merge.h"
#include "support/input_file.h"

#include <string.h>

static void merge_both_ways(merger *run, const path *files) {
    size_t conflicts[2] = {0};
    bool ok[2];
    FILE *out = memory_granted(fopen("/dev/null", "w"));
    for (int swap = 0; swap < 2; swap++)
        ok[swap] = run(&(merge_files){files[0].text, files[1 + swap].text, files[2 - swap].text}, out, &conflicts[swap],
                       &(vast_error){0});
    fclose(out);
    if (ok[0] != ok[1] || conflicts[0] != conflicts[1])
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    path files[3];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const uint8_t *end = size ? memchr(data, '\f', size) : NULL;
        size_t length = end ? (size_t)(end - data) : size;
        const char *file = input_file(data, length);
        files[i] = path_format("%s%zu", file, i);
        rename(file, files[i].text);
        if (end)
            data = end + 1, size -= length + 1;
    }
    merge_both_ways(merge_plants, files);
    merge_both_ways(merge_manifest, files);
    merge_both_ways(merge_shapes, files);
    return 0;
}
