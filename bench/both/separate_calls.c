// separate_calls N44W072.hgt: the `land` benchmark's frame as release 1.0.0's manual has it, a call for each stage.
#include "mountains.h"

#include <stdlib.h>

enum { UPDATE, SELECT, OCCLUDERS, CULL, STAGES };

static mountains scene;
static vast_terrain_eye *terrain_eye;
static vast_eye *eye;
static vast_occlusion *occlusion;

static void must(vast_result result) {
    if (result != VAST_OK)
        exit(EXIT_FAILURE);
}

// Gives the time since it was last called.
static double lap_us(void) {
    static double last_us;
    double before_us = last_us;
    return (last_us = thread_us()) - before_us;
}

static void draw_occluders(const vast_camera *camera, const float *view_projection) {
    vast_terrain_mesh mesh;
    must(vast_terrain_eye_occluders(terrain_eye, camera, MOUNTAIN_FAR_M, 2, &mesh, NULL));
    vast_occluder ground = {.struct_size = sizeof ground,
                            .vertices = mesh.vertices,
                            .vertex_count = mesh.vertex_count,
                            .indices = mesh.indices,
                            .index_count = mesh.index_count,
                            .faces = VAST_FACES_COUNTER_CLOCKWISE};
    must(vast_occlusion_draw(occlusion, view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE, &ground, 1, NULL));
}

// Returns how many plants it kept.
static size_t run_frame(int place, int frame, double *stage_us) {
    vast_observer observer = {.struct_size = sizeof observer};
    vast_stream_tasks tasks;
    must(mountains_stand(&scene, place, frame, &observer.pos));
    lap_us();
    must(vast_land_update(scene.land, &observer, 1, 1.0 / 60, &tasks, NULL));
    stage_us[UPDATE] += lap_us();
    if (tasks.count)
        must(vast_land_fill(scene.land, scene.loader, &observer, 1, NULL));

    float view_projection[16];
    vast_plane planes[6];
    mountains_look(place, frame, view_projection);
    vast_origin origin = {.pos = observer.pos, .units_per_m = 1};
    vast_camera camera = {.struct_size = sizeof camera, .origin = &origin, .planes = planes};
    camera.plane_count = vast_planes_from_matrix(view_projection, VAST_DEPTH_MINUS_ONE_TO_ONE, planes);
    vast_cull_desc cull = {.struct_size = sizeof cull, .eye = eye, .camera = &camera, .occlusion = occlusion};
    vast_tile_draws tiles;
    vast_passes passes;
    lap_us();
    must(vast_terrain_eye_select(terrain_eye, &camera, &tiles, NULL));
    stage_us[SELECT] += lap_us();
    draw_occluders(&camera, view_projection);
    stage_us[OCCLUDERS] += lap_us();
    must(vast_foliage_cull_passes(vast_land_foliage(scene.land), &cull, 1, &passes, NULL));
    stage_us[CULL] += lap_us();
    return passes.camera.plant_count;
}

int main(int count, char **arguments) {
    if (count != 2 || !mountains_open(&scene, arguments[1]))
        return EXIT_FAILURE;
    must(vast_terrain_eye_create(vast_land_terrain(scene.land), &terrain_eye, NULL));
    must(vast_eye_create(NULL, &eye, NULL));
    must(vast_occlusion_create(&(vast_occlusion_desc){.struct_size = sizeof(vast_occlusion_desc)}, &occlusion, NULL));
    double us[STAGES] = {0}, plants = 0, frames = MOUNTAIN_PLACES * MOUNTAIN_FRAMES;
    for (int place = 0; place < MOUNTAIN_PLACES; place++) {
        run_frame(place, -1, (double[STAGES]){0});
        for (int frame = 0; frame < MOUNTAIN_FRAMES; frame++)
            plants += (double)run_frame(place, frame, us);
    }
    printf("{\"update_us\": %f, \"select_us\": %f, \"occluders_us\": %f, \"cull_us\": %f, \"frame_us\": %f, "
           "\"plants_kept\": %f}\n",
           us[UPDATE] / frames, us[SELECT] / frames, us[OCCLUDERS] / frames, us[CULL] / frames,
           (us[UPDATE] + us[SELECT] + us[OCCLUDERS] + us[CULL]) / frames, plants / frames);
    mountains_close(&scene);
    return EXIT_SUCCESS;
}
