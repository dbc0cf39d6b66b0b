// It is apart from files.c, since not every C library has fts.h.
#include "base/files.h"

#include <fts.h>
#include <string.h>

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool folder_walk(const char *root, file_visitor *visit, void *user, vast_error *error) {
    path top = path_format("%s/.", root);
    FTS *walk = fts_open((char *[]){top.text, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return fail_on_file(error, root);
    bool ok = true;
    for (FTSENT *entry = fts_read(walk); ok && entry; entry = fts_read(walk)) {
        if (entry->fts_level == 0)
            continue;
        if (entry->fts_level == 1 && entry->fts_info == FTS_D && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            ok = fail(error, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            ok = visit(user, entry->fts_path + strlen(top.text) + 1, entry->fts_statp, error);
    }
    fts_close(walk);
    return ok;
}
