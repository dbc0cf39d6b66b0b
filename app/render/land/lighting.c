#include "render/land/lighting.h"
#include "base/memory.h"
#include "base/number.h"
#include "model/trees.h"

#include <stdio.h>

enum { NOISE_SIDE = 256 };

// Frees the pixels.
static gpu_texture *upload_pattern(vast_model_texture pattern, bool coarse) {
    gpu_texture *texture =
        gpu_texture_tiling((int)pattern.width, coarse ? GPU_LINEAR_IN_ONE_LEVEL : GPU_LINEAR, pattern.pixels);
    free((void *)pattern.pixels);
    return texture;
}

// It tiles. Red is cloudy noise, green and blue its slope, and alpha is a fine grain.
static vast_model_texture paint_noise(void) {
    uint8_t *pixels = allocate((size_t)NOISE_SIDE * NOISE_SIDE, 4), *next = pixels;
    for (int y = 0; y < NOISE_SIDE; y++)
        for (int x = 0; x < NOISE_SIDE; x++) {
            double channels[4] = {0}, weight = 0.36;
            for (uint64_t cells = 4; cells < NOISE_SIDE; cells *= 2, weight *= 0.58) {
                noise n = noise_at(cells, (x + 0.5) * (double)cells / NOISE_SIDE,
                                   (y + 0.5) * (double)cells / NOISE_SIDE, cells);
                channels[0] += n.value * weight;
                channels[1] += n.dx * 0.06;
                channels[2] += n.dy * 0.06;
                channels[3] += cells >= 32 ? n.value * 0.27 : 0;
            }
            for (int c = 0; c < 4; c++)
                *next++ = (uint8_t)(clamp(channels[c] + 0.5, 0, 1) * 255 + 0.5);
        }
    return (vast_model_texture){NOISE_SIDE, NOISE_SIDE, pixels};
}

static lighting_programs create_programs(shader_variant kind, const char *more) {
    char ground[64];
    snprintf(ground, sizeof ground, "%s\n#define GROUND", more);
    gpu_program *materials = kind.materials ? pass_program("light", kind, ground) : NULL;
    kind.materials = false;
    return (lighting_programs){materials, pass_program("light", kind, ground), pass_program("light", kind, more),
                               pass_program(kind.ring ? "walls" : "sky", kind, more)};
}

void lighting_create(lighting *l, shader_variant kind) {
    *l = (lighting){.noise = upload_pattern(paint_noise(), kind.coarse),
                    .litter = upload_pattern(leaves_paint_litter(), kind.coarse),
                    .has_materials = kind.materials,
                    .programs = {create_programs(kind, ""), create_programs(kind, "#define LAMPS")}};
}

static void destroy_buffers(lighting *l) {
    gpu_framebuffer_destroy(l->surfaces);
    gpu_framebuffer_destroy(l->ground_surfaces);
    gpu_framebuffer_destroy(l->lamps);
    gpu_texture_destroy(l->albedo);
    gpu_texture_destroy(l->normal);
    gpu_texture_destroy(l->map_places);
    gpu_texture_destroy(l->lamplight);
    l->ground_surfaces = l->lamps = NULL;
    l->map_places = l->lamplight = NULL;
}

void lighting_destroy(lighting *l) {
    destroy_buffers(l);
    gpu_texture_destroy(l->noise);
    gpu_texture_destroy(l->litter);
    for (size_t i = 0; i < COUNT_OF(l->programs); i++) {
        gpu_program_destroy(l->programs[i].materials);
        gpu_program_destroy(l->programs[i].soil);
        gpu_program_destroy(l->programs[i].rest);
        gpu_program_destroy(l->programs[i].sky);
    }
}

void lighting_bind_patterns(const lighting *l) {
    gpu_bind_texture(UNIT_NOISE, l->noise);
    gpu_bind_texture(UNIT_LITTER, l->litter);
}

static gpu_texture *screen_texture(const lighting *l, gpu_format format) {
    return gpu_texture_create(&(gpu_texture_desc){format, l->hdr->width, l->hdr->height, .filter = GPU_NEAREST}, NULL);
}

void lighting_begin(lighting *l, const hdr_target *hdr) {
    l->hdr = hdr;
    if (l->hdr_version != hdr->version) {
        destroy_buffers(l);
        l->hdr_version = hdr->version;
        l->albedo = screen_texture(l, GPU_RGBA8);
        l->normal = screen_texture(l, GPU_RGBA8);
        l->surfaces = gpu_framebuffer_create(&(gpu_attachments){{l->albedo, l->normal}, .depth = hdr->depth});
    }
    if (l->has_materials && !l->map_places) {
        l->map_places = screen_texture(l, GPU_RGBA16UI);
        l->ground_surfaces =
            gpu_framebuffer_create(&(gpu_attachments){{l->albedo, l->normal, l->map_places}, .depth = hdr->depth});
    }
    gpu_framebuffer_use(l->surfaces);
}

void lighting_begin_ground(const lighting *l) {
    if (l->has_materials)
        gpu_framebuffer_use(l->ground_surfaces);
}

void lighting_end_surfaces(const lighting *l) {
    gpu_framebuffer_use(l->hdr->framebuffer);
    gpu_bind_texture(0, l->albedo);
    gpu_bind_texture(1, l->normal);
    gpu_bind_texture(2, gpu_readable_depth(l->hdr->framebuffer));
    gpu_bind_texture(UNIT_MAP_PLACES, l->map_places);
}

void lighting_begin_lamps(lighting *l) {
    if (!l->lamps) {
        l->lamplight = screen_texture(l, GPU_RGBA16F);
        l->lamps = gpu_framebuffer_create(&(gpu_attachments){{l->lamplight}, .depth = l->hdr->depth});
    }
    gpu_framebuffer_use(l->lamps);
    gpu_clear_colour(0, 0, 0, 0);
    gpu_bind_texture(3, l->lamplight);
}

// A screen's triangle lies at depth zero, so it is level with the sky and farther than all else.
void lighting_shine(const lighting *l, bool with_lamps, draw_stats *stats) {
    const lighting_programs *programs = &l->programs[with_lamps];
    gpu_framebuffer_use(l->hdr->framebuffer);
    if (programs->materials)
        gpu_draw_screen(programs->materials,
                        (gpu_state){GPU_FARTHER, .keeps_depth = true, .where_marked = STENCIL_MATERIALS}, stats);
    gpu_draw_screen(programs->soil,
                    (gpu_state){GPU_FARTHER, .keeps_depth = true, .where_marked = STENCIL_GROUND,
                                .where_unmarked = STENCIL_MATERIALS},
                    stats);
    gpu_draw_screen(programs->rest, (gpu_state){GPU_FARTHER, .keeps_depth = true, .where_unmarked = STENCIL_GROUND},
                    stats);
    gpu_state sky = sky_state(GPU_OPAQUE);
    sky.where_unmarked = STENCIL_WATER;
    gpu_draw_screen(programs->sky, sky, stats);
}
