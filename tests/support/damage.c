#include "support/damage.h"

#include <fcntl.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 15 };

void sweep_damage(const char *file, size_t shortest, vast_result (*read)(const vast_host *host)) {
    static unsigned char bytes[LARGEST_FILE];
    int handle = open(file, O_RDWR);
    ssize_t size = pread(handle, bytes, sizeof bytes, 0), refused = 0;
    assert_in_range(size, 1, LARGEST_FILE - 1);
    for (ssize_t i = 0; i < size; i++) {
        unsigned char changed = bytes[i] ^ (i % 2 ? 1u << random_bits() % 8 : 1 + random_bits() % 255);
        assert_int_equal(pwrite(handle, &changed, 1, i), 1);
        refused += read(NULL) != VAST_OK;
        assert_int_equal(pwrite(handle, bytes, size, 0), size);
    }
    assert_in_range(refused, size / 20, size);
    for (ssize_t cut = size - 1; cut >= (ssize_t)shortest; cut--) {
        assert_int_equal(ftruncate(handle, cut), 0);
        if (read(NULL) == VAST_OK)
            fail_msg("%s was accepted with %zd of its %zd bytes", file, cut, size);
    }
    assert_int_equal(pwrite(handle, bytes, size, 0), size);
    assert_int_equal(close(handle), 0);
    assert_ok(read(NULL));
}
