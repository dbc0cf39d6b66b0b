// The writer of each format, and what they share.
#ifndef APP_WORLD_WRAP_WRAP_WRITE_H
#define APP_WORLD_WRAP_WRAP_WRITE_H

#include "world/wrap/wrap_mesh.h"

bool wrap_write_glb(wrapping *w, const char *file, vast_error *error);
// Its MTL and its pictures are written beside it.
bool wrap_write_obj(wrapping *w, const char *file, vast_error *error);

// For `mesh_destroy`.
asset_mesh wrap_piece_welded(const wrap_piece *piece);
// A name as JSON and a line of an OBJ can hold it. `copy` is as in a wrap_node.
path wrap_name(const char *name, size_t copy);

// How to make a picture for the ring from the source's, where its format cannot say what the source's material does.
typedef struct wrap_recipe {
    size_t image, mask; // From 1. One may be zero. The mask becomes the alpha.
    bool tinted;
    vec4s tint; // Linear.
    bool cut;
    float cutoff;            // It is moved to a half.
    bool mirror_u, mirror_v; // The picture is followed by its mirror image, so that repeating it mirrors it.
} wrap_recipe;

typedef struct wrap_image {
    const char *name;   // In the source.
    byte_span content;  // Empty if the source's file cannot be had.
    const char *format; // As `picture_format` gives it.
    bool has_holes, holds_normals;
} wrap_image;

typedef struct wrap_images {
    asset *source;
    ARRAY(wrap_image) all;
    json_t *made; // From a recipe, in words, to its index.
    ARRAY(char *) encoded;
} wrap_images;

// Gives an index in `all`. It is the source's own file where that is a PNG or a JPEG that needs no change, or cannot be
// decoded, and otherwise a new PNG. It says when a file cannot be had.
size_t wrap_images_add(wrap_images *images, const wrap_recipe *recipe);
// The source's file as it is, whatever its format. `image` counts from 1.
wrap_image wrap_image_unchanged(asset *source, size_t image);
void wrap_images_destroy(wrap_images *images);

#endif
