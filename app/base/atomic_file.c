#include "base/atomic_file.h"

#include <unistd.h>

bool atomic_file_open(atomic_file *f, const char *file, vast_error *error) {
    *f = (atomic_file){.file = file, .name = path_format("%s.%ld.partial", file, (long)getpid())};
    f->out = fopen(f->name.text, "wbxe");
    return f->out || fail_on_file(error, file);
}

bool atomic_file_finish(atomic_file *f, bool ok, vast_error *error) {
    ok = file_finish(f->out, f->file, ok ? error : &(vast_error){0}) && ok &&
         (rename(f->name.text, f->file) == 0 || fail_on_file(error, f->file));
    if (!ok)
        remove(f->name.text);
    return ok;
}
