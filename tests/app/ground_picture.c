// Ground materials as the viewer draws them, in worlds made by the commands, with textures that are made here.
#include "app/support/pictures.h"
#include "app/support/scene.h"
#include "app/support/view.h"
#include "app/support/worlds.h"
#include "base/number.h"
#include "base/png.h"
#include "base/vector.h"

enum { SIDE = 128 };

// Blotches of two colours, so many to a side, that are alike in every direction.
static void write_texture(const char *file, uint64_t blotches, vast_dvec3 dark, vast_dvec3 pale) {
    static uint8_t pixels[SIDE][SIDE][3];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const double scale = (double)blotches / SIDE, blotch = noise_at(7, x * scale, y * scale, blotches).value;
            const vast_dvec3 colour = dvec_mix(dark, pale, smoothstep(-0.4, 0.4, blotch));
            memcpy(pixels[y][x], (uint8_t[]){(uint8_t)colour.x, (uint8_t)colour.y, (uint8_t)colour.z}, 3);
        }
    assert_true(png_save(file, &pixels[0][0][0], SIDE, SIDE, NULL));
}

// Level ground, all of grey blotches that repeat every 4 m.
static void make_plain(const char *options) {
    enter_scratch_folder();
    write_texture("grey.png", 16, (vast_dvec3){60, 60, 60}, (vast_dvec3){170, 170, 170});
    vast("new w %s", options);
    vast_quietly("material w grey --texture grey.png --repeat 4 --grass 0");
}

static double brightness(vast_dvec3 colour) {
    return colour.x + colour.y + colour.z;
}

static double redness(vast_dvec3 colour) {
    return (colour.x - colour.y) / brightness(colour);
}

// Of the 27 colours with three levels of each channel, all but the greys.
static vast_dvec3 colour_number(int number) {
    const int code = number + 1 + (number >= 12), green = code / 3 % 3, blue = code / 9;
    const double levels[] = {50, 115, 190};
    return (vast_dvec3){levels[code % 3], levels[green], levels[blue]};
}

TEST(each_of_24_materials_in_one_view_lies_where_it_was_painted) {
    enum { MATERIALS = 24, ACROSS = 6, APART_M = 9 };
    make_plain("");
    for (int i = 0; i < MATERIALS; i++) {
        char line[128];
        const vast_dvec3 colour = colour_number(i);
        write_texture("own.png", 8, dvec_scale(colour, 0.9), dvec_scale(colour, 1.1));
        if (i % 2)
            snprintf(line, sizeof line, "material w m%d --painted --grass 0 --texture own.png", i);
        else
            snprintf(line, sizeof line, "material w m%d --painted --grass 0 --colour %02x%02x%02x", i, (int)colour.x,
                     (int)colour.y, (int)colour.z);
        vast_quietly(line);
        snprintf(line, sizeof line, "shape w --coords land --disc %d,%d,3.5 --material m%d", 5 + i % ACROSS * APART_M,
                 5 + i / ACROSS * APART_M, i);
        vast_quietly(line);
    }
    const view *v = view_of("w --from 27,18,70 --towards 27,18,0");
    for (int i = 0; i < MATERIALS; i++) {
        const int x = 5 + i % ACROSS * APART_M, z = 5 + i / ACROSS * APART_M;
        vast_dvec3 seen = {0};
        for (int dz = -1; dz <= 1; dz++)
            for (int dx = -1; dx <= 1; dx++)
                seen = vast_dvec3_along(seen, view_colour(v, x + dx, 0, z + dz), 1.0 / 9);
        for (int other = 0; other < MATERIALS; other++)
            if (distance_between(seen, colour_number(other)) < distance_between(seen, colour_number(i)))
                fail_msg("material %d is %.0f, %.0f, %.0f, which is more like %d", i, seen.x, seen.y, seen.z, other);
    }
}

TEST(a_road_has_a_sharp_edge_near_by_and_is_unbroken_far_off) {
    make_plain("");
    vast_quietly("material w red --painted --grass 0 --colour c02020");
    vast_quietly("shape w --coords land --path -3000,-1110,3000,1110 --width 6 --material red");
    const double slant = 0.37, half_m = 3 * hypot(1, slant);
    const view *near = view_of("w --from 100,40,8 --towards 100,40,0 --hour 12");
    for (int step = -20; step <= 20; step++) {
        const double x = 100 + step / 4.0, edge = x * slant + half_m;
        assert_true(redness(view_colour(near, x, 0, edge - 0.4)) > 0.4);
        assert_true(redness(view_colour(near, x, 0, edge + 0.4)) < 0.1);
    }
    // A pixel is now wider than the road, and a texel of the map many times so.
    const view *far = view_of("w --from 0,0,1500 --towards 0,0,0 --hour 12");
    for (int x = -1100; x <= 1100; x += 10) {
        double on = 0, beside = 0;
        for (int z = -32; z <= 32; z += 8) {
            on += redness(view_colour(far, x, 0, x * slant + z));
            beside += redness(view_colour(far, x, 0, x * slant + z + 120));
        }
        if (on - beside < 0.1)
            fail_msg("the road breaks at x = %d", x);
    }
}

// Of the picture's brightness with itself, moved by so many pixels.
static double correlation(const view *v, int across, int down) {
    double n = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (int y = 0; y + down < VIEW_HEIGHT; y++)
        for (int x = 0; x + across < VIEW_WIDTH; x++) {
            const double here = v->pixels[y][x][1], there = v->pixels[y + down][x + across][1];
            n++, a += here, b += there, aa += here * here, bb += there * there, ab += here * there;
        }
    return (n * ab - a * b) / sqrt((n * aa - a * a) * (n * bb - b * b));
}

TEST(a_texture_is_not_seen_to_repeat) {
    make_plain("");
    // From here a repeat is 64 pixels.
    const view *v = view_of("w --from 0,0,12.063 --towards 0,0,0 --hour 12");
    assert_true(correlation(v, 1, 0) > 0.5 && correlation(v, 4, 0) < 0.35);
    assert_true(correlation(v, 64, 0) < 0.35 && correlation(v, 0, 64) < 0.35 && correlation(v, 128, 0) < 0.35);
}

TEST(a_texture_is_not_stretched_down_a_cliff_that_faces_any_way) {
    make_plain("");
    vast_quietly("shape w --coords land --disc 0,0,60 --raise 90 --falloff 16");
    for (int degrees = 0; degrees <= 90; degrees += 45) {
        const double x = -sin(degrees * M_PI / 180), z = cos(degrees * M_PI / 180);
        const view *v = view_of("w --from %g,%g,45 --towards %g,%g,45", 78 * x, 78 * z, 77 * x, 77 * z);
        // A blotch of 25 cm is 5 pixels. Laid from above, it would be 8 times as tall.
        const double across = 1 - correlation(v, 2, 0), down = 1 - correlation(v, 0, 2);
        if (!(down > 0.1 && across > 0.1 && down / across > 0.5 && down / across < 2))
            fail_msg("facing %d°, it changes by %.2f across and %.2f down", degrees, across, down);
    }
}

// Every pattern of the ground and the clouds repeats within 2^17 m.
TEST(the_ground_underfoot_is_the_same_half_a_million_kilometres_from_the_lands_zero) {
    make_plain("");
    const double far_m = 0x1p29;
    view_of("w --from 0.3,0.7,1 --towards 1,0,0");
    rename("view.png", "near.png");
    view_of("w --from %.3f,%.3f,1 --towards %.3f,%.3f,0", far_m + 0.3, 0.7 - far_m, far_m + 1, -far_m);
    assert_true(share_that_differs("near.png", "view.png") < 0.005);
    view_of("w --from 0.33,0.7,1 --towards 1.03,0,0");
    assert_true(share_that_differs("near.png", "view.png") > 0.2);
}

// A cliff, a road through a wood, and two lakes, one of them on the cliff's top.
static void make_valley(const char *options) {
    enter_scratch_folder();
    write_texture("turf.png", 32, (vast_dvec3){50, 80, 30}, (vast_dvec3){110, 135, 60});
    write_texture("rock.png", 4, (vast_dvec3){95, 70, 60}, (vast_dvec3){185, 150, 120});
    vast("new w %s", options);
    const char *const lines[] = {
        "material w turf --texture turf.png --repeat 3",
        "material w rock --texture rock.png --repeat 6 --slope 35,90 --grass 0",
        "material w gravel --painted --colour b0a490 --grass 0",
        "scatter w --species spruce --per-hectare 60",
        "shape w --coords land --disc 40,-290,45 --raise 22 --falloff 18 --clear",
        "shape w --coords land --disc 40,-285,18 --raise -5 --falloff 14",
        "shape w --coords land --disc 40,-285,34 --water 21",
        "shape w --coords land --disc -35,-235,20 --raise -8 --falloff 20",
        "shape w --coords land --disc -35,-235,42 --water -1 --clear",
        "shape w --coords land --path 25,-150,12,-205,-10,-400 --width 6 --material gravel --clear"};
    for (size_t i = 0; i < COUNT(lines); i++)
        vast_quietly(lines[i]);
}

static void assert_valley_looks_like(const char *name, const char *quality) {
    assert_same_picture_anywhere("w --coords land --from 14,-215,1.7 --towards 20,-230,0");
    char *folder = realpath("w", NULL), target[4200];
    snprintf(target, sizeof target, "'%s' --coords land --from 10,-150,70 --towards 5,-255,0 --quality %s", folder,
             quality);
    free(folder);
    assert_looks_like(name, target);
}

TEST(a_shaped_land_looks_right_and_the_same_anywhere) {
    make_valley("");
    assert_valley_looks_like("valley-medium", "medium");
}

// The view is across the place where x starts again.
TEST(a_shaped_ring_looks_right_and_the_same_anywhere) {
    make_valley("--ring 600 --length 900");
    assert_valley_looks_like("ring-valley-low", "low");
}

RUN_TESTS(CASE(each_of_24_materials_in_one_view_lies_where_it_was_painted),
          CASE(a_road_has_a_sharp_edge_near_by_and_is_unbroken_far_off), CASE(a_texture_is_not_seen_to_repeat),
          CASE(a_texture_is_not_stretched_down_a_cliff_that_faces_any_way),
          CASE(the_ground_underfoot_is_the_same_half_a_million_kilometres_from_the_lands_zero),
          CASE(a_shaped_land_looks_right_and_the_same_anywhere), CASE(a_shaped_ring_looks_right_and_the_same_anywhere))
