#include "render/hud.h"
#include "base/files.h"
#include "gpu/draw.h"

#include <stb_truetype.h>
#include <string.h>

enum { ATLAS = 1024, LONGEST_ALPHABET = 224 };

// ASCII, accented Latin, Greek and Cyrillic, for the names of stars and species.
static const struct {
    unsigned first, count;
} alphabets[] = {{' ', 95}, {0xa0, LONGEST_ALPHABET}, {0x386, 73}, {0x400, 96}};

// Pixels from the top left. One with no area in the atlas is a plain fill.
typedef struct quad {
    float box[4], uv[4], colour[4];
} quad;

struct hud {
    bytes font;
    float size_px;
    stbtt_packedchar glyphs[COUNT_OF(alphabets)][LONGEST_ALPHABET];
    gpu_program *program;
    gpu_texture *atlas;
    gpu_buffer *buffer;
    ARRAY(quad) quads;
};

bool hud_create(hud **out, vast_error *error) {
    hud *h = *out = allocate(1, sizeof *h);
    TRY(file_read(VAST_FONT, &h->font, error));
    h->atlas = gpu_texture_create(&(gpu_texture_desc){GPU_R8, ATLAS, ATLAS, .levels = 1}, NULL);
    h->buffer = gpu_buffer_create(GPU_VERTICES, NULL, 0);
    h->program = gpu_program_create("render/shaders/hud.glsl", "");
    return true;
}

void hud_destroy(hud *h) {
    if (!h)
        return;
    gpu_program_destroy(h->program);
    gpu_texture_destroy(h->atlas);
    gpu_buffer_destroy(h->buffer);
    free(h->font.items);
    free(h->quads.items);
    free(h);
}

static void set_size(hud *h, float size_px) {
    if (size_px == h->size_px)
        return;
    h->size_px = size_px;
    unsigned char *pixels = allocate(ATLAS, ATLAS);
    stbtt_pack_context packer;
    memory_granted(stbtt_PackBegin(&packer, pixels, ATLAS, ATLAS, 0, 1, NULL) ? &packer : NULL);
    for (size_t i = 0; i < COUNT_OF(alphabets); i++)
        stbtt_PackFontRange(&packer, (const unsigned char *)h->font.items, 0, size_px, (int)alphabets[i].first,
                            (int)alphabets[i].count, h->glyphs[i]);
    stbtt_PackEnd(&packer);
    gpu_texture_upload(h->atlas, pixels);
    free(pixels);
}

// The glyph of the UTF-8 character at `*text`, whose last byte that is left at. Those that the atlas lacks are a '?'.
static const stbtt_packedchar *take_glyph(const hud *h, const char **text) {
    unsigned code = (unsigned char)**text;
    if (code >= 0xc0)
        code &= code >= 0xe0 ? 0xf : 0x1f;
    for (size_t i = 0; i < 3 && ((*text)[1] & 0xc0) == 0x80; i++)
        code = code << 6 | (*++*text & 0x3f);
    for (size_t i = 0; i < COUNT_OF(alphabets); i++)
        if (code - alphabets[i].first < alphabets[i].count)
            return &h->glyphs[i][code - alphabets[i].first];
    return &h->glyphs[0]['?' - alphabets[0].first];
}

// Of the text up to the next two spaces, or the end of the line.
static float phrase_width(const hud *h, const char *text) {
    float width = 0;
    for (; *text && *text != '\n' && strncmp(text, "  ", 2) != 0; text++)
        width += *text == '`' ? 0 : take_glyph(h, &text)->xadvance;
    return width;
}

// The first quad is the panel behind the rest.
static void lay_out(hud *h, const char *text, float most_width_px) {
    float pad = roundf(h->size_px * 0.6f), line = roundf(h->size_px * 1.15f), x = pad,
          y = pad + roundf(h->size_px * 0.8f), right = 0;
    bool accent = false;
    h->quads.count = 0;
    PUSH(h->quads, (quad){.colour = {0.03f, 0.05f, 0.08f, 0.55f}});
    for (; *text; text++) {
        bool wraps = strncmp(text, "  `", 3) == 0 && x + h->size_px + phrase_width(h, text + 2) + pad > most_width_px;
        if (*text == '`') {
            accent = !accent;
        } else if (*text == '\n' || wraps) {
            text += wraps;
            x = pad;
            y += line;
        } else {
            stbtt_aligned_quad q;
            stbtt_GetPackedQuad(take_glyph(h, &text), ATLAS, ATLAS, 0, &x, &y, &q, 1);
            PUSH(h->quads, (quad){{q.x0, q.y0, q.x1, q.y1},
                                  {q.s0, q.t0, q.s1, q.t1},
                                  {1, accent ? 0.82f : 1, accent ? 0.45f : 1, 1}});
            right = fmaxf(right, x);
        }
    }
    h->quads.items[0].box[2] = roundf(right + pad);
    h->quads.items[0].box[3] = y - roundf(h->size_px * 0.95f) + pad;
}

static void fit_to(hud *h, const render_target *target) {
    set_size(h, glm_clamp(roundf(fminf((float)target->height / 50, (float)target->width / 80)), 11, 40));
}

static void draw_quads(const hud *h, const render_target *target, float left_px, float top_px) {
    static const gpu_layout layout = {sizeof(quad),
                                      1,
                                      {{0, 4, offsetof(quad, box), GPU_FLOAT},
                                       {1, 4, offsetof(quad, uv), GPU_FLOAT},
                                       {2, 4, offsetof(quad, colour), GPU_FLOAT}}};
    GPU_SET_FLOATS(h->program, "offset_and_size", roundf(left_px), roundf(top_px), (float)target->width,
                   (float)target->height);
    gpu_buffer_replace(h->buffer, h->quads.items, h->quads.count * sizeof(quad));
    render_target_use(target);
    gpu_bind_texture(0, h->atlas);
    gpu_draw_triangles(
        &(gpu_draw){h->program, {.blend = GPU_OVER}, .instances = {&layout, h->buffer, 0}, .strip = true}, 4,
        h->quads.count, &(draw_stats){0});
}

void hud_panel(hud *h, const render_target *target, hud_corner corner, const char *text) {
    fit_to(h, target);
    const float margin = roundf(h->size_px * 0.7f);
    lay_out(h, text, (float)target->width - 2 * margin);
    const float *panel = h->quads.items[0].box;
    draw_quads(h, target, corner % 2 ? (float)target->width - margin - panel[2] : margin,
               corner / 2 ? (float)target->height - margin - panel[3] : margin);
}

static vec2s pixel_at(const render_target *target, float x, float y) {
    return (vec2s){{roundf((1 + x) / 2 * (float)target->width), roundf((1 - y) / 2 * (float)target->height)}};
}

void hud_label(hud *h, const render_target *target, float x, float y, float opacity, const char *text) {
    fit_to(h, target);
    lay_out(h, text, INFINITY);
    // With no panel, it needs a shadow to be read against what is bright.
    size_t count = h->quads.count;
    for (size_t i = 1; i < count; i++) {
        quad letter = h->quads.items[i], *shadow = &h->quads.items[i];
        for (int side = 0; side < 4; side++)
            shadow->box[side] += ceilf(h->size_px / 20);
        memcpy(shadow->colour, (float[]){0, 0, 0, opacity}, sizeof shadow->colour);
        letter.colour[3] = opacity;
        PUSH(h->quads, letter);
    }
    h->quads.items[0].colour[3] = 0;
    vec2s start = pixel_at(target, x, y);
    draw_quads(h, target, start.x - h->size_px * 0.6f, start.y - h->size_px * 1.1f);
}

void hud_box(hud *h, const render_target *target, vec4s corners, vec4s colour) {
    vec2s a = pixel_at(target, corners.x, corners.y), b = pixel_at(target, corners.z, corners.w);
    h->quads.count = 0;
    PUSH(h->quads, (quad){.box = {0, 0, fmaxf(fabsf(b.x - a.x), 1), fmaxf(fabsf(b.y - a.y), 1)},
                          .colour = {colour.x, colour.y, colour.z, colour.w}});
    draw_quads(h, target, fminf(a.x, b.x), fminf(a.y, b.y));
}
