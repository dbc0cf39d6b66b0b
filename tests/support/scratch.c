#include "support/test.h"

#include <ftw.h>
#include <unistd.h>

static char root[] = "/tmp/vast-test-XXXXXX";

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(name);
}

static void remove_root(void) {
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void enter_scratch_folder(void) {
    static bool made;
    char folder[] = "XXXXXX";
    if (!made) {
        assert_non_null(mkdtemp(root));
        assert_int_equal(atexit(remove_root), 0);
        made = true;
    }
    assert_int_equal(chdir(root), 0);
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
}
