#include "platform/input.h"
#include "base/error.h"
#include "base/memory.h"

#include <SDL.h>

#define STICK_DEAD_ZONE 0.15
#define TRIGGER_DEAD_ZONE 0.03
#define TILT_DEAD_ZONE 0.06

enum { MOST_PADS = 8 };

struct input_reader {
    bool pointer;
    int width, height;
    bool down[KEY_COUNT];
    controls now;
    SDL_FingerID first_finger;
    double axes[SDL_CONTROLLER_AXIS_MAX];
    SDL_GameController *pads[MOST_PADS];
};

input_reader *input_open(bool pointer) {
    input_reader *reader = allocate(1, sizeof *reader);
    reader->pointer = pointer;
    // A finger stands in for a cursor, but must not take the mouse.
    SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, pointer ? "1" : "0");
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER))
        notice("gamepads will not work: %s", SDL_GetError());
    return reader;
}

void input_close(input_reader *reader) {
    // This closes the gamepads too.
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    free(reader);
}

static int key_of(SDL_Scancode code) {
    static const uint8_t others[SDL_NUM_SCANCODES] = {
        [SDL_SCANCODE_0] = '0',           [SDL_SCANCODE_SPACE] = ' ',        [SDL_SCANCODE_TAB] = '\t',
        [SDL_SCANCODE_RETURN] = '\r',     [SDL_SCANCODE_MINUS] = '-',        [SDL_SCANCODE_EQUALS] = '=',
        [SDL_SCANCODE_LEFTBRACKET] = '[', [SDL_SCANCODE_RIGHTBRACKET] = ']', [SDL_SCANCODE_COMMA] = ',',
        [SDL_SCANCODE_PERIOD] = '.',      [SDL_SCANCODE_LEFT] = KEY_LEFT,    [SDL_SCANCODE_RIGHT] = KEY_RIGHT,
        [SDL_SCANCODE_UP] = KEY_UP,       [SDL_SCANCODE_DOWN] = KEY_DOWN,    [SDL_SCANCODE_LSHIFT] = KEY_SHIFT,
        [SDL_SCANCODE_RSHIFT] = KEY_SHIFT};
    if (code >= SDL_SCANCODE_A && code <= SDL_SCANCODE_Z)
        return 'a' + (int)(code - SDL_SCANCODE_A);
    if (code >= SDL_SCANCODE_1 && code <= SDL_SCANCODE_9)
        return '1' + (int)(code - SDL_SCANCODE_1);
    return code < SDL_NUM_SCANCODES ? others[code] : 0;
}

static int key_of_button(uint8_t button) {
    static const uint8_t keys[] = {[SDL_CONTROLLER_BUTTON_A] = KEY_PAD_A,
                                   [SDL_CONTROLLER_BUTTON_B] = KEY_PAD_B,
                                   [SDL_CONTROLLER_BUTTON_X] = KEY_PAD_X,
                                   [SDL_CONTROLLER_BUTTON_Y] = KEY_PAD_Y,
                                   [SDL_CONTROLLER_BUTTON_BACK] = KEY_PAD_BACK,
                                   [SDL_CONTROLLER_BUTTON_START] = KEY_PAD_START,
                                   [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = KEY_PAD_LEFT_BUMPER,
                                   [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = KEY_PAD_RIGHT_BUMPER,
                                   [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = KEY_PAD_RIGHT_STICK,
                                   [SDL_CONTROLLER_BUTTON_DPAD_UP] = KEY_UP,
                                   [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = KEY_DOWN,
                                   [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = KEY_LEFT,
                                   [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = KEY_RIGHT};
    return button < COUNT_OF(keys) ? keys[button] : 0;
}

static void set_key(input_reader *reader, int key, bool down) {
    reader->now.pressed[key] |= down && !reader->down[key];
    reader->down[key] = down;
}

static void move_cursor(input_reader *reader, int x, int y) {
    reader->now.pointer_x = 2 * (x + 0.5) / reader->width - 1;
    reader->now.pointer_y = 1 - 2 * (y + 0.5) / reader->height;
}

static void take_click(input_reader *reader, const SDL_MouseButtonEvent *click) {
    move_cursor(reader, click->x, click->y);
    if (click->state && !reader->pointer && !SDL_GetRelativeMouseMode())
        SDL_SetRelativeMouseMode(SDL_TRUE);
    else
        set_key(reader, click->button == SDL_BUTTON_LEFT ? KEY_MOUSE_LEFT : KEY_MOUSE_RIGHT, click->state);
}

static void take_motion(input_reader *reader, const SDL_MouseMotionEvent *motion) {
    move_cursor(reader, motion->x, motion->y);
    if (!SDL_GetRelativeMouseMode() && !reader->down[KEY_MOUSE_LEFT] && !reader->down[KEY_MOUSE_RIGHT])
        return;
    reader->now.look_x += motion->xrel;
    reader->now.look_y += motion->yrel;
}

// A laptop's touch pad reports fingers too, and is a mouse. Asking SDL of a device that has gone would reset them all.
static bool is_touch_pad(SDL_TouchID id) {
    for (int i = 0; i < SDL_GetNumTouchDevices(); i++)
        if (SDL_GetTouchDevice(i) == id)
            return SDL_GetTouchDeviceType(id) != SDL_TOUCH_DEVICE_DIRECT;
    return false;
}

static void take_finger(input_reader *reader, const SDL_TouchFingerEvent *finger) {
    controls *now = &reader->now;
    if (is_touch_pad(finger->touchId))
        return;
    if (finger->type == SDL_FINGERDOWN && !now->touching) {
        now->touching = true;
        reader->first_finger = finger->fingerId;
    }
    if (now->touching && finger->fingerId == reader->first_finger) {
        now->touching = finger->type != SDL_FINGERUP;
        now->touch = now->touching ? (control_point){2 * finger->x - 1, 1 - 2 * finger->y} : (control_point){0, 0};
    } else if (finger->type == SDL_FINGERMOTION) {
        now->look_x += (double)finger->dx * reader->width;
        now->look_y += (double)finger->dy * reader->height;
    }
}

static void add_pad(input_reader *reader, int device) {
    for (size_t i = 0; i < MOST_PADS; i++)
        if (!reader->pads[i]) {
            reader->pads[i] = SDL_GameControllerOpen(device);
            // It fails harmlessly on a pad with no such sensor.
            SDL_GameControllerSetSensorEnabled(reader->pads[i], SDL_SENSOR_ACCEL, SDL_TRUE);
            return;
        }
}

static void remove_pad(input_reader *reader, SDL_JoystickID id) {
    SDL_GameController *gone = SDL_GameControllerFromInstanceID(id);
    for (size_t i = 0; gone && i < MOST_PADS; i++)
        if (reader->pads[i] == gone) {
            SDL_GameControllerClose(gone);
            reader->pads[i] = NULL;
        }
    // SDL centres the sticks and lifts the buttons, but leaves the sensors.
    reader->now.tilt = 0;
}

// Starts from zero at the zone's edge, so that nothing jumps there.
static double past_dead_zone(double size, double zone) {
    return fmax(size - zone, 0) / (1 - zone);
}

// At rest an accelerometer points up, so it swings to the pad's left as the pad rolls right.
static void take_sensor(input_reader *reader, const SDL_ControllerSensorEvent *reading) {
    if (reading->sensor != SDL_SENSOR_ACCEL)
        return;
    double roll = atan2f(-reading->data[0], hypotf(reading->data[1], reading->data[2]));
    reader->now.tilt = copysign(fmax(fabs(roll) - TILT_DEAD_ZONE, 0), roll);
}

static control_point stick_of(double right, double down) {
    double size = fmax(hypot(right, down), STICK_DEAD_ZONE);
    double scale = fmin(past_dead_zone(size, STICK_DEAD_ZONE), 1) / size;
    return (control_point){right * scale, -down * scale};
}

static void take_axis(input_reader *reader, const SDL_ControllerAxisEvent *moved) {
    double *axes = reader->axes;
    if (moved->axis < SDL_CONTROLLER_AXIS_MAX)
        axes[moved->axis] = (double)moved->value / SDL_JOYSTICK_AXIS_MAX;
    reader->now.left_stick = stick_of(axes[SDL_CONTROLLER_AXIS_LEFTX], axes[SDL_CONTROLLER_AXIS_LEFTY]);
    reader->now.right_stick = stick_of(axes[SDL_CONTROLLER_AXIS_RIGHTX], axes[SDL_CONTROLLER_AXIS_RIGHTY]);
    reader->now.left_trigger = past_dead_zone(axes[SDL_CONTROLLER_AXIS_TRIGGERLEFT], TRIGGER_DEAD_ZONE);
    reader->now.right_trigger = past_dead_zone(axes[SDL_CONTROLLER_AXIS_TRIGGERRIGHT], TRIGGER_DEAD_ZONE);
}

static bool take_event(input_reader *reader, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        return false;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (event->key.keysym.scancode == SDL_SCANCODE_ESCAPE && event->key.state && !event->key.repeat)
            return SDL_GetRelativeMouseMode() && SDL_SetRelativeMouseMode(SDL_FALSE) == 0;
        set_key(reader, key_of(event->key.keysym.scancode), event->key.state);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        take_click(reader, &event->button);
        break;
    case SDL_MOUSEMOTION:
        take_motion(reader, &event->motion);
        break;
    case SDL_MOUSEWHEEL:
        reader->now.wheel += event->wheel.y;
        break;
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
        take_finger(reader, &event->tfinger);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        add_pad(reader, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        remove_pad(reader, event->cdevice.which);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        set_key(reader, key_of_button(event->cbutton.button), event->cbutton.state);
        break;
    case SDL_CONTROLLERAXISMOTION:
        take_axis(reader, &event->caxis);
        break;
    case SDL_CONTROLLERSENSORUPDATE:
        take_sensor(reader, &event->csensor);
        break;
    default:
        break;
    }
    return true;
}

bool input_poll(input_reader *reader, int width, int height, controls *out) {
    bool running = true;
    reader->width = width;
    reader->height = height;
    reader->now.aspect = (double)width / height;
    controls_forget_news(&reader->now);
    for (SDL_Event event; SDL_PollEvent(&event);)
        running &= take_event(reader, &event);
    for (int key = 0; key < KEY_COUNT; key++)
        reader->now.held[key] = reader->down[key] || reader->now.pressed[key];
    *out = reader->now;
    return running;
}
