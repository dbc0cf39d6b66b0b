// A scene, with its clock and its picture.
#ifndef APP_VIEWER_VIEWER_H
#define APP_VIEWER_VIEWER_H

#include "render/hud.h"
#include "viewer/scene.h"
#include "viewer/touch/touch_controls.h"

#include <vast/space/clock.h>

typedef struct viewer {
    const scene_kind *kind;
    void *scene;
    vast_clock clock;
    double time_s;
    double period_s; // Of the frame rate that `viewer_run_until` keeps. Zero: each frame lasts as long as its step.
    quality quality;
    float resolution;   // The share of the target's width and height that the scene is drawn at. It starts at 1.
    float px_per_point; // Above 1, the scene is supersampled that much less.
    hdr_target hdr;
    render_target target;
    hud *hud;
    bool is_live;            // The last frame waited for nothing, and so does not wait for the GPU either.
    draw_stats stats;        // Of the last frame. While it is live, what the GPU culls is counted a few frames late.
    double frame_s, worst_s; // For the HUD. Zero: not known.
} viewer;

// Call `viewer_stop` whatever this returns.
bool viewer_start(viewer *v, const scene_kind *kind, const scene_options *options, vast_error *error);
void viewer_stop(viewer *v);
// For a lost context, or another quality. Between these two, nothing but `viewer_stop` may be called. If the second
// fails it leaves no picture, and may be tried again. A land streams in anew, with its edits.
void viewer_destroy_picture(viewer *v);
bool viewer_create_picture(viewer *v, quality level, vast_error *error);
// For when there is no display: `asked` unless that is zero, or else the scene's own rate, or else 60.
double viewer_fps(const viewer *v, double asked);
// Ticks on to `time_s`, and makes one frame there. The first tick uses up the news in `input`, which may be NULL.
// If a tick needs cells that are not here, the frame is made before it and the rest of the time is dropped.
bool viewer_frame(viewer *v, double time_s, controls *input, frame_loading loading, vast_error *error);
// It may be asked after `viewer_start` has failed too.
scene_loading viewer_loading(const viewer *v);
// Makes frames on the autopilot, `fps` to the second, up to one at `time_s` that waits for its cells.
bool viewer_run_until(viewer *v, double time_s, double fps, frame_loading on_the_way, vast_error *error);
bool viewer_draw(viewer *v, int width, int height, bool with_hud, vast_error *error);

// The HUD of a window that someone plays in.
typedef struct viewer_overlay {
    screen_shape screen;
    const touch_controls *touch; // May be NULL, unless the screen is a touch screen.
    const char *menu;            // Lines for the top right. May be NULL.
    bool without_text;           // The touch controls and the menu alone.
    bool with_quality;
} viewer_overlay;
// Over a picture of the screen's size, which `viewer_draw` has drawn without one.
bool viewer_draw_hud(viewer *v, const viewer_overlay *overlay, vast_error *error);

#endif
