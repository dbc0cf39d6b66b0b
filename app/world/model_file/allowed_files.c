#include "world/model_file/allowed_files.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>

enum { LONGEST_NAME = 1024 };

// What follows the folder, if the name starts with it.
static const char *within(const path *folder, const char *name) {
    size_t length = strcmp(folder->text, "/") == 0 ? 0 : strlen(folder->text);
    return *folder->text && strncmp(name, folder->text, length) == 0 && name[length] == '/' ? name + length + 1 : NULL;
}

// The model's folder or the root, if an absolute name is in one and not hidden there.
static const path *folder_that_allows(const model_files *files, const char *name) {
    const path *const folders[] = {&files->folder, &files->root};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *rest = within(folders[i], name);
        if (rest && (!strstr(rest - 1, "/.") || strcmp(name, files->used.items[0]) == 0))
            return folders[i];
    }
    return NULL;
}

// Takes out "." and ".." by the text alone, so that nothing is looked at before it is known to be allowed.
static path made_absolute(const model_files *files, const char *name) {
    path given = path_format("%s/%s", *name == '/' ? "" : files->folder.text, name), plain = {0};
    char *end = plain.text;
    for (char *rest = given.text, *step; (step = strsep(&rest, "/"));) {
        if (strcmp(step, "..") == 0) {
            end = *plain.text ? strrchr(plain.text, '/') : end;
            *end = 0;
        } else if (*step && strcmp(step, ".") != 0)
            end = stpcpy(stpcpy(end, "/"), step);
    }
    return plain;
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

static bool check_size(const char *file, const char *name, vast_error *error) {
    path real;
    struct stat status;
    TRY(file_find(file, &real, error));
    return (stat(real.text, &status) == 0 && status.st_size <= (off_t)MOST_MODEL_MIB << 20) ||
           fail(error, "%s is larger than the limit of %d MiB", name, MOST_MODEL_MIB);
}

// Walks down from a folder that is allowed, a name at a time, so it never so much as looks outside.
static bool walk(model_files *files, const char *name, path *out, vast_error *error) {
    path whole = made_absolute(files, name), real;
    bool foreign = (*name && name[1] == ':' && (name[2] == '/' || name[2] == '\\')) || strstr(name, "://");
    const path *top = foreign ? NULL : folder_that_allows(files, whole.text);
    if (!top && within(&files->folder, whole.text) && !foreign)
        return fail(error, "%s is hidden, and so counts as outside the model's folder; give it a plain name", name);
    if (!top)
        return fail(error, "%s is outside the model's folder; put it beside the model, or name its folder with --root",
                    name);
    *out = path_format("%s", strcmp(top->text, "/") == 0 ? "" : top->text);
    for (char *rest = whole.text + strlen(out->text) + 1, *step; (step = strsep(&rest, "/"));) {
        if (!enter(out, step))
            return fail(error, "%s is missing; put it beside the model, or name its folder with --root", name);
        if (!realpath(out->text, real.text) || !folder_that_allows(files, real.text))
            return fail(error, "%s is a link that leads outside the model's folder; put a copy there", name);
    }
    struct stat status;
    if (check_size(out->text, name, error))
        return true;
    if (stat(out->text, &status) == 0 && S_ISREG(status.st_mode) && status.st_size)
        files->unusable = *error;
    return false;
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

static bool list_file(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status, (void)error;
    model_files *files = user;
    path whole = path_format("%s/%s", files->root.text, name);
    if (folder_that_allows(files, whole.text))
        PUSH(files->under_root, memory_granted(strdup(whole.text)));
    return true;
}

// How many steps at the ends of two paths are the same, in any case.
static size_t shared_steps(const char *first, const char *second) {
    size_t steps = 0, a = strlen(first), b = strlen(second);
    for (; a && b && tolower((unsigned char)first[a - 1]) == tolower((unsigned char)second[b - 1]); a--, b--)
        steps += first[a - 1] == '/';
    return steps;
}

// The file under the root whose path ends most like this one. It is the same one among the copies in a world.
static bool search_root(model_files *files, const char *name, path *out) {
    vast_error unread; // What lies beyond a folder that cannot be read is missing.
    if (*files->root.text && !files->listed)
        folder_walk(files->root.text, list_file, files, &unread);
    files->listed = true;
    path wanted = path_format("/%s", name);
    const char *best = NULL;
    for (size_t i = 0, most = 0; i < files->under_root.count; i++) {
        size_t steps = shared_steps(files->under_root.items[i], wanted.text);
        if (steps > most)
            most = steps, best = files->under_root.items[i];
    }
    return best && walk(files, best, out, &unread);
}

static bool search(model_files *files, const char *name, path *out, vast_error *error) {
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
    return search_root(files, given.text, out) || search_root(files, plain.text, out);
}

bool model_files_find(model_files *files, const char *name, path *out, vast_error *error) {
    const char *inside = within(&files->folder, name);
    if (inside)
        name = inside;
    if (strlen(name) > LONGEST_NAME)
        return fail(error, "it names a file with more than %d bytes", LONGEST_NAME);
    vast_error earlier = files->unusable;
    files->unusable = (vast_error){0};
    bool found = search(files, name, out, error);
    if (!found && *files->unusable.message)
        *error = files->unusable;
    else
        files->unusable = earlier;
    TRY(found);
    for (size_t i = 0; i < files->used.count; i++)
        if (strcmp(files->used.items[i], out->text) == 0)
            return true;
    PUSH(files->used, memory_granted(strdup(out->text)));
    return true;
}

bool model_files_open(model_files *files, const char *model, const char *root, vast_error *error) {
    path real;
    TRY(file_find(model, &real, error) && check_size(real.text, model, error));
    files->folder = path_folder(real.text);
    PUSH(files->used, memory_granted(strdup(real.text)));
    if (root && !realpath(root, files->root.text))
        return fail_on_file(error, root);
    return !root || is_folder(root) || fail(error, "%s is not a folder", root);
}

void model_files_destroy(model_files *files) {
    for (size_t i = 0; i < files->used.count; i++)
        free(files->used.items[i]);
    for (size_t i = 0; i < files->under_root.count; i++)
        free(files->under_root.items[i]);
    free(files->used.items);
    free(files->under_root.items);
}

size_t model_files_shared_length(const model_files *files) {
    const char *model = files->used.items[0];
    size_t length = (size_t)(path_name(model) - model);
    for (size_t i = 1; i < files->used.count; i++)
        while (model[length - 1] != '/' || strncmp(model, files->used.items[i], length) != 0)
            length--;
    return length;
}
