#include "app/support/pictures.h"
#include "app/support/drivers.h"
#include "app/support/scene.h"

#include <stb_image.h>

enum { WIDTH = 160, HEIGHT = 90, BLOCK = 10 };

// Drivers disagree on single leaves and stars, so this compares the mean colours of blocks. It is the worst of those,
// out of 255.
static double worst_block(const char *first, const char *second) {
    int width, height;
    uint8_t *pictures[2];
    for (int i = 0; i < 2; i++) {
        pictures[i] = stbi_load(i ? second : first, &width, &height, &(int){0}, 3);
        assert_true(pictures[i] && width == WIDTH && height == HEIGHT);
    }
    double sums[HEIGHT / BLOCK][WIDTH / BLOCK][3] = {0}, worst = 0;
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        sums[i / 3 / WIDTH / BLOCK][i / 3 % WIDTH / BLOCK][i % 3] += pictures[0][i] - pictures[1][i];
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        worst = fmax(worst, fabs(sums[i / 3 / WIDTH / BLOCK][i / 3 % WIDTH / BLOCK][i % 3]) / (BLOCK * BLOCK));
    stbi_image_free(pictures[0]);
    stbi_image_free(pictures[1]);
    return worst;
}

static void shoot(const char *target, test_driver driver, const char *file) {
    pose_as_driver(driver);
    vast("shot %s --size %dx%d --no-hud -o '%s'", target, WIDTH, HEIGHT, file);
}

void assert_looks_like(const char *name, const char *target) {
    static int turn;
    char reference[4096];
    snprintf(reference, sizeof reference, VAST_SOURCE_DIR "/tests/pictures/%s.png", name);
    enter_scratch_folder();
    if (getenv("VAST_NEW_PICTURES"))
        shoot(target, DRIVER_AS_IT_IS, reference);
    shoot(target, DRIVER_AS_IT_IS, "fast.png");
    double worst = worst_block("fast.png", reference);
    if (worst > 12)
        fail_msg("%s: a block is %.1f from the reference", name, worst);
    // The two baselines take turns. tests/app/gpu.c shows that they have no fast path.
    shoot(target, turn++ % 2 ? DRIVER_GL_3_3 : DRIVER_ES_3_0, "baseline.png");
    double share = share_that_differs("fast.png", "baseline.png");
    if (share >= 0.01)
        fail_msg("%s: %.2f%% of the baseline's pixels differ", name, 100 * share);
}
