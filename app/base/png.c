#include "base/png.h"
#include "base/atomic_file.h"

#include <stb_image_write.h>

static void put_bytes(void *file, void *data, int size) {
    fwrite(data, 1, (size_t)size, file);
}

bool png_save(const char *file, const uint8_t *pixels, int width, int height, vast_error *error) {
    atomic_file f;
    TRY(atomic_file_open(&f, file, error));
    bool ok = stbi_write_png_to_func(put_bytes, f.out, width, height, 3, pixels, 0) ||
              fail(error, "%s: there is no memory to encode it", file);
    return atomic_file_finish(&f, ok, error);
}
