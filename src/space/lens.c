// What a lens answers one object or one pixel at a time.
#include "space/lens.h"
#include "base/desc.h"
#include "base/exp.h"
#include "base/memory.h"
#include "base/trig.h"
#include "space/fixed.h"
#include "space/vector.h"

#include <float.h>

#define FARTHEST_M 0x1p96 // More than any two valid positions are apart.
#define MOST_PX 1e9
#define LEAST_FOCAL_PX 1e-28

vast_result vasti_lens_read(vasti_lens *ours, const vast_lens *theirs, vast_error *error) {
    vast_lens *lens = &ours->given;
    vast_host host;
    VASTI_READ(vast_lens, lens, theirs, error);
    VASTI_TRY(vasti_host_read(&host, lens->host, error));
    if (!vasti_pos_valid(&lens->pos))
        return vasti_fail(error, VAST_ERR_RANGE, "the lens is " VASTI_RANGE_TEXT);
    if (!vasti_quat_finite(lens->rotation))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the lens's rotation is NaN or infinite");
    if (!(lens->width_px > 0 && lens->width_px <= MOST_PX && lens->height_px > 0 && lens->height_px <= MOST_PX))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a lens needs a width and a height in pixels");
    if (lens->height_m == 0 ? !(lens->fov_y > 0 && lens->fov_y < VASTI_TAU / 2)
                            : !vasti_positive(lens->height_m) || lens->fov_y != 0)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a lens needs either fov_y, between 0 and pi, or a height_m");
    lens->max_px = vasti_min(FLT_MAX, vasti_or(lens->max_px, FLT_MAX));
    if (!(lens->min_px >= 0 && lens->min_px <= lens->max_px))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a lens's min_px is from zero to its max_px");
    vasti_angle half = vasti_sincos_turns(lens->fov_y / VASTI_TAU / 2);
    ours->focal_px = lens->height_px / (lens->height_m > 0 ? lens->height_m : 2 * half.sine / half.cosine);
    if (!(ours->focal_px >= LEAST_FOCAL_PX && ours->focal_px <= MOST_PX))
        return vasti_fail(error, VAST_ERR_LIMIT, "a lens gives from %g to %g pixels to a metre or a radian",
                          LEAST_FOCAL_PX, MOST_PX);
    lens->rotation = vasti_quat_unit(lens->rotation);
    ours->no_simd = host.no_simd;
    return VAST_OK;
}

vast_result vast_lens_magnify(const vast_lens *lens, const vast_pos *pos, double radius_m, double *out,
                              vast_error *error) {
    vasti_lens own;
    VASTI_TRY(vasti_lens_read(&own, lens, error));
    if (!vasti_positive(radius_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a radius must be positive and finite; it is %g", radius_m);
    double depth_m = -vasti_unrotate(own.given.rotation, vast_pos_diff(pos, &own.given.pos)).z;
    double size_px = 2 * radius_m * own.focal_px / (own.given.height_m > 0 ? 1 : depth_m);
    double scale = depth_m > 0 ? vasti_clamp(size_px, own.given.min_px, own.given.max_px) / size_px : 1;
    if (!isfinite(scale))
        return vasti_fail(error, VAST_ERR_RANGE, "a radius of %g m is too small or too large to scale", radius_m);
    *out = scale;
    return VAST_OK;
}

vast_result vast_lens_ray(const vast_lens *lens, double x_px, double y_px, vast_pos *start, vast_dvec3 *direction,
                          vast_error *error) {
    vasti_lens own;
    VASTI_TRY(vasti_lens_read(&own, lens, error));
    const vast_lens *l = &own.given;
    if (!(fabs(x_px) <= FLT_MAX && fabs(y_px) <= FLT_MAX))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the pixel is NaN or infinite");
    vast_dvec3 across = {(x_px - l->width_px / 2) / own.focal_px, (l->height_px / 2 - y_px) / own.focal_px, 0};
    vast_dvec3 ahead = {0, 0, -1}, offset = {0};
    if (l->height_m > 0)
        offset = vasti_rotate(l->rotation, across);
    else
        ahead = vasti_add(ahead, across);
    if (vast_pos_add(&l->pos, &offset, start) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the ray's start is " VASTI_RANGE_TEXT);
    *direction = vasti_rotate(l->rotation, vasti_scale(ahead, 1 / vasti_length(ahead)));
    return VAST_OK;
}

static double pixels_off(const vast_projected *p, float x_px, float y_px) {
    return vasti_length((vast_dvec3){(double)p->x_px - x_px, (double)p->y_px - y_px, 0});
}

size_t vast_projected_pick(const vast_projected *projected, size_t count, float x_px, float y_px, float slack_px) {
    float hidden_past_m = FLT_MAX;
    for (size_t i = 0; i < count; i++) {
        const vast_projected *p = &projected[i];
        if (p->distance_m < hidden_past_m && pixels_off(p, x_px, y_px) < p->size_px / 2)
            hidden_past_m = p->distance_m;
    }
    size_t best = count;
    double least = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const vast_projected *p = &projected[i];
        double off = pixels_off(p, x_px, y_px);
        if (p->size_px >= 0 && p->distance_m <= hidden_past_m && off <= p->size_px / 2 + slack_px && off < least) {
            least = off;
            best = i;
        }
    }
    return best;
}

vast_result vast_pull_in(const vast_pos *eye, double start_m, double end_m, const vast_pos *pos, size_t count,
                         vast_pulled *out, vast_error *error) {
    if (!(start_m >= 0x1p-24 && start_m < end_m && end_m < FARTHEST_M))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "pulling in needs 1e-7 <= start_m < end_m < 7e28; they are %g, %g",
                          start_m, end_m);
    // A power law spends a float's precision evenly: two objects a given share apart are as distinct at any distance.
    double power = vasti_log(end_m / start_m) / vasti_log(FARTHEST_M / start_m);
    for (size_t i = 0; i < count; i++) {
        vast_dvec3 offset = vast_pos_diff(&pos[i], eye);
        double starts = vasti_length(offset) / start_m;
        double scale = starts > 1 ? vasti_exp((power - 1) * vasti_log(starts)) : 1;
        out[i] = (vast_pulled){vasti_narrow(vasti_scale(offset, scale)), (float)scale};
    }
    return VAST_OK;
}

vast_result vast_lens_reversed_z(const vast_lens *lens, double units_per_m, double near_z, double far_z,
                                 uint32_t depth_range, float *matrix, vast_error *error) {
    vasti_lens own;
    VASTI_TRY(vasti_lens_read(&own, lens, error));
    bool flat = own.given.height_m > 0;
    if (!vasti_positive(units_per_m) || depth_range > VAST_DEPTH_MINUS_ONE_TO_ONE)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a projection needs a positive, finite scale and a VAST_DEPTH_*");
    if (!(near_z < far_z) || (flat ? !isfinite(far_z - near_z) : near_z <= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "%g and %g cannot be the near and far planes of this lens", near_z,
                          far_z);
    double focal = 2 * own.focal_px / (flat ? units_per_m : 1), slope = (flat ? 1 : near_z) / (far_z - near_z);
    double m[16] = {[0] = focal / own.given.width_px,
                    [5] = focal / own.given.height_px,
                    [10] = slope,
                    [11] = flat ? 0 : -1,
                    [14] = flat ? far_z * slope : near_z * (1 + slope),
                    [15] = flat};
    if (depth_range == VAST_DEPTH_MINUS_ONE_TO_ONE) {
        m[10] = 2 * m[10] - m[11];
        m[14] = 2 * m[14] - m[15];
    }
    for (int i = 0; i < 16; i++)
        if (fabs(m[i]) > FLT_MAX)
            return vasti_fail(error, VAST_ERR_LIMIT, "that projection does not fit in floats");
    for (int i = 0; i < 16; i++)
        matrix[i] = (float)m[i];
    return VAST_OK;
}

double vast_depth_to_distance(const float *matrix, double depth) {
    return (matrix[14] - depth * matrix[15]) / (matrix[10] - depth * matrix[11]);
}
