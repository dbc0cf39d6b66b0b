/// Which cells are wanted, in what order, within what budget. The host does the loading, however it likes.
#ifndef VAST_STREAM_H
#define VAST_STREAM_H

#include <vast/space.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_streamer vast_streamer;

/// The cells from `min` to `max` on each axis, both included.
typedef struct vast_cell_range {
    int64_t min[3], max[3];
} vast_cell_range;

enum { VAST_MAX_STREAM_LAYERS = 64, VAST_MAX_LAYER_CELLS = 1 << 20 };

/// One level of one grid. Radii reach to the nearest point of a cell, along the axes that the grid divides.
typedef struct vast_stream_layer {
    uint64_t struct_size;
    vast_grid grid;
    uint64_t level; ///< No two layers share both this and their grid's id.
    double load_radius_m;
    double unload_radius_m;       ///< Its box may hold VAST_MAX_LAYER_CELLS. Default: 1.25 times the load radius.
    uint64_t cell_bytes;          ///< What a cell is expected to cost, until it has loaded once.
    const vast_cell_range *range; ///< The cells that exist; copied. Default: all.
    /// On each axis, how many cells there are before the grid comes round to 0. Default: it never does.
    uint64_t wrap[3];
} vast_stream_layer;

typedef struct vast_streamer_desc {
    uint64_t struct_size;
    const vast_host *host;
    const vast_stream_layer *layers; ///< Copied.
    size_t layer_count;
    /// For loaded and loading cells together. The farthest give way first. In a grid with several levels, the cells
    /// that a quadtree needs to reach its finest level at an observer give way last. Default: no limit.
    uint64_t budget_bytes;
    uint64_t max_loads; ///< Under way at once. Default 16.
    double lookahead_s; ///< Cells near where an observer will be by then load first. Default 1.
    double retry_s;     ///< The wait after a failed load; it doubles each time, up to 64 times. Default 0.5.
} vast_streamer_desc;

typedef struct vast_observer {
    uint64_t struct_size;
    vast_pos pos;
    vast_dvec3 velocity;     ///< Metres a second.
    uint64_t ignored_layers; ///< Bit i set: wants nothing of layer i. A land's finer tiles go with layer 0.
    /// In a land: it wants only the finest ground and the plants within this along the ground, however high it is. That
    /// is all that a server's physics needs. If it ignores the plants and the finest levels, it wants the next level
    /// alone. Default: it wants all that a camera there would draw.
    double physics_radius_m;
    double detail; ///< In a land: the `detail` of its camera, so that finer tiles load farther off. Default 1.
} vast_observer;

enum {
    VAST_TASK_LOAD = 0,   ///< Start loading, and report with `vast_streamer_finish` or `vast_streamer_fail`.
    VAST_TASK_CANCEL = 1, ///< The load with this ticket is not wanted. Stop it if you can; no report is needed.
    VAST_TASK_UNLOAD = 2, ///< Free `data`.
    /// After a change to a land: a cell that it held back is now in it. Any that it replaces has just unloaded.
    VAST_TASK_ADDED = 3,
    VAST_TASK_DISCARD = 4 ///< After a change to a land: free the `data` of a cell that it held back and has dropped.
};

typedef struct vast_stream_task {
    vast_cell_key key;
    uint64_t ticket;   ///< Names one load of the cell.
    uint32_t kind;     ///< VAST_TASK_*.
    uint32_t failures; ///< How many loads of this cell have failed in a row.
    void *data;        ///< For a cell that has loaded: what the host gave to `vast_streamer_finish`.
    uint64_t reserved[1];
} vast_stream_task;

/// Cancels and unloads come first, then loads, most urgent first. Lasts until the next update.
typedef struct vast_stream_tasks {
    const vast_stream_task *items;
    size_t count;
} vast_stream_tasks;

/// How the cells stand.
typedef struct vast_stream_status {
    uint64_t struct_size; ///< Set by the caller.
    uint64_t loaded;
    uint64_t pending;     ///< Loading for the first time, or waiting their turn. A teleport waits for 0.
    uint64_t failed;      ///< The last load failed, and is being retried.
    uint64_t over_budget; ///< Wanted, but there is no room.
    uint64_t bytes;       ///< What the loaded ones cost.
    uint64_t outdated;    ///< In a land: those of the loaded ones that a change has yet to replace.
} vast_stream_status;

/// No cell is wanted until the first update. Threads: any.
VAST_API vast_result vast_streamer_create(const vast_streamer_desc *desc, vast_streamer **out, vast_error *error);
/// Forgets every cell. To be handed their data first, unpin them and update with no observer.
/// Threads: changes `streamer`.
VAST_API void vast_streamer_destroy(vast_streamer *streamer);

/// Decides what to do now. `elapsed_s` since the last update times the retries. All observers are in the frame of the
/// grids, and may be listed in any order. It costs little for those that have hardly moved. Never waits, and allocates
/// only for more observers, or more cells near them, than ever before. Threads: changes `streamer`.
VAST_API vast_result vast_streamer_update(vast_streamer *streamer, const vast_observer *observers,
                                          size_t observer_count, double elapsed_s, vast_stream_tasks *tasks,
                                          vast_error *error);
/// Reports a load as done. VAST_ERR_STALE if it was cancelled meanwhile: then `data` stays the caller's to free.
/// Threads: changes `streamer`.
VAST_API vast_result vast_streamer_finish(vast_streamer *streamer, const vast_stream_task *load, uint64_t cost_bytes,
                                          void *data);
/// Reports a load as failed. It is asked for again later, and other cells go on. VAST_ERR_STALE if it was cancelled.
/// Threads: changes `streamer`.
VAST_API vast_result vast_streamer_fail(vast_streamer *streamer, const vast_stream_task *load);

/// Wants a cell wherever the observers are, before all others and whatever the budget. The key may be of no layer:
/// that is a cell that stands alone, such as a dungeon. Pins are counted. Threads: changes `streamer`.
VAST_API vast_result vast_streamer_pin(vast_streamer *streamer, const vast_cell_key *key, vast_error *error);
/// VAST_ERR_NOT_FOUND if it is not pinned. Threads: changes `streamer`.
VAST_API vast_result vast_streamer_unpin(vast_streamer *streamer, const vast_cell_key *key);

/// The data of a loaded cell, or VAST_ERR_NOT_FOUND. `data` may be NULL. Threads: reads `streamer`.
VAST_API vast_result vast_streamer_find(const vast_streamer *streamer, const vast_cell_key *key, void **data);
/// Counts the cells within `radius_m` that an observer like `around` would want. With NULL `around`, counts all that
/// the last update wanted or kept. Threads: reads `streamer`.
VAST_API vast_result vast_streamer_status(const vast_streamer *streamer, const vast_observer *around, double radius_m,
                                          vast_stream_status *status, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
