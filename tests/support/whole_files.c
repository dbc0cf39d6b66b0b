#include "support/whole_files.h"

#include <sys/stat.h>

size_t size_of_file(const char *file) {
    struct stat status;
    assert_int_equal(stat(file, &status), 0);
    return (size_t)status.st_size;
}

static void *read_whole(const char *file, size_t *size) {
    *size = size_of_file(file);
    void *bytes = malloc(*size + 1);
    FILE *in = fopen(file, "rb");
    assert_int_equal(fread(bytes, 1, *size, in), *size);
    assert_int_equal(fclose(in), 0);
    return bytes;
}

void copy_whole_file(const char *from, const char *to) {
    size_t size;
    void *bytes = read_whole(from, &size);
    FILE *out = fopen(to, "wb");
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    free(bytes);
}

uint64_t hash_of_file(const char *file) {
    size_t size;
    void *bytes = read_whole(file, &size);
    uint64_t hash = vast_hash(0, bytes, size);
    free(bytes);
    return hash;
}
