// Chooses the map's CRS. A projection may call its unit a metre and yet stretch, shear, mirror or turn the ground, so
// it is measured where the data lies, against a transverse Mercator that is centred there.
#include "world/geo/crs.h"
#include "world/geo/reference.h"

#include <math.h>

// UTM is within 0.1% in its zone, and within this across Norway, which uses one zone for 26° of longitude.
#define MOST_STRETCH 0.005
// Up to this turn, the grid's north is nearer to true north than to any other of the four quarters.
#define MOST_TURN (M_PI / 4)
#define STEP_M 10.0

// What a step along each of a CRS's axes is on the ground.
typedef struct distortion {
    double stretch; // The most by which any length is out, as a share of it. Infinite if it is mirrored.
    double turn;
} distortion;

// False where the point is off the globe. `radius_m` is the globe's.
static bool measure(const geo_route *to_local, double radius_m, double x, double y, distortion *out) {
    double east[] = {x, x + STEP_M, x}, north[] = {y, y, y + STEP_M};
    for (size_t i = 0; i < COUNT_OF(east); i++)
        TRY(geo_route_apply(to_local, &east[i], &north[i], &(vast_error){0}));
    double a = (east[1] - east[0]) / STEP_M, b = (east[2] - east[0]) / STEP_M;
    double c = (north[1] - north[0]) / STEP_M, d = (north[2] - north[0]) / STEP_M;
    // The matrix is a turn plus a reflection. The sum and difference of their sizes are its greatest and least scales.
    double turning = hypot(a + d, c - b) / 2, reflecting = hypot(a - d, c + b) / 2;
    // The transverse Mercator is itself this much too large there, so projecting would gain nothing within it.
    double unavoidable = cosh(east[0] / radius_m) - 1;
    out->stretch = turning > reflecting ? fabs(turning - 1) + reflecting - unavoidable : INFINITY;
    out->turn = fabs(atan2(c - b, a + d));
    return true;
}

static bool is_true_to_the_ground(const geo_route *to_local, double radius_m, const double area[4]) {
    for (int row = 0; row <= 2; row++)
        for (int column = 0; column <= 2; column++) {
            double x = area[0] + (area[2] - area[0]) * column / 2, y = area[1] + (area[3] - area[1]) * row / 2;
            distortion found;
            if (measure(to_local, radius_m, x, y, &found) &&
                (found.stretch > MOST_STRETCH || (row == 1 && column == 1 && found.turn > MOST_TURN)))
                return false;
        }
    return true;
}

// Some systems count in grads, and those of planets may count to the west, or put the latitude first.
static void to_degrees(OGRSpatialReferenceH globe, const double angles[2], double *longitude, double *latitude) {
    int count;
    const int *axes = OSRGetDataAxisToSRSAxisMapping(globe, &count);
    for (int i = 0; i < 2 && i < count; i++) {
        OGRAxisOrientation way = OAO_Other;
        OSRGetAxis(globe, NULL, abs(axes[i]) - 1, &way);
        double degrees = angles[i] * OSRGetAngularUnits(globe, NULL) * 180 / M_PI;
        *(way == OAO_North || way == OAO_South ? latitude : longitude) =
            way == OAO_West || way == OAO_South ? -degrees : degrees;
    }
}

// On the CRS's own datum.
static bool centre_transverse_mercator(OGRSpatialReferenceH given, const char *crs, double x, double y, char **out,
                                       vast_error *error) {
    char *angular = geo_reference_into_text(OSRCloneGeogCS(given));
    OGRSpatialReferenceH local = geo_reference_from_text(angular);
    double angles[] = {x, y}, longitude = NAN, latitude = NAN;
    geo_route route;
    bool ok = geo_route_open(&route, crs, angular, error) && geo_route_apply(&route, &angles[0], &angles[1], error);
    geo_route_close(&route);
    free(angular);
    if (ok && local)
        to_degrees(local, angles, &longitude, &latitude);
    if (ok && !(fabs(latitude) <= 90 && fabs(longitude) <= 360))
        ok = fail(error, "%g, %g is not a longitude and a latitude", angles[0], angles[1]);
    if (!ok) {
        OSRDestroySpatialReference(local);
        return false;
    }
    OSRSetProjCS(local, "Local transverse Mercator");
    OSRSetTM(local, round(latitude * 100) / 100, round(longitude * 100) / 100, 1, 0, 0);
    *out = geo_reference_into_text(local);
    return true;
}

bool geo_crs_for_area(const char *crs, const double area[4], char **out, vast_error *error) {
    OGRSpatialReferenceH given = geo_reference_from_text(crs);
    if (!given)
        return fail_in_gdal(error, "the CRS");
    char *local = NULL;
    bool centred =
        centre_transverse_mercator(given, crs, (area[0] + area[2]) / 2, (area[1] + area[3]) / 2, &local, error);
    // One in metres that PROJ cannot undo can be neither measured nor projected, and its word is taken.
    bool kept = OSRIsProjected(given) && OSRGetLinearUnits(given, NULL) == 1;
    geo_route route = {0};
    if (kept && centred && geo_route_open(&route, crs, local, &(vast_error){0}))
        kept = is_true_to_the_ground(&route, OSRGetSemiMajor(given, NULL), area);
    geo_route_close(&route);
    if (kept) {
        free(local);
        *out = geo_reference_into_text(given);
        return true;
    }
    OSRDestroySpatialReference(given);
    *out = local;
    return centred;
}

bool geo_crs_for_map(const char *crs, double x, double y, char **out, vast_error *error) {
    return geo_crs_for_area(crs, (double[]){x, y, x, y}, out, error);
}
