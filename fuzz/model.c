// The glTF reader, and what rewrites an OBJ or an FBX for Assimp, survive any bytes. Any name of a file leads into the
// model's folder or is refused.
#include "support/input_file.h"
#include "world/model_file/fbx_notes.h"
#include "world/model_file/obj_text.h"
#include "world/model_file/species_model.h"

#include <string.h>

static void read_as_obj(asset *a, const char *file) {
    obj_notes notes = {0};
    FILE *in = memory_granted(fopen(file, "rb")), *out = memory_granted(fopen("/dev/null", "w"));
    obj_rewrite(a, in, out, &notes);
    rewind(in);
    mtl_rewrite(a, in, out, &notes);
    fclose(in);
    fclose(out);
    free(notes.groups.items);
    free(notes.maps.items);
}

static void read_as_fbx(asset *a, const uint8_t *data, size_t size) {
    fbx_notes notes = {0};
    if (size)
        fbx_take_notes(a, memcpy(asset_keep(a, allocate(size, 1)), data, size), size, &notes);
    fbx_notes_destroy(&notes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vast_error error;
    asset a = {0};
    model m = {.is_prop = size % 2};
    if (model_files_open(&a.files, input_file(data, size), NULL, &error)) {
        const char *file = a.files.used.items[0], *text = asset_keep(&a, strndup((const char *)data, size));
        path found;
        if (model_files_find(&a.files, text, &found, &error) && strcmp(found.text, file) != 0)
            abort();
        if (asset_read_gltf(&a, (byte_span){data, size}, &error) && a.meshes.count)
            model_from_asset(&m, &a, &error);
        read_as_obj(&a, file);
        read_as_fbx(&a, data, size);
    }
    model_destroy(&m);
    asset_destroy(&a);
    return 0;
}
