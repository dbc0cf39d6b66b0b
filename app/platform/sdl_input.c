#include "platform/sdl_input.h"
#include "base/error.h"
#include "base/memory.h"
#include "platform/input.h"

#include <SDL.h>

enum { MOST_PADS = 8 };

struct sdl_input {
    bool pointer;
    input_state state;
    SDL_GameController *pads[MOST_PADS];
};

sdl_input *sdl_input_open(bool pointer) {
    sdl_input *reader = allocate(1, sizeof *reader);
    reader->pointer = pointer;
    // Or a finger would be a mouse too, and take it.
    SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0");
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER))
        notice("gamepads will not work: %s", SDL_GetError());
    return reader;
}

void sdl_input_close(sdl_input *reader) {
    // This closes the gamepads too.
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    free(reader);
}

void sdl_input_set_pointer(sdl_input *reader, bool pointer) {
    reader->pointer = pointer;
    if (pointer)
        SDL_SetRelativeMouseMode(SDL_FALSE);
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

static void take_click(sdl_input *reader, const SDL_MouseButtonEvent *click) {
    input_cursor(&reader->state, click->x + 0.5, click->y + 0.5);
    if (click->state && !reader->pointer && !SDL_GetRelativeMouseMode())
        SDL_SetRelativeMouseMode(SDL_TRUE);
    else
        input_key(&reader->state, click->button == SDL_BUTTON_LEFT ? KEY_MOUSE_LEFT : KEY_MOUSE_RIGHT, click->state);
}

// A laptop's touch pad reports fingers too, and is a mouse. Asking SDL of a device that has gone would reset them all.
static bool is_touch_pad(SDL_TouchID id) {
    for (int i = 0; i < SDL_GetNumTouchDevices(); i++)
        if (SDL_GetTouchDevice(i) == id)
            return SDL_GetTouchDeviceType(id) != SDL_TOUCH_DEVICE_DIRECT;
    return false;
}

static void take_finger(input_state *in, finger_event event, const SDL_TouchFingerEvent *f) {
    if (!is_touch_pad(f->touchId))
        input_finger(in, event, f->fingerId, f->x * screen_width(&in->now.screen),
                     f->y * screen_height(&in->now.screen));
}

static void add_pad(sdl_input *reader, int device) {
    for (size_t i = 0; i < MOST_PADS; i++)
        if (!reader->pads[i]) {
            reader->pads[i] = SDL_GameControllerOpen(device);
            // It fails harmlessly on a pad with no such sensor.
            SDL_GameControllerSetSensorEnabled(reader->pads[i], SDL_SENSOR_ACCEL, SDL_TRUE);
            return;
        }
}

static void remove_pad(sdl_input *reader, SDL_JoystickID id) {
    SDL_GameController *gone = SDL_GameControllerFromInstanceID(id);
    for (size_t i = 0; gone && i < MOST_PADS; i++)
        if (reader->pads[i] == gone) {
            SDL_GameControllerClose(gone);
            reader->pads[i] = NULL;
        }
    // SDL centres the sticks and lifts the buttons, but leaves the sensors.
    input_gravity(&reader->state, 0, 0, 0);
}

_Static_assert((int)SDL_CONTROLLER_AXIS_RIGHTY == PAD_RIGHT_Y &&
                   (int)SDL_CONTROLLER_AXIS_TRIGGERRIGHT == PAD_RIGHT_TRIGGER,
               "axes are numbered as SDL numbers them");

static bool take_event(sdl_input *reader, const SDL_Event *event) {
    input_state *in = &reader->state;
    switch (event->type) {
    case SDL_QUIT:
        return false;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (event->key.keysym.scancode == SDL_SCANCODE_ESCAPE && event->key.state && !event->key.repeat)
            return SDL_GetRelativeMouseMode() && SDL_SetRelativeMouseMode(SDL_FALSE) == 0;
        input_key(in, key_of(event->key.keysym.scancode), event->key.state);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        take_click(reader, &event->button);
        break;
    case SDL_MOUSEMOTION:
        input_cursor(in, event->motion.x + 0.5, event->motion.y + 0.5);
        input_mouse_motion(in, event->motion.xrel, event->motion.yrel, SDL_GetRelativeMouseMode());
        break;
    case SDL_MOUSEWHEEL:
        input_wheel(in, event->wheel.y);
        break;
    case SDL_FINGERDOWN:
        take_finger(in, FINGER_DOWN, &event->tfinger);
        break;
    case SDL_FINGERMOTION:
        take_finger(in, FINGER_MOVE, &event->tfinger);
        break;
    case SDL_FINGERUP:
        take_finger(in, FINGER_UP, &event->tfinger);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        add_pad(reader, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        remove_pad(reader, event->cdevice.which);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        input_key(in, key_of_button(event->cbutton.button), event->cbutton.state);
        break;
    case SDL_CONTROLLERAXISMOTION:
        input_pad_axis(in, (pad_axis)event->caxis.axis, (double)event->caxis.value / SDL_JOYSTICK_AXIS_MAX);
        break;
    case SDL_CONTROLLERSENSORUPDATE:
        // At rest an accelerometer points up.
        if (event->csensor.sensor == SDL_SENSOR_ACCEL)
            input_gravity(in, event->csensor.data[0], event->csensor.data[1], event->csensor.data[2]);
        break;
    default:
        break;
    }
    return true;
}

bool sdl_input_poll(sdl_input *reader, const screen_shape *screen, controls *out) {
    bool running = true;
    input_set_screen(&reader->state, screen);
    for (SDL_Event event; SDL_PollEvent(&event);)
        running &= take_event(reader, &event);
    input_read(&reader->state, out);
    return running;
}
