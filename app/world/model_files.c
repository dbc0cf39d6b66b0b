#include "world/model_files.h"

#include <jansson.h>
#include <string.h>

bool model_files_find(model_files *files, const char *name, path *out) {
    path whole = name[0] == '/' ? path_format("%s", name) : path_format("%s/%s", files->folder.text, name);
    for (char *slash = strchr(whole.text, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    TRY(file_find(whole.text, out, &files->refusal));
    size_t length = strcmp(files->folder.text, "/") == 0 ? 0 : strlen(files->folder.text);
    if (strncmp(out->text, files->folder.text, length) != 0 || out->text[length] != '/')
        return fail(&files->refusal, "%s is outside the model's folder; export the model with its files beside it",
                    name);
    path within = path_format("%s", out->text + length + 1);
    for (size_t i = 0; i < files->used->count; i++)
        if (strcmp(files->used->items[i].text, within.text) == 0)
            return true;
    PUSH(*files->used, within);
    return true;
}

static FILE *stream_of(const struct aiFile *file) {
    return (FILE *)file->UserData;
}
static size_t on_read(struct aiFile *file, char *to, size_t size, size_t count) {
    return fread(to, size, count, stream_of(file));
}
static size_t on_tell(struct aiFile *file) {
    return (size_t)ftello(stream_of(file));
}
static void on_flush(struct aiFile *file) {
    (void)file;
}

static size_t on_size(struct aiFile *file) {
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) ? 0 : (size_t)status.st_size;
}

static enum aiReturn on_seek(struct aiFile *file, size_t offset, enum aiOrigin from) {
    return fseeko(stream_of(file), (off_t)offset,
                  from == aiOrigin_SET   ? SEEK_SET
                  : from == aiOrigin_CUR ? SEEK_CUR
                                         : SEEK_END)
               ? aiReturn_FAILURE
               : aiReturn_SUCCESS;
}

static struct aiFile *on_open(struct aiFileIO *io, const char *name, const char *mode) {
    path real;
    FILE *stream =
        mode[0] == 'r' && model_files_find((model_files *)io->UserData, name, &real) ? fopen(real.text, "rb") : NULL;
    if (!stream)
        return NULL;
    struct aiFile *file = allocate(1, sizeof *file);
    *file = (struct aiFile){on_read, NULL, on_tell, on_size, on_seek, on_flush, (aiUserData)stream};
    return file;
}

static void on_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose(stream_of(file));
    free(file);
}

struct aiFileIO model_files_io(model_files *files) {
    return (struct aiFileIO){on_open, on_close, (aiUserData)files};
}

bool model_files_screen(const char *file, vast_error *error) {
    static const char *const misread[][2] = {
        {"KHR_mesh_quantization", "gltfpack -noq"},
        {"EXT_meshopt_compression", "gltfpack -noq"},
        {"EXT_mesh_gpu_instancing", "Blender, exporting one plant with GPU instances off"}};
    enum { GLB_HEADER = 20 };
    bytes content = {0};
    bool ok = file_read(file, &content, error);
    size_t start = ok && content.count > GLB_HEADER && memcmp(content.items, "glTF", 4) == 0 ? GLB_HEADER : 0;
    json_t *root = ok ? json_loadb(content.items + start, content.count - start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const json_t *extensions = json_object_get(root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(extensions); i++)
        for (size_t j = 0; j < COUNT_OF(misread); j++) {
            const char *name = json_string_value(json_array_get(extensions, i));
            if (name && strcmp(name, misread[j][0]) == 0)
                ok = fail(error, "it uses %s, which Assimp misreads; convert it with %s", name, misread[j][1]);
        }
    json_decref(root);
    free(content.items);
    return ok;
}
