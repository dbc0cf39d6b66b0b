// Destroys a land's picture, and makes it again at any quality.
#ifndef APP_VIEWER_LAND_LAND_PICTURE_H
#define APP_VIEWER_LAND_LAND_PICTURE_H

#include "viewer/land/streaming.h"

// Each cell holds a part of the picture, so the streaming goes too. Both are left NULL.
void land_picture_destroy(land_renderer **renderer, streaming **stream);
// A quality decides how far a land reaches, so `land` is replaced by one that has the same edits. On failure it is
// kept. Does nothing where there is a renderer already.
bool land_picture_create(landscape *l, const scene_options *options, const vast_pos *zero, vast_land **land,
                         land_renderer **renderer, streaming **stream, vast_error *error);

#endif
