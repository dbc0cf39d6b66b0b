// Does a land's loads on background threads.
#ifndef APP_STREAMING_H
#define APP_STREAMING_H

#include "scenes/land/landscape.h"

typedef struct streaming streaming;

// `looks` may be NULL. Call `streaming_destroy` whatever this returns.
bool streaming_create(vast_land *land, const landscape *from, outdoors *looks, unsigned threads, streaming **out,
                      vast_error *error);
// Unloads every cell too.
void streaming_destroy(streaming *s);
// Takes in the cells that are ready and asks for more. It never waits for one.
bool streaming_update(streaming *s, const vast_observer *observer, double elapsed_s, vast_error *error);
// Updates until every wanted cell has loaded or failed: for a start, a teleport or a still picture.
bool streaming_wait(streaming *s, const vast_observer *observer, vast_error *error);
// The same for the cells within `radius_m` of where the observer is now. It does nothing if they are there.
bool streaming_wait_near(streaming *s, const vast_observer *observer, double radius_m, vast_error *error);
// For each tick on foot. A walker feels only what is loaded, and what is simulated must not depend on how fast that is.
bool streaming_wait_underfoot(streaming *s, const vast_pos *pos, vast_error *error);
// The calling thread's own, to ask of cells that are not loaded.
vast_loader *streaming_loader(streaming *s);

#endif
