// Plays scenes for a person: the controls go in, and one frame comes out. It never sleeps, reads no clock and knows
// no window, so that the desktop's loop and the browser's callback are both a few lines round it.
#ifndef APP_VIEWER_PLAYER_H
#define APP_VIEWER_PLAYER_H

#include "viewer/governor.h"
#include "viewer/menu.h"
#include "viewer/viewer.h"

typedef struct player_options {
    scene_options scene;
    double time_s; // How far into the autopilot's run it starts.
    double fps;    // Zero: the scene's own.
    bool no_hud;
    bool governed; // Quality and resolution follow the frame time. `player_open` sets it if the quality is automatic.
    const scene_kind *const *kinds; // For the menu. It ends in NULL.
    // Starts the viewer on `scene.target`, as `viewer_start` does.
    bool (*start)(viewer *v, const scene_options *options, vast_error *error);
} player_options;

typedef enum player_stage {
    PLAYER_STARTING, // The scene is yet to be made.
    PLAYER_SKIPPING, // It runs unseen up to `time_s`.
    PLAYER_REMAKING, // Its picture is yet to be made again.
    PLAYER_FILLING,  // Its cells load.
    PLAYER_PLAYING
} player_stage;

typedef struct frame_times {
    double sum_s, worst_s;
    int count;
} frame_times;

typedef struct player {
    player_options options;
    player_stage stage;
    double progress; // Of the loading.
    viewer viewer;
    controls input; // Its news waits for a tick, which a short frame may not have.
    bool autopilot;
    bool paused; // Frames are drawn, but the scene stands still and takes no input.
    scene_menu menu;
    touch_controls touch;
    governor governor;
    const scene_kind *next; // The scene that the person has asked for. Stop the sound, and change to it.
    uint64_t frames;        // Of this scene.
    frame_times times;
} player;

// There must be a context until `player_close`. Nothing is loaded yet.
void player_open(player *p, const player_options *options);
void player_close(player *p);
// Ends the scene, and makes `target` the next to load. The text must last.
void player_change_scene(player *p, const char *target);

// Does the next piece of loading. Call it until the stage is PLAYER_PLAYING. The piece that makes the scene is long.
// With no threads it never waits, and does nothing while the pack is not here yet. After VAST_ERR_IO while the stage is
// PLAYER_STARTING, it may be called again.
bool player_load(player *p, const screen_shape *screen, vast_error *error);
// From 0 to 1. It never goes back during one loading.
double player_progress(const player *p);
// Frees all that a scene has on the GPU, for a lost context or another quality. `player_load` then makes it again, at
// the viewer's quality, and the scene goes on from where it was.
void player_drop_picture(player *p);

// Takes the controls, moves on by `step_s` and draws into the window.
bool player_frame(player *p, const controls *fresh, double step_s, vast_error *error);
// The two halves of that. The second leaves the picture in the viewer's target.
bool player_step(player *p, const controls *fresh, double step_s, vast_error *error);
bool player_draw(player *p, const screen_shape *screen, vast_error *error);
// Tells it how long the last frame took, from one showing to the next. If that changes the quality, the stage is no
// longer PLAYER_PLAYING.
void player_note_frame(player *p, double seconds);
// The frame rate to keep now. Zero: the display's. Infinity: no limit.
double player_fps(const player *p);

#endif
