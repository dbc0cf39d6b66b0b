// A fuzzer's input as a file, for a reader that takes a path.
#ifndef FUZZ_INPUT_FILE_H
#define FUZZ_INPUT_FILE_H

#include "base/files.h"

static char input_folder[] = "/tmp/vast-fuzz-XXXXXX";

static void remove_input_folder(void) {
    folder_remove(input_folder);
}

static const char *input_file(const uint8_t *data, size_t size) {
    static path name;
    if (!*name.text) {
        if (!mkdtemp(input_folder) || atexit(remove_input_folder))
            abort();
        name = path_format("%s/input", input_folder);
    }
    remove(name.text);
    if (!file_write(name.text, data, size, &(vast_error){0}))
        abort();
    return name.text;
}

#endif
