#ifndef VASTI_STREAMER_H
#define VASTI_STREAMER_H

#include "space/cell_map.h"
#include "stream/layer.h"

typedef enum vasti_cell_state { VASTI_CELL_ABSENT, VASTI_CELL_LOADING, VASTI_CELL_LOADED } vasti_cell_state;

typedef struct vasti_tracked {
    vast_cell_key key;
    vasti_cell_state state;
    uint32_t pins, failures;
    bool over_budget;
    uint64_t ticket;
    uint64_t bytes; // An estimate until the first load. It is remembered while the cell has a claim.
    double retry_at_s;
    void *data;
    void *held;        // What the streamer's owner keeps for a loaded cell, beside the host's `data`.
    bool wanted, kept; // Within someone's load radius, and unload radius. Like `rank`, worked out by each update.
    bool has_claim;    // To memory: it is wanted, or very nearly.
    double rank;       // Lower is more urgent.
    double parent_gap; // The least `vasti_sweep_parent_gap` from any observer, for a cell in a tree of levels.
} vasti_tracked;

typedef struct vasti_ranked {
    double rank;
    uint32_t level;
    size_t cell;
} vasti_ranked;

struct vast_streamer {
    vast_host host;
    vast_streamer_desc desc;
    vasti_layer *layers;
    VASTI_ARRAY(vasti_tracked) cells;
    vasti_cell_map by_key;
    VASTI_ARRAY(vasti_ranked) queue;
    VASTI_ARRAY(vast_stream_task) tasks;
    size_t tasks_carried; // So many at the start of `tasks` have not reached the host, and the next update keeps them.
    uint64_t last_ticket;
    double now_s;
    void *owner;
    void (*release_held)(void *owner, void *held); // Called as a cell unloads, if it is set.
};

static inline vasti_tracked *vasti_streamer_cell(const vast_streamer *streamer, const vast_cell_key *key) {
    size_t place = vasti_cell_map_get(&streamer->by_key, key);
    return place ? &streamer->cells.items[place - 1] : NULL;
}

// The cell that this load is for, or NULL if it was cancelled.
vasti_tracked *vasti_streamer_loading(const vast_streamer *streamer, const vast_stream_task *load);
// Adds an absent cell at the end of `cells`.
vast_result vasti_streamer_track(vast_streamer *streamer, const vast_cell_key *key, uint64_t bytes, vast_error *error);
// Makes a cell absent, and has its owner release it, with no task.
void vasti_streamer_drop(vast_streamer *streamer, vasti_tracked *cell);
// Moves the last cell into its place.
void vasti_streamer_forget(vast_streamer *streamer, size_t index);

#endif
