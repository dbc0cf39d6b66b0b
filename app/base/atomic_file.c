#include "base/atomic_file.h"

#include <unistd.h>

bool atomic_file_open(atomic_file *d, const char *file, vast_error *error) {
    *d = (atomic_file){.file = file, .name = path_format("%s.%ld.partial", file, (long)getpid())};
    d->out = fopen(d->name.text, "wbxe");
    return d->out || fail_on_file(error, file);
}

bool atomic_file_finish(atomic_file *d, bool ok, vast_error *error) {
    ok = file_finish(d->out, d->file, ok ? error : &(vast_error){0}) && ok &&
         (rename(d->name.text, d->file) == 0 || fail_on_file(error, d->file));
    if (!ok)
        remove(d->name.text);
    return ok;
}
