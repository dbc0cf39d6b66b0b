// From keys, clicks and names to what the camera does.
#include "base/number.h"
#include "scenes/galaxy/cosmos/sol.h"
#include "scenes/galaxy/galaxy.h"

#include <strings.h>

#define PICKING_HEIGHT_PX 720.0
#define FINGER_SLACK_POINTS 22.0
#define CLICK_PX 5.0
#define SAME_POINTER 0.01f
#define FOCUS_PULL 0.08
#define ZOOM_A_NOTCH 0.45
#define ZOOM_A_TICK (4.0 / TICKS_A_SECOND)
#define TURN_A_PIXEL 0.005
#define TURN_A_TICK (1.2 / TICKS_A_SECOND)
#define PAN_A_PIXEL (1 / PICKING_HEIGHT_PX)
#define PAN_A_TICK (0.7 / TICKS_A_SECOND)

static bool star_destination(galaxy *g, const star *s, destination *out, vast_error *error) {
    const star_system *system;
    TRY(cosmos_visit(&g->cosmos, s, g->zoomer.zoom.pivot.frame, &system, error));
    *out = destination_system(system);
    return true;
}

bool galaxy_find(galaxy *g, const char *name, destination *out, vast_error *error) {
    const cosmos *c = &g->cosmos;
    *out = destination_galaxy(c);
    bool found = strcasecmp(name, "galaxy") == 0;
    for (const ship *s = c->ships; s < c->ships + SHIPS && !found; s++)
        if ((found = strcasecmp(name, s->name) == 0))
            *out = destination_ship(s);
    for (const star_system *s = c->systems; s < c->systems + SYSTEMS; s++)
        for (size_t i = 0; i < s->count && !found; i++)
            if ((found = strcasecmp(name, s->globes[i].name.text) == 0))
                *out = i ? destination_globe(s, &s->globes[i]) : destination_system(s);
    for (size_t i = 0; i < c->catalogue.count && !found; i++)
        if (strcasecmp(name, c->catalogue.stars[i].name) == 0)
            return star_destination(g, &c->catalogue.stars[i], out, error);
    return found || fail(error, "nothing is called \"%s\"; try galaxy, Sun, Saturn or %s", name, c->ships[0].name);
}

// What is under the cursor in the last frame. Its frame is the root if there is nothing.
static bool pick(galaxy *g, const controls *input, destination *out, vast_error *error) {
    double aspect = input->aspect > 0 ? input->aspect : 1;
    const sight *near;
    const seen_star *far;
    TRY(sky_view_take(&g->seen, &g->cosmos, g->field, &g->camera, aspect * PICKING_HEIGHT_PX, PICKING_HEIGHT_PX,
                      error));
    double slack = input->screen.touch ? FINGER_SLACK_POINTS / screen_height(&input->screen) : CURSOR_SLACK;
    sky_view_pick(&g->seen, input->pointer_x, input->pointer_y, slack, &near, &far);
    *out = (destination){0};
    if (near)
        *out = near->ship ? destination_ship(near->ship) : destination_globe(near->system, near->globe);
    return !far || star_destination(g, far->star, out, error);
}

static double widening_of(const controls *input) {
    return input->aspect > 0 ? lens_widening(input->aspect) : 1;
}

// The pivot stays while the cursor does, so that zooming in and out again comes back to the same view.
static bool aim_wheel(galaxy *g, const controls *input, vast_error *error) {
    zoom_camera *z = &g->zoomer;
    if (!z->flying && glms_vec2_distance(g->pointer, g->wheel_pointer) < SAME_POINTER)
        return true;
    g->wheel_pointer = g->pointer;
    z->flying = false;
    double wider = widening_of(input), x = input->pointer_x * input->aspect * wider, y = input->pointer_y * wider,
           spread = tan(PILOT_FOV / 2);
    vast_dvec3 focus = dvec_sub(vast_zoom_to_view(&z->zoom, &(vast_pos){0}), PILOT_EYE);
    // The focus holds the cursor even when it is too small to see, or a long zoom would always miss it.
    if (focus.z < 0 && hypot(focus.x / -focus.z / spread - x, focus.y / -focus.z / spread - y) < FOCUS_PULL * wider)
        return zoom_camera_hold(z, &g->cosmos, &z->focus, error);
    destination under;
    vast_zoom before = z->zoom;
    destination held = z->focus;
    TRY(pick(g, input, &under, error));
    if (under.frame.bits) {
        TRY(zoom_camera_hold(z, &g->cosmos, &under, error));
        if (vast_dvec3_length(z->zoom.at) < FARTHEST_PIVOT)
            return true;
        z->zoom = before;
        z->focus = held;
    }
    return zoom_camera_hold_point(z, &g->cosmos, x, y, error);
}

static bool follow_mouse(galaxy *g, const controls *input, vast_error *error) {
    zoom_camera *z = &g->zoomer;
    bool left = input->held[KEY_MOUSE_LEFT] || input->pressed[KEY_MOUSE_LEFT];
    if (left) {
        g->dragged_px = fmax(g->dragged_px, 0) + hypot(input->look_x, input->look_y);
        zoom_camera_turn(z, -input->look_x * TURN_A_PIXEL, input->look_y * TURN_A_PIXEL);
    } else if (g->dragged_px >= 0) {
        destination clicked = {0};
        TRY(g->dragged_px > CLICK_PX || pick(g, input, &clicked, error));
        if (clicked.frame.bits)
            zoom_camera_fly(z, &clicked);
        g->dragged_px = -1;
    }
    // What is under fingers keeps up with them.
    double pan = input->screen.touch ? widening_of(input) / screen_height(&input->screen) : PAN_A_PIXEL;
    if (input->held[KEY_MOUSE_RIGHT])
        TRY(zoom_camera_pan(z, -input->look_x * pan, input->look_y * pan, error));
    if (input->wheel != 0)
        TRY(aim_wheel(g, input, error));
    z->wheeled -= input->wheel * ZOOM_A_NOTCH;
    return true;
}

bool galaxy_steer(galaxy *g, const controls *input, vast_error *error) {
    zoom_camera *z = &g->zoomer;
    const cosmos *c = &g->cosmos;
    g->pointer = (vec2s){{(float)input->pointer_x, (float)input->pointer_y}};
    TRY(follow_mouse(g, input, error));
    const destination places[] = {destination_galaxy(c), destination_system(c->systems),
                                  destination_globe(c->systems, &c->systems[0].globes[SOL_EARTH]),
                                  destination_ship(c->ships)};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (input->pressed['1' + i])
            zoom_camera_fly(z, &places[i]);
    double nearer = controls_axis(input, 's', 'w') + controls_axis(input, '-', '=') + input->left_stick.y;
    z->flying &= nearer == 0;
    z->wheeled -= nearer * ZOOM_A_TICK;
    zoom_camera_turn(z, (controls_axis(input, 'a', 'd') + input->right_stick.x) * TURN_A_TICK,
                     input->right_stick.y * TURN_A_TICK);
    TRY(zoom_camera_pan(z, controls_axis(input, KEY_LEFT, KEY_RIGHT) * PAN_A_TICK,
                        controls_axis(input, KEY_DOWN, KEY_UP) * PAN_A_TICK, error));
    if (input->pressed[','] != input->pressed['.'])
        g->warp = clamp(pow(10, round(log10(g->warp)) + (input->pressed['.'] ? 1 : -1)), 1, MOST_WARP);
    return !input->pressed['j'] || cosmos_launch(&g->cosmos, 0, error);
}
