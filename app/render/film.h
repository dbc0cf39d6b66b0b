// Light before it is a picture: a target with a high range and reversed depth, then bloom, a tone curve and smoothing.
#ifndef APP_FILM_H
#define APP_FILM_H

#include "gpu/canvas.h"
#include "render/lens.h"

enum { BLOOM_LEVELS = 5 };

typedef struct film {
    quality quality;
    int width, height; // Larger than the canvas at high quality.
    GLuint colour, depth, framebuffer;
    canvas bloom[BLOOM_LEVELS], toned;
    GLuint shrink_program, spread_program, tone_programs[2], smooth_program; // Tone without bloom, then with.
} film;

typedef struct film_look {
    float exposure;
    float bloom;    // The share of all light that spreads: 0.05 is gentle. Zero skips the work.
    float vignette; // From 0 to 1.
} film_look;

bool film_create(film *f, quality level, vast_error *error);
// Binds it and clears it to black, with the depth test on.
void film_begin(film *f, const canvas *target);
// A lens with this film's shape.
lens film_lens(const film *f, vec3s pos, versors rotation, float fov, float near_units);
// `light` is the film's `colour`, or a texture of the same size that effects have made from it.
void film_develop(film *f, GLuint light, const film_look *look, const canvas *target, draw_stats *stats);

#endif
