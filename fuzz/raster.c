// What looks at a raster before GDAL does survives any bytes, and so does reading them as the shape that they name.
#include "world/terrain/raster.h"
#include "support/input_file.h"
#include "world/geo/tiff.h"
#include "world/geo/validate_crs.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vast_error error;
    const char *name = input_file(data, size);
    FILE *file = memory_granted(fopen(name, "rb"));
    geo_validate_tiff(file, &error);
    tiff_vertical_unit(file);
    fclose(file);
    geo_validate_prj(name, &error);
    char *shape = memory_granted(strndup((const char *)data, size));
    raster r;
    if (raster_open(&r, name, shape, &error)) {
        double *samples = allocate((size_t)r.width, sizeof *samples);
        for (int row = 0; row < r.height; row++)
            if (!raster_row(&r, row, samples, &error))
                abort();
        free(samples);
    }
    raster_close(&r);
    free(shape);
    return 0;
}
