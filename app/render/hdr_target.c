#include "render/hdr_target.h"

// Past 4K, supersampling costs more memory than it is worth.
#define LARGEST_SUPERSAMPLED_PX 4096.0f
// With fewer samples than this across a pixel, edges are smoothed afterwards.
#define SMOOTH_ENOUGH 1.25f

void hdr_target_create(hdr_target *hdr, quality level) {
    *hdr = (hdr_target){.quality = level,
                        .resolution = 1,
                        .px_per_point = 1,
                        .shrink_program = gpu_program_create("render/shaders/bloom.glsl", "#define SHRINK"),
                        .spread_program = gpu_program_create("render/shaders/bloom.glsl", ""),
                        .smooth_program = gpu_program_create("render/shaders/fxaa.glsl", ""),
                        .tone_programs = {gpu_program_create("render/shaders/tone_map.glsl", ""),
                                          gpu_program_create("render/shaders/tone_map.glsl", "#define BLOOM")}};
}

static void destroy_buffers(hdr_target *hdr) {
    gpu_framebuffer_destroy(hdr->framebuffer);
    gpu_texture_destroy(hdr->colour);
    gpu_texture_destroy(hdr->depth);
    for (int i = 0; i < BLOOM_LEVELS; i++)
        render_target_destroy(&hdr->bloom[i]);
    render_target_destroy(&hdr->toned);
}

void hdr_target_destroy(hdr_target *hdr) {
    destroy_buffers(hdr);
    gpu_program_destroy(hdr->shrink_program);
    gpu_program_destroy(hdr->spread_program);
    gpu_program_destroy(hdr->smooth_program);
    gpu_program_destroy(hdr->tone_programs[0]);
    gpu_program_destroy(hdr->tone_programs[1]);
    *hdr = (hdr_target){0};
}

static void resize(hdr_target *hdr, int width, int height, gpu_format depth) {
    if (hdr->width == width && hdr->height == height && hdr->depth->desc.format == depth)
        return;
    destroy_buffers(hdr);
    hdr->version++;
    hdr->width = width;
    hdr->height = height;
    hdr->colour = gpu_texture_create(&(gpu_texture_desc){GPU_RGBA16F, width, height, .levels = 1}, NULL);
    hdr->depth = gpu_texture_create(&(gpu_texture_desc){depth, width, height, .levels = 1}, NULL);
    hdr->framebuffer = gpu_framebuffer_create(&(gpu_attachments){{hdr->colour}, .depth = hdr->depth});
}

static int scaled(int side, float scale) {
    return (int)fmaxf(roundf((float)side * scale), 1);
}

void hdr_target_begin(hdr_target *hdr, hdr_content content) {
    const render_target *out = hdr->output;
    quality level = hdr->quality == QUALITY_LOW && content == HDR_THIN_MESHES ? QUALITY_MEDIUM : hdr->quality;
    float wanted = level == QUALITY_HIGH                            ? 2
                   : level == QUALITY_MEDIUM && content == HDR_LAND ? 1.5f
                                                                    : 1,
          most = LARGEST_SUPERSAMPLED_PX / fmaxf((float)out->width, (float)out->height),
          scale = hdr->resolution * fmaxf(fminf(wanted / fmaxf(hdr->px_per_point, 1), most), 1);
    resize(hdr, scaled(out->width, scale), scaled(out->height, scale),
           content == HDR_LAND ? GPU_DEPTH_STENCIL : GPU_DEPTH);
    hdr->smooths = level != QUALITY_LOW && scale < SMOOTH_ENOUGH;
    // Skipping a step saves most of the work at low quality, and at high the frame is larger.
    hdr->first_bloom_halvings = level == QUALITY_MEDIUM ? 1 : 2;
    gpu_framebuffer_use(hdr->framebuffer);
    if (content != HDR_LAND)
        gpu_clear_colour(0, 0, 0, 0);
    gpu_clear_depth();
}

lens hdr_target_lens(const hdr_target *hdr, vec3s pos, versors rotation, float fov, float near_units) {
    return (lens){pos, rotation, fov, near_units, (float)hdr->width / (float)hdr->height, (float)hdr->height};
}

static void draw_level(const render_target *level, gpu_program *program, const gpu_texture *from, gpu_blend blend,
                       draw_stats *stats) {
    render_target_use(level);
    gpu_bind_texture(0, from);
    GPU_SET_FLOATS(program, "texel", 1 / (float)level->width, 1 / (float)level->height);
    gpu_draw_screen(program, (gpu_state){.blend = blend}, stats);
}

static int halved(int side, int times) {
    return side >> times ? side >> times : 1;
}

// Bjørge, "Bandwidth-efficient rendering", 2015: down a chain of halvings, and back up it.
static void make_bloom(hdr_target *hdr, const gpu_texture *light, draw_stats *stats) {
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        int halvings = hdr->first_bloom_halvings + i;
        render_target_resize_for_light(&hdr->bloom[i], halved(hdr->width, halvings), halved(hdr->height, halvings));
        draw_level(&hdr->bloom[i], hdr->shrink_program, i ? hdr->bloom[i - 1].texture : light, GPU_OPAQUE, stats);
    }
    for (int i = BLOOM_LEVELS - 2; i >= 0; i--)
        draw_level(&hdr->bloom[i], hdr->spread_program, hdr->bloom[i + 1].texture, GPU_OVER, stats);
    gpu_bind_texture(1, hdr->bloom[0].texture);
}

void hdr_target_resolve(hdr_target *hdr, const gpu_texture *light, const tone_mapping *look, draw_stats *stats) {
    const render_target *out = hdr->output;
    bool is_last = !hdr->smooths && hdr->width == out->width && hdr->height == out->height;
    gpu_program *tone = hdr->tone_programs[look->bloom > 0];
    if (look->bloom > 0)
        make_bloom(hdr, light, stats);
    if (!is_last)
        render_target_resize(&hdr->toned, hdr->width, hdr->height);
    render_target_use(is_last ? out : &hdr->toned);
    gpu_bind_texture(0, light);
    GPU_SET_FLOATS(tone, "look", look->exposure, look->bloom, look->vignette);
    gpu_draw_screen(tone, (gpu_state){0}, stats);
    if (hdr->smooths) {
        render_target_use(out);
        gpu_bind_texture(0, hdr->toned.texture);
        gpu_draw_screen(hdr->smooth_program, (gpu_state){0}, stats);
    } else if (!is_last) {
        render_target_fill(out, hdr->toned.framebuffer);
    }
}
