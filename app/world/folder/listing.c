#include "world/folder/listing.h"

#include <string.h>
#include <time.h>

static const char *const own_folders[] = {"cells", "images", "models", "shapes", "terrain"};
// These are checked for links, but they are no part of the world.
static const char *const working_places[] = {".cache", ".committed", ".gitattributes"};

// How coarse a file system's clock may be, if it shows fractions of a second and if it does not.
#define FINE_TICK_S 0.02
#define COARSE_TICK_S 2.0

typedef struct lister {
    listing *list; // NULL: only check for links.
    const char *root, *folder;
    struct timespec now;
    faults *found;
} lister;

// The time of the last change of status, unlike that of the content, cannot be set back.
static uint64_t state_of(const char *name, const struct stat *status) {
    const int64_t state[] = {status->st_size,         (int64_t)status->st_ino, status->st_ctim.tv_sec,
                             status->st_ctim.tv_nsec, status->st_mtim.tv_sec,  status->st_mtim.tv_nsec};
    return vast_hash(vast_hash(0, name, strlen(name)), state, sizeof state);
}

static bool add_file(const lister *l, const char *name, const struct stat *status, vast_error *error) {
    if (!S_ISREG(status->st_mode)) {
        error_set(error, "%s/%s is %s; a world holds plain files only, so that it cannot lead out of its folder",
                  l->root, name, S_ISLNK(status->st_mode) ? "a symbolic link" : "not a plain file");
        return faults_add(l->found, error);
    }
    const struct timespec *changed = &status->st_ctim;
    double age_s = difftime(l->now.tv_sec, changed->tv_sec) + 1e-9 * (double)(l->now.tv_nsec - changed->tv_nsec);
    if (l->list)
        PUSH(*l->list, (listed_file){memory_granted(strdup(name)), (uint64_t)status->st_size, state_of(name, status),
                                     age_s > (changed->tv_nsec ? FINE_TICK_S : COARSE_TICK_S)});
    return true;
}

static bool add_within(void *user, const char *name, const struct stat *status, vast_error *error) {
    const lister *l = user;
    path whole = path_format("%s/%s", l->folder, name);
    return add_file(l, whole.text, status, error);
}

static bool add_place(lister *l, const char *name, vast_error *error) {
    path place = path_format("%s/%s", l->root, name);
    struct stat status;
    if (lstat(place.text, &status))
        return true;
    l->folder = name;
    return S_ISDIR(status.st_mode) ? folder_walk(place.text, add_within, l, error) : add_file(l, name, &status, error);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const listed_file *)a)->name, ((const listed_file *)b)->name);
}

bool listing_make(listing *list, const char *root, faults *found, vast_error *error) {
    lister l = {.root = root, .found = found};
    listing_release(list);
    timespec_get(&l.now, TIME_UTC);
    for (size_t i = 0; i < COUNT_OF(working_places); i++)
        TRY(add_place(&l, working_places[i], error));
    l.list = list;
    for (size_t i = 0; i < COUNT_OF(own_folders); i++)
        TRY(add_place(&l, own_folders[i], error));
    TRY(add_place(&l, "world.json", error));
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_name);
    return true;
}

void listing_release(listing *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
    *list = (listing){0};
}

file_range listing_find(const listing *list, const char *prefix) {
    file_range range = {0};
    for (size_t high = list->count; range.first < high;) {
        size_t middle = (range.first + high) / 2;
        if (strcmp(list->items[middle].name, prefix) < 0)
            range.first = middle + 1;
        else
            high = middle;
    }
    while (range.first + range.count < list->count &&
           strncmp(list->items[range.first + range.count].name, prefix, strlen(prefix)) == 0)
        range.count++;
    return range;
}

bool listing_has(const listing *list, const char *name) {
    return list->count &&
           bsearch(&(listed_file){.name = (char *)name}, list->items, list->count, sizeof *list->items, by_name);
}

bool listed_file_is_current(const char *root, const listed_file *file) {
    path name = path_format("%s/%s", root, file->name);
    struct stat status;
    return lstat(name.text, &status) == 0 && state_of(file->name, &status) == file->state;
}

bool listing_covers(const char *name) {
    size_t length = strcspn(name, "/");
    bool covered = !name[length];
    for (size_t i = 0; i < COUNT_OF(own_folders); i++)
        covered |= strlen(own_folders[i]) == length && strncmp(name, own_folders[i], length) == 0;
    return covered;
}
