#include "app/support/view.h"
#include "base/vector.h"

#include <stb_image.h>

// Upwards.
#define FOV_DEG 50

const view *view_of(const char *options, ...) {
    static view views[2];
    static int turn;
    view *v = &views[turn++ % 2];
    char line[512];
    va_list arguments;
    va_start(arguments, options);
    vsnprintf(line, sizeof line, options, arguments);
    va_end(arguments);
    const outcome shot = vast("shot %s --coords land --size %dx%d --quality low --no-hud --json -o view.png", line,
                              VIEW_WIDTH, VIEW_HEIGHT);
    const vast_pos eye = parse_pos(json_string_value(json_object_get(shot.json, "position")));
    const double heading = figure(shot, "heading_deg") * M_PI / 180, pitch = figure(shot, "pitch_deg") * M_PI / 180;
    v->eye = vast_pos_to_metres(&eye);
    v->right = (vast_dvec3){cos(heading), 0, sin(heading)};
    v->ahead = (vast_dvec3){sin(heading) * cos(pitch), sin(pitch), -cos(heading) * cos(pitch)};
    v->up = vast_dvec3_cross(v->right, v->ahead);
    uint8_t *pixels = stbi_load("view.png", &(int){0}, &(int){0}, &(int){0}, 3);
    assert_non_null(pixels);
    memcpy(v->pixels, pixels, sizeof v->pixels);
    stbi_image_free(pixels);
    return v;
}

vast_dvec3 view_colour(const view *v, double x, double y, double z) {
    const vast_dvec3 offset = dvec_sub((vast_dvec3){x, y, z}, v->eye);
    const double scale = VIEW_HEIGHT / (2 * tan(FOV_DEG * M_PI / 360) * vast_dvec3_dot(offset, v->ahead)),
                 column = VIEW_WIDTH / 2.0 + scale * vast_dvec3_dot(offset, v->right),
                 row = VIEW_HEIGHT / 2.0 - scale * vast_dvec3_dot(offset, v->up);
    if (!(scale > 0 && column >= 0 && column < VIEW_WIDTH && row >= 0 && row < VIEW_HEIGHT))
        fail_msg("%g, %g, %g is not in the picture", x, y, z);
    const uint8_t *pixel = v->pixels[(int)row][(int)column];
    return (vast_dvec3){pixel[0], pixel[1], pixel[2]};
}
