#include "render/land/roof_map.h"
#include "model/rasterizer.h"

enum { SIDE = RASTER_DEPTH_SIDE };
// The rim is empty, and wide enough to stay so in the smaller levels, since it goes on for ever.
#define RIM_SHARE 0.15f

roof_map roof_map_create(const vast_model *m) {
    vec3s box[2];
    model_box(m->vertices, m->vertex_count, box);
    const vec3s centre = glms_aabb_center(box),
                size = glms_vec3_adds(
                    glms_vec3_mul(glms_vec3_sub(box[1], box[0]), (vec3s){{1 + 2 * RIM_SHARE, 1, 1 + 2 * RIM_SHARE}}),
                    1e-3f);
    const raster_view from_above = {centre, {{1, 0, 0}}, {{0, 0, -1}}, {{0, 1, 0}}, {{size.x / 2, size.z / 2}}};
    float *depths = allocate((size_t)SIDE * SIDE, sizeof *depths);
    uint8_t *heights = allocate((size_t)SIDE * SIDE, 1);
    if (glms_vec3_isvalid(centre) && glms_vec3_isvalid(size)) {
        rasterizer *r = rasterizer_create(m);
        rasterizer_draw_depths(r, &from_above, 0, depths);
        rasterizer_destroy(r);
        for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
            heights[i] = (uint8_t)(UINT8_MAX * fminf(fmaxf(depths[i] / size.y + 0.5f, 0), 1));
    }
    const roof_map map = {
        gpu_texture_create(&(gpu_texture_desc){GPU_R8, SIDE, SIDE, GPU_ALL_LEVELS, .filter = GPU_LINEAR}, heights),
        glms_vec3_muladds(size, -0.5f, centre), size};
    free(depths);
    free(heights);
    return map;
}
