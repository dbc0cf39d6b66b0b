#include "render/land/daylight.h"
#include "base/error.h"
#include "base/number.h"

#define LATITUDE (M_PI / 6)
// The sun has gone out by this height, and the moon starts to shine.
#define HANDOVER (-0.03)

// By the sine of the sun's elevation. Night is shown far brighter than it is, as the eye would adapt.
static const struct {
    double height;
    vec3 sunlight, skylight, zenith, horizon, sunward_horizon;
} moods[] = {
    {-0.30,
     {0.28f, 0.4f, 0.66f},
     {0.07f, 0.115f, 0.24f},
     {0.004f, 0.01f, 0.035f},
     {0.024f, 0.042f, 0.09f},
     {0.03f, 0.045f, 0.085f}},
    {-0.14,
     {0.05f, 0.07f, 0.12f},
     {0.1f, 0.14f, 0.29f},
     {0.008f, 0.018f, 0.07f},
     {0.09f, 0.08f, 0.15f},
     {0.05f, 0.07f, 0.14f}},
    {HANDOVER, {0, 0, 0}, {0.2f, 0.21f, 0.38f}, {0.025f, 0.055f, 0.19f}, {0.42f, 0.26f, 0.3f}, {0.42f, 0.26f, 0.3f}},
    {0.04, {2.9f, 0.95f, 0.3f}, {0.3f, 0.31f, 0.5f}, {0.04f, 0.095f, 0.3f}, {0.6f, 0.42f, 0.44f}, {1.6f, 0.65f, 0.22f}},
    {0.2,
     {3.7f, 2.2f, 1.05f},
     {0.37f, 0.45f, 0.68f},
     {0.06f, 0.15f, 0.43f},
     {0.64f, 0.62f, 0.7f},
     {1.45f, 0.98f, 0.52f}},
    {0.5,
     {3.5f, 2.85f, 2.05f},
     {0.42f, 0.56f, 0.82f},
     {0.075f, 0.19f, 0.52f},
     {0.62f, 0.72f, 0.86f},
     {1.15f, 1.06f, 0.84f}},
    {0.9, {3.2f, 2.9f, 2.4f}, {0.42f, 0.57f, 0.84f}, {0.075f, 0.2f, 0.56f}, {0.62f, 0.74f, 0.9f}, {0.95f, 1, 0.98f}},
};

static vec4s blend(const float *from, const float *to, double share) {
    vec4s out = {0};
    for (int i = 0; i < 3; i++)
        out.raw[i] = (float)mix(from[i], to[i], share);
    return out;
}

day_lights daylight_at(double hour) {
    double angle = (hour - 12) * M_PI / 12, height = cos(LATITUDE) * cos(angle), side = height < HANDOVER ? -1 : 1;
    size_t i = 0;
    while (i + 2 < COUNT_OF(moods) && moods[i + 1].height < height)
        i++;
    double share = clamp((height - moods[i].height) / (moods[i + 1].height - moods[i].height), 0, 1);
    day_lights d = {{{(float)(-side * sin(angle)), (float)(side * height), (float)(side * sin(LATITUDE) * cos(angle)),
                      (float)smoothstep(0.02, -0.22, height)}},
                    blend(moods[i].sunlight, moods[i + 1].sunlight, share),
                    blend(moods[i].skylight, moods[i + 1].skylight, share),
                    blend(moods[i].zenith, moods[i + 1].zenith, share),
                    blend(moods[i].horizon, moods[i + 1].horizon, share),
                    blend(moods[i].sunward_horizon, moods[i + 1].sunward_horizon, share)};
    d.sunlight.w = (float)angle;
    return d;
}

day_lights daylight_indoors(void) {
    return (day_lights){.sun = {{0, 1, 0, 0}}, .skylight = {{0.05f, 0.06f, 0.1f, 0}}};
}
