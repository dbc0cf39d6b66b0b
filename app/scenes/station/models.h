// The station's meshes. Bays and stairs are modelled flat, and shaders/ring.glsl bends them.
#ifndef APP_SCENES_STATION_MODELS_H
#define APP_SCENES_STATION_MODELS_H

#include "render/shapes.h"
#include "scenes/station/plan.h"

// As in shaders/ring.glsl. GROUND takes its colour from its place, and HULL is lit by the sun alone.
enum { PATTERN_PLAIN, PATTERN_GROUND, PATTERN_PANELS, PATTERN_SCREEN, PATTERN_FACADE, PATTERN_LEAVES, PATTERN_HULL };
typedef enum bay_detail { BAY_NEAR, BAY_MIDDLE, BAY_FAR, BAY_DETAILS } bay_detail;

#define PAINT(r, g, b, ...) ((paint){{{(r), (g), (b)}}, __VA_ARGS__})
#define MATT(r, g, b) PAINT(r, g, b, .gloss = 0)
#define PAINT_WHITE PAINT(0.78f, 0.78f, 0.75f, .gloss = 0.3f)
#define PAINT_DARK PAINT(0.045f, 0.052f, 0.065f, .gloss = 0.5f)
#define PAINT_STEEL PAINT(0.35f, 0.38f, 0.42f, .gloss = 0.7f)
#define PAINT_ORANGE PAINT(0.8f, 0.2f, 0.025f, .gloss = 0.3f)
#define PAINT_WOOD PAINT(0.42f, 0.22f, 0.09f, .gloss = 0.25f)
#define PAINT_LAMP PAINT(1, 0.88f, 0.7f, .glow = 5)
#define PAINT_SIGNAL PAINT(0.1f, 0.7f, 1, .glow = 3)
#define PAINT_HULL PAINT(0.62f, 0.63f, 0.65f, .pattern = PATTERN_HULL)
#define PAINT_GROUND PAINT(1, 1, 1, .pattern = PATTERN_GROUND)

// Of a corridor's windows, which the shader lets the sun through: their sill, and their margins to the bay's ends and
// to the ceiling.
#define SILL_M 0.72f
#define JAMB_M 0.22f
#define LINTEL_M 0.5f

static inline bool has_glass_floor(const station_plan *plan, int design) {
    return !plan->valley && design % 4 == 3;
}

// ---- parts.c

// Sweeps an outline of (z, y) along X, in pieces no longer than `piece_m`. It faces to the left of its way.
void part_sweep(shape *s, paint p, float from_x, float to_x, float piece_m, const vec2s *outline, size_t count);
void part_box(shape *s, paint p, vec3s low, vec3s high);
// A box that is cut into pieces along X, so that it bends.
void part_beam(shape *s, paint p, vec3s low, vec3s high, float piece_m);
void part_rod(shape *s, paint p, vec3s from, vec3s to, float radius);
// A patch of ground that darkens towards its middle.
void part_shadow(shape *s, vec3s middle, float half_x, float half_z, float darkest);
// The longest piece that still looks curved.
float part_piece_m(const station_plan *plan);

// ---- fixtures.c, corridor.c, valley.c and spoke.c

void model_fixture(shape *s, const fixture *f, bay_detail detail);
shape model_crate(void); // These two are a metre across.
shape model_ball(void);
shape model_corridor_bay(const station_plan *plan, int design, bay_detail detail);
shape model_valley_bay(const station_plan *plan, int design, bay_detail detail);
shape model_stairs(const station_plan *plan); // About their own middle.
shape model_hub(const station_plan *plan);    // With the spokes, in the ring's frame.
shape model_ship(void);
shape model_lift(void); // About the middle of its floor.

#endif
