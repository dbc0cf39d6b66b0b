// A LOD's error is measured, and not taken from the simplifier, which knows nothing of leaves that were thinned nor of
// LODs that an artist made. It is the distance between two surfaces, as in Cignoni, Rocchini and Scopigno, "Metro:
// measuring error on simplified surfaces", 1998, but over what can be seen of them.
#include "model/lod_error.h"
#include "model/rasterizer.h"

#include <string.h>

enum { SIDE = RASTER_DEPTH_SIDE, STRIDE = 4 };
// A surface with nothing this near, in samples, is taken to be this far off.
enum { FARTHEST = SIDE / 8 };
enum { VIEWS = 2 };
// So much of what is seen lies within the error. A stray twig does not set it.
#define SHARE_WITHIN 0.95
// A billboard's nearest picture is 22.5° off on average, which moves a point sideways by this much of its depth.
#define PARALLAX 0.38f

typedef struct depth_picture {
    float samples[SIDE][SIDE]; // Towards the eye, in the width of a sample.
} depth_picture;

// Squares of distances, in samples.
typedef ARRAY(float) gaps;

static float square_to_nearest(const depth_picture *to, int x, int y, float depth) {
    float best = FARTHEST * FARTHEST;
    for (int ring = 0; (float)(ring * ring) < best; ring++)
        for (int down = -ring; down <= ring; down++)
            for (int across = -ring; across <= ring; across += abs(down) == ring ? 1 : 2 * ring) {
                if ((unsigned)(x + across) >= SIDE || (unsigned)(y + down) >= SIDE)
                    continue;
                float deeper = to->samples[y + down][x + across] - depth;
                best = glm_min(best, (float)(across * across + down * down) + deeper * deeper);
            }
    return best;
}

static void add_gaps(const depth_picture *a, const depth_picture *b, gaps *out) {
    for (int y = STRIDE / 2; y < SIDE; y += STRIDE)
        for (int x = STRIDE / 2; x < SIDE; x += STRIDE) {
            if (isfinite(a->samples[y][x]))
                PUSH(*out, square_to_nearest(b, x, y, a->samples[y][x]));
            if (isfinite(b->samples[y][x]))
                PUSH(*out, square_to_nearest(a, x, y, b->samples[y][x]));
        }
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// In samples. It empties the list.
static float take_error(gaps *found) {
    size_t count = found->count;
    found->count = 0;
    if (!count)
        return 0;
    qsort(found->items, count, sizeof *found->items, compare_floats);
    return sqrtf(found->items[(size_t)((double)count * SHARE_WITHIN)]);
}

// In samples: the root mean square of how far the surface is from a plane through the middle.
static float relief_of(const depth_picture *pictures) {
    double sum = 0, count = 0;
    for (int view = 0; view < VIEWS; view++)
        for (int y = STRIDE / 2; y < SIDE; y += STRIDE)
            for (int x = STRIDE / 2; x < SIDE; x += STRIDE) {
                double depth = pictures[view].samples[y][x];
                sum += isfinite(depth) ? depth * depth : 0;
                count += isfinite(depth) ? 1 : 0;
            }
    return count > 0 ? (float)sqrt(sum / count) : 0;
}

static void draw(rasterizer *r, const raster_view *view, uint32_t lod, depth_picture *out) {
    rasterizer_draw_depths(r, view, lod, out->samples[0]);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            out->samples[y][x] *= SIDE / (2 * view->half_size_m.x);
}

void model_measure_errors(const vast_model *m, float *errors_m) {
    memset(errors_m, 0, VAST_MAX_LODS * sizeof *errors_m);
    const vast_model meshes = model_without_billboard(m);
    vec3s box[2];
    model_box(m->vertices, m->vertex_count, box);
    const vec3s centre = glms_aabb_center(box), size = glms_vec3_sub(box[1], box[0]);
    const float half_m = glms_vec3_max(size) * 0.55f, sample_m = 2 * half_m / SIDE;
    if (!isnormal(sample_m * sample_m) || !glms_vec3_isvalid(centre))
        return;
    // From the south, and from the east and above.
    const raster_view views[VIEWS] = {
        {centre, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, {{half_m, half_m}}},
        {centre, {{0, 0, -1}}, {{-0.6f, 0.8f, 0}}, {{0.8f, 0.6f, 0}}, {{half_m, half_m}}}};
    rasterizer *r = rasterizer_create(m);
    depth_picture *finest = allocate(VIEWS + 1, sizeof *finest), *other = &finest[VIEWS];
    gaps found = {0};
    for (int view = 0; view < VIEWS; view++)
        draw(r, &views[view], 0, &finest[view]);
    uint32_t count = model_lod_count(&meshes);
    for (uint32_t lod = 1; lod < count; lod++) {
        for (int view = 0; view < VIEWS; view++) {
            draw(r, &views[view], lod, other);
            add_gaps(&finest[view], other, &found);
        }
        errors_m[lod] = take_error(&found) * sample_m;
    }
    if (count < VAST_MAX_LODS)
        errors_m[count] = PARALLAX * relief_of(finest) * sample_m;
    rasterizer_destroy(r);
    free(finest);
    free(found.items);
}

bool model_has_errors(const vast_model *m) {
    for (size_t lod = 0; lod < VAST_MAX_LODS; lod++)
        if (m->lod_error_m[lod] > 0)
            return true;
    return false;
}
