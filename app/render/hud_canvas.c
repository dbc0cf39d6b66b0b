#include "render/hud_canvas.h"
#include "base/files.h"
#include "gpu/draw.h"

#include <stb_truetype.h>

enum { ATLAS = 1024, LONGEST_ALPHABET = 224 };

// ASCII, accented Latin, Greek and Cyrillic, for the names of stars and species.
static const struct {
    unsigned first, count;
} alphabets[] = {{' ', 95}, {0xa0, LONGEST_ALPHABET}, {0x386, 73}, {0x400, 96}};

// A letter has its place in the atlas for `shape`. Anything else has the radius of its corners, its stroke, and −1.
typedef struct quad {
    float box[4], shape[4], colour[4];
} quad;

struct hud_canvas {
    bytes font;
    double size_px;
    stbtt_packedchar glyphs[COUNT_OF(alphabets)][LONGEST_ALPHABET];
    gpu_program *program;
    gpu_texture *atlas;
    gpu_buffer *buffer;
    ARRAY(quad) quads;
};

bool hud_canvas_create(hud_canvas **out, vast_error *error) {
    hud_canvas *c = *out = allocate(1, sizeof *c);
    c->atlas = gpu_texture_create(&(gpu_texture_desc){.format = GPU_R8, .width = ATLAS, .height = ATLAS}, NULL);
    c->buffer = gpu_buffer_create(GPU_VERTICES, NULL, sizeof(quad));
    c->program = gpu_program_create("render/shaders/hud.glsl", "");
    return file_read(VAST_FONT, &c->font, error);
}

void hud_canvas_destroy(hud_canvas *c) {
    if (!c)
        return;
    gpu_program_destroy(c->program);
    gpu_texture_destroy(c->atlas);
    gpu_buffer_destroy(c->buffer);
    free(c->font.items);
    free(c->quads.items);
    free(c);
}

void hud_canvas_begin(hud_canvas *c, double size_px) {
    c->quads.count = 0;
    if (size_px == c->size_px)
        return;
    c->size_px = size_px;
    unsigned char *pixels = allocate(ATLAS, ATLAS);
    stbtt_pack_context packer;
    memory_granted(stbtt_PackBegin(&packer, pixels, ATLAS, ATLAS, 0, 1, NULL) ? &packer : NULL);
    for (size_t i = 0; i < COUNT_OF(alphabets); i++)
        stbtt_PackFontRange(&packer, (const unsigned char *)c->font.items, 0, (float)size_px, (int)alphabets[i].first,
                            (int)alphabets[i].count, c->glyphs[i]);
    stbtt_PackEnd(&packer);
    gpu_texture_upload(c->atlas, pixels);
    free(pixels);
}

double hud_canvas_advance(const hud_canvas *c) {
    return c->glyphs[0][0].xadvance;
}

static void add(hud_canvas *c, screen_box box, vec4s shape, vec4s colour) {
    PUSH(c->quads, (quad){{(float)box.left, (float)box.top, (float)box.right, (float)box.bottom},
                          {shape.x, shape.y, shape.z, shape.w},
                          {colour.x, colour.y, colour.z, colour.w}});
}

void hud_canvas_shape(hud_canvas *c, screen_box box, double radius, double stroke, vec4s colour) {
    box = box_at(round(box.left), round(box.top), fmax(round(box_width(box)), 1), fmax(round(box_height(box)), 1));
    radius = fmin(radius, fmin(box_width(box), box_height(box)) / 2);
    add(c, box, (vec4s){{(float)radius, (float)stroke, -1, 0}}, colour);
}

// The glyph of the UTF-8 character at `*text`, whose last byte that is left at. Those that the atlas lacks are a '?'.
static const stbtt_packedchar *take_glyph(const hud_canvas *c, const char **text) {
    unsigned code = (unsigned char)**text;
    if (code >= 0xc0)
        code &= code >= 0xe0 ? 0xf : 0x1f;
    while (((*text)[1] & 0xc0) == 0x80)
        code = code << 6 | (*++*text & 0x3f);
    for (size_t i = 0; i < COUNT_OF(alphabets); i++)
        if (code - alphabets[i].first < alphabets[i].count)
            return &c->glyphs[i][code - alphabets[i].first];
    return &c->glyphs[0]['?' - alphabets[0].first];
}

void hud_canvas_text(hud_canvas *c, screen_point at, double scale, const char *text, size_t size, vec4s colours[2]) {
    for (const char *end = text + size; text < end; text++) {
        if (*text == '`') {
            vec4s first = colours[0];
            colours[0] = colours[1];
            colours[1] = first;
            continue;
        }
        const stbtt_packedchar *g = take_glyph(c, &text);
        if (g->x1 > g->x0)
            add(c,
                box_at(round(at.x + g->xoff * scale), round(at.y) + g->yoff * scale, (g->x1 - g->x0) * scale,
                       (g->y1 - g->y0) * scale),
                glms_vec4_divs((vec4s){{g->x0, g->y0, g->x1, g->y1}}, ATLAS), colours[0]);
        at.x += hud_canvas_advance(c) * scale;
    }
}

void hud_canvas_draw(hud_canvas *c, const render_target *target) {
    static const gpu_layout layout = {sizeof(quad),
                                      1,
                                      {{0, 4, offsetof(quad, box), GPU_FLOAT},
                                       {1, 4, offsetof(quad, shape), GPU_FLOAT},
                                       {2, 4, offsetof(quad, colour), GPU_FLOAT}}};
    if (!c->quads.count)
        return;
    gpu_buffer_replace(c->buffer, c->quads.items, c->quads.count * sizeof(quad));
    GPU_SET_FLOATS(c->program, "size_px", (float)target->width, (float)target->height);
    render_target_use(target);
    gpu_bind_texture(0, c->atlas);
    gpu_draw draw = {.program = c->program,
                     .state = {.depth_test = GPU_ANY_DEPTH, .keeps_depth = true, .blend = GPU_OVER},
                     .instances = {.layout = &layout, .buffer = c->buffer},
                     .strip = true};
    gpu_draw_triangles(&draw, 4, c->quads.count, &(draw_stats){0});
}
