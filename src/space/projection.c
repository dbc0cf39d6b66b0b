#include "space/projection.h"

typedef struct equation {
    vast_dvec3 normal;
    double d;
} equation;

// The plane on which one coordinate of clip space is `share` of w.
static equation row_at(const float *m, int row, double share) {
    return (equation){{m[row] - share * m[3], m[4 + row] - share * m[7], m[8 + row] - share * m[11]},
                      m[12 + row] - share * m[15]};
}

static bool meet(equation a, equation b, equation c, vast_dvec3 *point) {
    vast_dvec3 bc = vasti_cross(b.normal, c.normal), ca = vasti_cross(c.normal, a.normal),
               ab = vasti_cross(a.normal, b.normal);
    double volume = vasti_dot(a.normal, bc);
    if (volume == 0)
        return false;
    *point = vasti_scale(vasti_along(vasti_along(vasti_scale(bc, a.d), ca, b.d), ab, c.d), -1 / volume);
    return vasti_finite(*point);
}

bool vasti_projection_eye(const float *view_projection, vast_dvec3 *eye) {
    const float *m = view_projection;
    equation x = row_at(m, 0, 0), y = row_at(m, 1, 0), w = row_at(m, 3, 0);
    // A parallel matrix that has been inverted and multiplied may keep a trace of rounding in its last row.
    return vasti_length(w.normal) > 0x1p-22 * vasti_length(x.normal) && meet(x, y, w, eye);
}

bool vasti_projection_point(const float *view_projection, vast_dvec3 clip, vast_dvec3 *point) {
    const float *m = view_projection;
    return meet(row_at(m, 0, clip.x), row_at(m, 1, clip.y), row_at(m, 2, clip.z), point);
}
