// Joins a land's loading to its landscape, its renderer and the program's threads.
#ifndef APP_VIEWER_LAND_STREAMING_H
#define APP_VIEWER_LAND_STREAMING_H

#include "viewer/land/landscape.h"

typedef struct streaming streaming;

// `renderer` may be NULL. With no threads, cells load inside each update. Call `streaming_destroy` whatever this
// returns.
bool streaming_create(vast_land *land, const landscape *from, land_renderer *renderer, unsigned threads,
                      streaming **out, vast_error *error);
// Unloads every cell too.
void streaming_destroy(streaming *s);
// From now on it also loads what these want, which are copied: a physics' observers.
void streaming_keep(streaming *s, const vast_observer *observers, size_t count);
// Takes in the cells that are ready and asks for more. It never waits for one. NULL `observer` wants none.
bool streaming_update(streaming *s, const vast_observer *observer, double elapsed_s, vast_error *error);
// Updates until every wanted cell has loaded or failed: for a teleport or a still picture.
bool streaming_wait(streaming *s, const vast_observer *observer, vast_error *error);
// Whichever of those a frame asks for.
bool streaming_frame(streaming *s, const vast_observer *observer, const frame *now, vast_error *error);

// For a scene's `await_tick`: the cells within a radius, or all that are wanted if that is infinite.
bool streaming_await(streaming *s, const vast_pos *pos, double radius_m, frame_loading loading, vast_error *error);
// The same before each tick on foot. A walker feels only what is loaded, and what is simulated must not depend on how
// fast that is.
bool streaming_await_underfoot(streaming *s, const vast_pos *pos, frame_loading loading, vast_error *error);
// Unless the frame is live, waits for the cells that are kept. In one that is, a body waits for its own ground.
bool streaming_await_kept(streaming *s, const vast_pos *eye, frame_loading loading, vast_error *error);
scene_loading streaming_loading(const streaming *s);
// The calling thread's own, to ask of cells that are not loaded.
vast_loader *streaming_loader(streaming *s);

#endif
