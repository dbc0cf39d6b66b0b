// Simple models, made in code.
#ifndef TEST_FIGURES_H
#define TEST_FIGURES_H

#include "model/model.h"

// Adds a smooth white ellipsoid of 512 triangles to the last part. Its u runs round it, and its v down it.
void figure_add_ball(model *m, vec3s centre, vec3s radii);
// Adds a white rectangle to the last part, whose u runs `across` it and whose v runs `down` it, from 0 to 1.
void figure_add_card(model *m, vec3s corner, vec3s across, vec3s down);
// Gives the texture's number.
uint32_t figure_add_texture(model *m, uint32_t width, uint32_t height, const uint8_t *pixels);
// Of every vertex from `first` on.
void figure_paint(model *m, size_t first, const uint8_t colour[4]);

#endif
