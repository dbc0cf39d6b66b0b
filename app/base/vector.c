#include "base/vector.h"

// Shepperd, "Quaternion from rotation matrix", 1978: the row with the largest diagonal is safe to normalise.
vast_dquat dquat_looking(vast_dvec3 ahead, vast_dvec3 up) {
    vast_dvec3 z = dvec_unit(dvec_scale(ahead, -1)), x = dvec_unit(dvec_cross(up, z)), y = dvec_cross(z, x);
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (rows[i][i] > rows[best][best])
            best = i;
    const double *q = rows[best], length = 2 * sqrt(q[best]);
    return (vast_dquat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}
