// What looks at a model before Assimp does survives any bytes, and any name of a file leads into the model's folder or
// is refused.
#include "model/files.h"
#include "model/screen.h"
#include "support/input_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vast_error error;
    char *text = memory_granted(strndup((const char *)data, size));
    model_screen_gltf((const char *)data, size, &error);
    model_screen_obj(text, &error);
    path file, found;
    paths used = {0};
    if (file_find(input_file(data, size), &file, &error)) {
        model_files files = {.folder = path_folder(file.text), .used = &used};
        if (!model_files_find(&files, file.text, &found, &error) ||
            (model_files_find(&files, text, &found, &error) && strcmp(found.text, file.text) != 0))
            abort();
    }
    free(used.items);
    free(text);
    return 0;
}
