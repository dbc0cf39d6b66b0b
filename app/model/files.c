#include "model/files.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>

enum { LONGEST_NAME = 1024 };

// What follows the folder, if the name starts with it.
static const char *within(const model_files *files, const char *name) {
    size_t length = strcmp(files->folder.text, "/") == 0 ? 0 : strlen(files->folder.text);
    return strncmp(name, files->folder.text, length) == 0 && name[length] == '/' ? name + length + 1 : NULL;
}

// Appends a folder's entry of this name, or else the first that differs from it only in case, as Windows allows.
static bool enter(path *place, const char *name) {
    path exact = path_format("%s/%s", place->text, name), best = {0};
    struct stat status;
    if (lstat(exact.text, &status) == 0) {
        *place = exact;
        return true;
    }
    DIR *folder = opendir(place->text);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcasecmp(entry->d_name, name) == 0 && (!*best.text || strcmp(entry->d_name, best.text) < 0))
            best = path_format("%s", entry->d_name);
    if (folder)
        closedir(folder);
    *place = path_format("%s/%s", place->text, best.text);
    return *best.text;
}

// Walks down from the model's folder a name at a time, so it never so much as looks outside.
static bool walk(const model_files *files, const char *name, path *out, vast_error *error) {
    path copy = path_format("%s", name), real;
    *out = files->folder;
    if (*name == '/' || (*name && name[1] == ':') || strstr(name, "://"))
        return fail(error, "%s is outside the model's folder; put it beside the model", name);
    for (char *rest = copy.text, *step; (step = strsep(&rest, "/"));) {
        if (!*step || strcmp(step, ".") == 0)
            continue;
        bool is_model = !files->used->count || strcmp(name, files->used->items[0].text) == 0;
        if (*step == '.' && !is_model)
            return fail(error, "%s is hidden, or outside the model's folder; put it beside the model", name);
        if (!enter(out, step))
            return fail(error, "%s is missing from the model's folder", name);
        if (!realpath(out->text, real.text) || !within(files, real.text) ||
            (!is_model && strstr(within(files, real.text) - 1, "/.")))
            return fail(error, "%s is a link that leads outside the model's folder; put a copy there", name);
    }
    struct stat status;
    TRY(file_find(out->text, &real, error));
    return (stat(real.text, &status) == 0 && status.st_size <= (off_t)MOST_MODEL_MIB << 20) ||
           fail(error, "%s is larger than the limit of %d MiB", name, MOST_MODEL_MIB);
}

// glTF writes a space as %20.
static path unescaped(const char *name) {
    path plain = {0};
    for (char *to = plain.text; *name; name++) {
        bool escaped = *name == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2]);
        *to++ = escaped ? (char)strtol((char[]){name[1], name[2], 0}, NULL, 16) : *name;
        name += escaped ? 2 : 0;
    }
    return plain;
}

static bool search(const model_files *files, const char *name, path *out, vast_error *error) {
    if (walk(files, name, out, error))
        return true;
    path given = path_format("%s", name);
    for (char *slash = given.text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    path plain = unescaped(given.text), below = path_format("textures/%s", path_name(plain.text));
    const char *const tries[] = {given.text, plain.text, path_name(given.text), path_name(plain.text), below.text};
    for (size_t i = 0; i < COUNT_OF(tries); i++)
        if (walk(files, tries[i], out, i ? &(vast_error){0} : error))
            return true;
    return false;
}

bool model_files_find(model_files *files, const char *name, path *out, vast_error *error) {
    const char *inside = within(files, name);
    if (inside)
        name = inside;
    if (strlen(name) > LONGEST_NAME)
        return fail(error, "it names a file with more than %d bytes", LONGEST_NAME);
    TRY(search(files, name, out, error));
    path found = path_format("%s", out->text + strlen(files->folder.text) + 1);
    for (size_t i = 0; i < files->used->count; i++)
        if (strcmp(files->used->items[i].text, found.text) == 0)
            return true;
    PUSH(*files->used, found);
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
    model_files *files = (model_files *)io->UserData;
    path real;
    vast_error *refusal = *files->refusal.message ? &(vast_error){0} : &files->refusal;
    FILE *stream = mode[0] == 'r' && model_files_find(files, name, &real, refusal) ? fopen(real.text, "rb") : NULL;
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
