// Does a land's loads on background threads.
#ifndef APP_VIEWER_LAND_STREAMING_H
#define APP_VIEWER_LAND_STREAMING_H

#include "viewer/land/landscape.h"

typedef struct streaming streaming;

// `renderer` may be NULL. Call `streaming_destroy` whatever this returns.
bool streaming_create(vast_land *land, const landscape *from, land_renderer *renderer, unsigned threads,
                      streaming **out, vast_error *error);
// Unloads every cell too.
void streaming_destroy(streaming *s);
// Takes in the cells that are ready and asks for more. It never waits for one.
bool streaming_update(streaming *s, const vast_observer *observer, double elapsed_s, vast_error *error);
// Updates until every wanted cell has loaded or failed: for a start, a teleport or a still picture.
bool streaming_wait(streaming *s, const vast_observer *observer, vast_error *error);
// After an update, the same for all but those that are wanted only for where the observer is heading.
bool streaming_catch_up(streaming *s, const vast_observer *observer, vast_error *error);
// For each tick on foot. A walker feels only what is loaded, and what is simulated must not depend on how fast that is.
bool streaming_wait_underfoot(streaming *s, const vast_pos *pos, vast_error *error);
// The calling thread's own, to ask of cells that are not loaded.
vast_loader *streaming_loader(streaming *s);

#endif
