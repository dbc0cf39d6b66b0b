// The HUD and the touch controls of every scene, on screens of every shape.
#include "app/support/phone.h"
#include "platform/display.h"
#include "render/text_wrap.h"
#include "scenes/list.h"

static void assert_wraps(const char *text, size_t columns, const char *expected) {
    text_line lines[8];
    char joined[256] = "";
    for (size_t i = 0, count = text_wrap(text, columns, lines, COUNT(lines)); i < count; i++) {
        assert_true(lines[i].columns <= columns);
        snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "%*s%.*s|", (int)lines[i].indent, "",
                 (int)lines[i].size, lines[i].text);
    }
    assert_string_equal(joined, expected);
}

TEST(long_lines_break_where_they_read_best) {
    assert_wraps("`W` go ahead  `S` go back\nnext\n", 20, "`W` go ahead|`S` go back|next|");
    assert_wraps("`cells`   412 in 38 MB, 17 to come\n", 28, "`cells`   412 in 38 MB,|        17 to come|");
    assert_wraps("`x`       245,979,000,000,000,000.000 m", 26, "`x`       245,979,000,000,|        000,000.000 m|");
    assert_wraps("Éééééééééééé", 10, "Éééééééééé|éé|");
}

static screen_shape random_phone(int index) {
    static const double sizes[][2] = {{320, 568}, {360, 640}, {375, 667}, {390, 844}, {430, 932}, {768, 1024}};
    const double *size = sizes[(size_t)index / 2 % COUNT(sizes)];
    double k = (double[]){1, 2, 2.625, 3}[random_bits() % 4], notch = size[1] > 800 ? 59 : 0;
    bool sideways = index % 2, in_page = index < 12 || random_bits() % 2;
    // A browser's bars take some of the height.
    double height = size[!sideways] - (index < 12 ? 0 : random_between(0, size[!sideways] > 600 ? 100 : 40));
    return (screen_shape){(int)(size[sideways] * k),
                          (int)(height * k),
                          k,
                          sideways ? notch : 0,
                          sideways ? 0 : notch,
                          sideways ? notch : 0,
                          notch ? 30 : 0,
                          in_page ? 100 : 0,
                          in_page ? 52 : 0};
}

static void assert_apart(const phone *p, const char *state) {
    const screen_shape *s = &p->input.now.screen;
    size_t count;
    const hud_claim *claims = hud_claims(p->player.viewer.hud, &count);
    for (size_t i = 0; i < count; i++) {
        bool fits = box_depth_in(claims[i].box, screen_safe_box(s)) > -1e-6;
        // Labels cross-fade as they pass, while one is all but gone.
        for (size_t j = 0; j < i; j++)
            fits &= box_gap(claims[i].box, claims[j].box) >= 0 || claims[j].opacity < 0.2;
        if (!fits)
            fail_msg("%s, %s, on %gx%g: box %zu of %zu", p->player.viewer.kind->name, state, screen_width(s),
                     screen_height(s), i, count);
    }
    const touch_layout *l = &p->player.touch.layout;
    for (const touch_widget *w = l->widgets; w < l->widgets + l->count; w++) {
        assert_true(box_width(w->box) > 43.99 && box_height(w->box) > 43.99);
        assert_true(w->kind == WIDGET_NOTE ||
                    hud_text_width(p->player.viewer.hud, w->button.label) < box_width(w->box) - 2);
        assert_true(w->kind == WIDGET_STICK ? box_holds(l->stick_zone, box_centre(w->box))
                                            : touch_layout_hit(l, box_centre(w->box)) == w);
        for (const touch_widget *other = l->widgets; other < w; other++)
            assert_true(box_gap(w->box, other->box) > 1);
        assert_true(w->kind != WIDGET_SHEET || box_depth_in(w->box, l->sheet) > 0);
    }
}

// Over the last picture, whatever its size, which changes nothing of the layout.
static size_t lay_out(phone *p, bool with_text) {
    vast_error error;
    size_t count;
    viewer_overlay overlay = {p->input.now.screen, &p->player.touch, .without_text = !with_text, .with_quality = true};
    assert_true(viewer_draw_hud(&p->player.viewer, &overlay, &error));
    hud_claims(p->player.viewer.hud, &count);
    return count;
}

static void sweep_screens(phone *p) {
    // The status panel, and the runner's inset or the galaxy's scale.
    const char *name = p->player.viewer.kind->name;
    size_t panels = 1 + (strcmp(name, "runner") == 0 || strcmp(name, "galaxy") == 0);
    for (int i = 0; i < 24; i++) {
        screen_shape screen = random_phone(i);
        input_set_screen(&p->input, &screen);
        phone_wait(p, 0);
        size_t controls_alone = lay_out(p, false);
        if (lay_out(p, true) < controls_alone + panels)
            fail_msg("%s leaves something out on %gx%g", name, screen_width(&screen), screen_height(&screen));
        assert_apart(p, "playing");
        phone_tap(p, "more");
        lay_out(p, true);
        assert_apart(p, "with the sheet open");
        phone_tap(p, "all figures");
        lay_out(p, true);
        assert_apart(p, "with all figures");
        phone_tap(p, "all figures");
        input_key(&p->input, 'x', true);
        input_key(&p->input, 'x', false);
        phone_wait(p, 0);
        assert_true(lay_out(p, true) >= 2);
        assert_apart(p, "with a keyboard");
        input_expect_touch(&p->input);
    }
}

// What is drawn must be where the layout says: outside its boxes the picture is the scene's own.
static void assert_paints_only_its_boxes(phone *p) {
    viewer *v = &p->player.viewer;
    const screen_shape *s = &p->input.now.screen;
    vast_error error;
    size_t count, painted = 0;
    assert_true(viewer_draw(v, s->width_px, s->height_px, false, &error));
    uint8_t *bare = render_target_read(&v->target);
    lay_out(p, true);
    uint8_t *covered = render_target_read(&v->target);
    const hud_claim *claims = hud_claims(v->hud, &count);
    for (int i = 0; i < s->width_px * s->height_px; i++) {
        if (memcmp(bare + 3 * i, covered + 3 * i, 3) == 0)
            continue;
        int x = i % s->width_px, y = i / s->width_px;
        bool claimed = false;
        for (size_t j = 0; j < count; j++)
            claimed |= box_holds(box_grown(claims[j].box, 1.5), (screen_point){x + 0.5, y + 0.5});
        if (!claimed)
            fail_msg("%s paints at %d, %d", v->kind->name, x, y);
        painted++;
    }
    assert_true(painted > 2000);
    free(bare);
    free(covered);
}

TEST(every_scene_fits_every_screen) {
    headless *context;
    vast_error error;
    assert_true(headless_open(&context, &error) && gpu_start(&error));
    const screen_shape smallest = {320, 568, 1, .unsafe_top = 20, .unsafe_bottom = 12};
    for (const scene_kind *const *kind = scene_kinds; *kind; kind++) {
        scene_options options = {.target = (*kind)->name, .at = parse_pos("26000ly,0,0"), .picture = true};
        if (strcmp(options.target, "galaxy") == 0) {
            options.given[0] = (given_setting){"--focus", "Sun"};
            options.given[1] = (given_setting){"--distance", "30ly"};
        }
        phone *p = phone_open(options, &smallest);
        p->player.viewer.resolution = 0.25f;
        assert_paints_only_its_boxes(p);
        sweep_screens(p);
        phone_close(p);
    }
    gpu_stop();
    headless_close(context);
}

TEST(slow_frames_change_the_picture_and_not_the_ride) {
    headless *context;
    vast_error error;
    assert_true(headless_open(&context, &error) && gpu_start(&error));
    const screen_shape screen = {160, 90, 1};
    phone *p = phone_open((scene_options){.target = "tunnel", .picture = true}, &screen),
          *twin = phone_open((scene_options){.target = "tunnel"}, &screen);
    viewer *v = &p->player.viewer;
    p->player.options.governed = true;
    viewer_destroy_picture(v);
    assert_true(viewer_create_picture(v, QUALITY_MEDIUM, &error));
    governor_start(&p->player.governor, QUALITY_MEDIUM, QUALITY_MEDIUM);
    for (int i = 0; i < 40; i++) {
        phone_wait(p, 0);
        phone_wait(twin, 0);
        player_note_frame(&p->player, (v->quality == QUALITY_LOW ? 0.15 : 0.3) * v->resolution * v->resolution);
        while (p->player.stage != PLAYER_PLAYING)
            assert_true(player_load(&p->player, &screen, &error));
    }
    phone_draw(p);
    assert_true(v->quality == QUALITY_LOW && v->hdr.width == 80 && v->target.width == 160);
    assert_int_equal(phone_hash(p), phone_hash(twin));
    phone_close(p);
    phone_close(twin);
    gpu_stop();
    headless_close(context);
}

RUN_TESTS(CASE(long_lines_break_where_they_read_best), CASE(every_scene_fits_every_screen),
          CASE(slow_frames_change_the_picture_and_not_the_ride))
