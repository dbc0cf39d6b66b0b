// Streaming: a player runs 1 km through a grid of 100 m cells, which load ahead and unload behind.
#include <stdio.h>
#include <stdlib.h>
#include <vast/stream.h>

enum { CELL_BYTES = 4096 };
static int loads, unloads;

// Each load is done at once here. A game would hand it to a thread, and finish it on a later frame.
static vast_result stream(vast_streamer *streamer, const vast_observer *players, size_t count, vast_error *error) {
    vast_stream_tasks tasks;
    vast_result result = vast_streamer_update(streamer, players, count, 0.1, &tasks, error);
    for (size_t i = 0; result == VAST_OK && i < tasks.count; i++) {
        const vast_stream_task *task = &tasks.items[i];
        if (task->kind == VAST_TASK_LOAD) {
            void *cell = malloc(CELL_BYTES); // Read the cell at task->key.
            result = cell ? vast_streamer_finish(streamer, task, CELL_BYTES, cell) : vast_streamer_fail(streamer, task);
            loads += cell != NULL;
        } else if (task->kind == VAST_TASK_UNLOAD) {
            free(task->data);
            unloads++;
        }
    }
    return result;
}

static int fail(const vast_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(void) {
    vast_stream_layer layer = {.struct_size = sizeof layer, .grid.cell_m = {100, 0, 100}, .load_radius_m = 120};
    vast_streamer_desc desc = {.struct_size = sizeof desc, .layers = &layer, .layer_count = 1};
    vast_streamer *streamer;
    vast_error error;
    if (vast_streamer_create(&desc, &streamer, &error))
        return fail(&error);

    vast_observer player = {.struct_size = sizeof player, .velocity = {10, 0, 0}};
    for (int metres = 0; metres <= 1000; metres++) {
        vast_pos_from_metres(&(vast_dvec3){50 + metres, 0, 50}, &player.pos);
        if (stream(streamer, &player, 1, &error))
            return fail(&error);
    }
    printf("%d cells were loaded, and %d of them still are.\n", loads, loads - unloads);

    stream(streamer, NULL, 0, NULL); // With nobody there, every cell is handed back.
    vast_streamer_destroy(streamer);
    // Three rows of thirteen cells come within 120 m of the path, and none loads twice.
    return loads == 3 * 13 && unloads == loads ? 0 : 1;
}
