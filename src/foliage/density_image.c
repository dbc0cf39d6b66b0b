#include "foliage/density_image.h"
#include "base/desc.h"
#include "space/vector.h"

vast_result vasti_density_image_check(const vast_density_image *image, vast_error *error) {
    VASTI_CHECK_RESERVED(vast_density_image, image, error);
    if (!image->pixels || !image->columns || !image->rows || !isfinite(image->u_m + image->v_m) ||
        !vasti_positive(image->width_m) || !vasti_positive(image->depth_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a density image needs pixels, a finite corner and a positive size");
    return VAST_OK;
}

// The pixels on each side of a place that is `share` of the way across, and how far it is towards the second.
static double pixels_at(double share, uint32_t count, size_t pixels[2]) {
    double along = vasti_clamp(share * count - 0.5, 0, count - 1);
    pixels[0] = (size_t)along;
    pixels[1] = pixels[0] + (pixels[0] + 1 < count);
    return along - (double)pixels[0];
}

double vasti_density_image_share(const vast_density_image *image, double u_m, double v_m) {
    double across = (u_m - image->u_m) / image->width_m, down = (v_m - image->v_m) / image->depth_m;
    if (!(across >= 0 && across <= 1 && down >= 0 && down <= 1))
        return 0;
    size_t columns[2], rows[2];
    double s = pixels_at(across, image->columns, columns), t = pixels_at(down, image->rows, rows), blends[2];
    for (int j = 0; j < 2; j++) {
        const uint8_t *row = image->pixels + rows[j] * image->columns;
        blends[j] = row[columns[0]] + (row[columns[1]] - row[columns[0]]) * s;
    }
    return (blends[0] + (blends[1] - blends[0]) * t) / UINT8_MAX;
}
