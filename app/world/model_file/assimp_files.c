// Runs Assimp, and stands between it and the file system.
#include "world/model_file/assimp.h"
#include "world/text.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <pthread.h>
#include <string.h>

typedef struct rewritten {
    char *file, *text;
    size_t size;
} rewritten;

typedef struct file_server {
    assimp_reading *r;
    ARRAY(rewritten) texts; // Assimp opens a file several times.
    vast_error refusal;     // Why the first file that it asked for in vain was refused.
} file_server;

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
    off_t place = ftello(stream_of(file));
    fseeko(stream_of(file), 0, SEEK_END);
    size_t size = on_tell(file);
    fseeko(stream_of(file), place, SEEK_SET);
    return size;
}

static enum aiReturn on_seek(struct aiFile *file, size_t offset, enum aiOrigin from) {
    int whence = from == aiOrigin_SET ? SEEK_SET : from == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseeko(stream_of(file), (off_t)offset, whence) ? aiReturn_FAILURE : aiReturn_SUCCESS;
}

// All that an OBJ has Assimp open, besides itself, is MTL.
static bool rewrite_obj(assimp_reading *r, rewritten *made, vast_error *error) {
    FILE *in = text_open(made->file, error);
    TRY(in);
    FILE *out = memory_granted(open_memstream(&made->text, &made->size));
    (strcmp(made->file, r->a->files.used.items[0]) == 0 ? obj_rewrite : mtl_rewrite)(r->a, in, out, &r->notes);
    fputc('\n', out);
    bool whole = !ferror(in) && !ferror(out);
    fclose(in);
    whole &= fclose(out) == 0;
    if (!whole)
        error_set_from_errno(error, made->file);
    return whole;
}

static bool rewrite_fbx(assimp_reading *r, rewritten *made, vast_error *error) {
    bytes content = {0};
    bool ok = file_read(made->file, &content, error);
    made->text = content.items, made->size = content.count;
    if (ok && made->size)
        fbx_take_notes(r->a, made->text, made->size, &r->fbx_notes);
    return ok;
}

static FILE *open_rewritten(file_server *server, const char *file, vast_error *error) {
    size_t i = 0;
    while (i < server->texts.count && strcmp(server->texts.items[i].file, file) != 0)
        i++;
    if (i == server->texts.count) {
        rewritten made = {.file = memory_granted(strdup(file))};
        if (!(server->r->fbx ? rewrite_fbx : rewrite_obj)(server->r, &made, error))
            made.size = 0;
        PUSH(server->texts, made);
    }
    return server->texts.items[i].size ? fmemopen(server->texts.items[i].text, server->texts.items[i].size, "r") : NULL;
}

static struct aiFile *on_open(struct aiFileIO *io, const char *name, const char *mode) {
    file_server *server = (file_server *)io->UserData;
    path real;
    vast_error *refusal = *server->refusal.message ? &(vast_error){0} : &server->refusal;
    if (mode[0] != 'r' || !model_files_find(&server->r->a->files, name, &real, refusal))
        return NULL;
    FILE *stream = open_rewritten(server, real.text, refusal);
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

bool assimp_import(assimp_reading *r, const char *file, vast_error *error) {
    // Its C API keeps the error in a global.
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    file_server server = {.r = r};
    struct aiFileIO io = {on_open, on_close, (aiUserData)&server};
    pthread_mutex_lock(&lock);
    r->scene = aiImportFileEx(file, aiProcess_ValidateDataStructure, &io);
    if (!r->scene)
        error_set(error, "it is damaged, cut off or incomplete: %s",
                  *server.refusal.message ? server.refusal.message : aiGetErrorString());
    pthread_mutex_unlock(&lock);
    // Assimp goes on without an OBJ's materials, which is right only if they are missing.
    bool ok = r->scene && (!*r->a->files.unusable.message || fail(error, "%s", r->a->files.unusable.message));
    if (ok && !r->fbx && *server.refusal.message && r->a->files.used.count == 1)
        notice("%s is read without its materials: %s", path_name(file), server.refusal.message);
    for (size_t i = 0; i < server.texts.count; i++) {
        free(server.texts.items[i].file);
        free(server.texts.items[i].text);
    }
    free(server.texts.items);
    return ok;
}
