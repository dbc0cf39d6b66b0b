// Sixteen views from the floors of the White Mountains' valleys, which are wooded out to 5 km, and their pictures.
#ifndef BENCH_VALLEYS_H
#define BENCH_VALLEYS_H

#include "render/hdr_target.h"
#include "render/mesh_renderer.h"
#include "support/settler.h"

enum { VALLEYS = 4, VALLEY_HEADINGS = 4, VALLEY_FAR_M = 5000 };

typedef struct valleys {
    uint8_t *samples; // The SRTM tile.
    settler settler;
    vast_origin origin; // At the eye.
    lens lens;
    mat4s view_projection; // With the far plane, and depth from −1 to 1.
    vast_plane planes[6];
    vast_camera camera;
    render_target target;
    hdr_target hdr;
    mesh_renderer renderer;
    size_t tree_mesh, ground_mesh;
} valleys;

// Needs an OpenGL context. Call `valleys_close` whatever this returns.
bool valleys_open(valleys *v, const char *hgt_file, vast_error *error);
void valleys_close(valleys *v);
// Loads one valley, and stands 2 m above its floor.
void valleys_enter(valleys *v, size_t valley);
void valleys_face(valleys *v, size_t heading);
// Draws every triangle of the terrain, and each plant of `visible` as four more. Returns the seconds that it took.
double valleys_draw(valleys *v, const vast_visible *visible, int width, int height);
// The last picture's distances along the view's axis, bottom row first. Give them back with `free`.
float *valleys_depths(const valleys *v);

#endif
