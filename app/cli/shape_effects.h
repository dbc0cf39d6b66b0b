// The options that say what a shape does.
#ifndef APP_CLI_SHAPE_EFFECTS_H
#define APP_CLI_SHAPE_EFFECTS_H

#include "cli/arguments.h"
#include "world/import/shape_staging.h"

option_reader read_multiple; // double, from 0 to VAST_MAX_PLANT_SHARE
option_reader read_strength; // double, above 0 and up to 1

// clang-format off
#define SHAPE_EFFECT_OPTIONS(effects)                                                                                  \
    {"--clear", NULL, NULL, &(effects).clear, "no plants are scattered there", false},                                 \
    {"--density", "SHARE", read_multiple, &(effects).density, "thins scattered plants, or thickens them up to 8 times", false}, \
    {"--species", "NAME", read_text, &(effects).species, "the only one that --clear or --density is for", false},      \
    {"--grass", "SHARE", read_multiple, &(effects).grass_share, "thins the grass, or thickens it", false},             \
    {"--level", "H", read_signed_length, &(effects).level_m, "the ground is at this height", false},                   \
    {"--raise", "D", read_signed_length, &(effects).raise_m, "the ground rises by this much, or sinks", false},        \
    {"--smooth", "D", read_size, &(effects).smooth_m, "bumps narrower than this go", false},                           \
    {"--grade", NULL, NULL, &(effects).grade, "a road: level across, and smooth along", false},                        \
    {"--material", "NAME", read_text, &(effects).material, "paints the ground", false},                                \
    {"--water", "H", read_signed_length, &(effects).water_m, "water stands at this height where the ground is lower", false}, \
    {"--falloff", "D", read_length, &(effects).falloff_m, "how far outside it the effects fade (default: a hard edge)", false}, \
    {"--strength", "SHARE", read_strength, &(effects).strength, "how far the effects go (default: 1)", false}
// clang-format on

#endif
