// An update costs what changed. Each observer has a watch, which surveys the cells round it and keeps a link to each
// that it needs. A survey also finds how far the observer can move with the answer unchanged, and is not made again
// until then. A cell whose links or state change is touched, and only touched cells are settled.
#ifndef VASTI_STREAMER_H
#define VASTI_STREAMER_H

#include "space/cell_map.h"
#include "stream/layer.h"

// Cells, links and watches keep their places in their arrays, and name each other by index.
#define VASTI_NO_INDEX UINT32_MAX

// Only a land's cells are held back or outdated; see "stream/redo.h".
typedef enum vasti_cell_state {
    VASTI_CELL_ABSENT,
    VASTI_CELL_LOADING,
    VASTI_CELL_HELD_BACK,
    VASTI_CELL_LOADED,
    // The first three again, for a cell whose old load is still in use.
    VASTI_CELL_OUTDATED,
    VASTI_CELL_RELOADING,
    VASTI_CELL_RELOADED
} vasti_cell_state;

// How much a cell is needed. Each takes in those before it.
typedef enum vasti_need {
    VASTI_UNNEEDED,
    VASTI_KEPT,    // Within the unload radius.
    VASTI_CLAIMED, // So nearly wanted that it keeps its claim to memory.
    VASTI_WANTED,  // Within the load radius.
    VASTI_NEEDS
} vasti_need;

// How high a land's tile reaches, and the plants on it. NaN until it has loaded.
typedef struct vasti_tops {
    float ground_m, plants_m;
} vasti_tops;

// A load that has finished, and waits for its round to end.
typedef struct vasti_held_back {
    uint64_t bytes;
    void *data, *held;
} vasti_held_back;

typedef struct vasti_tracked {
    vast_cell_key key;
    uint32_t surveyed_area, surveyed_link; // So that a survey can find its own link to this cell.
    vasti_tops tops;
    uint32_t first_link;
    uint32_t need_counts[VASTI_NEEDS]; // Of its links, and of its parent's for its family. The first is unused.
    uint32_t family_links;             // How many of its links need its children,
    uint32_t children[4];              // which are these while any does.
    uint32_t pins, failures;
    uint32_t next;        // Of the touched cells, or of the unused ones.
    uint32_t queue_place; // If it could start loading.
    vasti_cell_state state;
    uint8_t need;    // A vasti_need, as of the last update.
    uint8_t layer;   // The count of layers, if it stands alone.
    uint8_t counted; // How the streamer's totals count it.
    bool over_budget, touched;
    bool is_spoilt;            // Its load, under way or held back, began before a change to it.
    bool is_awaited;           // The round does not end without it.
    bool lingers;              // It stays until the round ends, even if it is not needed.
    bool missed_a_round;       // It was outdated by more than the changes of this one.
    bool waits_to_be_outdated; // By its owner, when the round ends.
    uint16_t edited_meanwhile; // How many loads in a row were dropped for that.
    uint64_t bytes;            // An estimate until the first load. It is remembered while the cell has a claim.
    uint64_t counted_bytes;    // Its share of the streamer's `demand`.
    uint64_t ticket;
    double retry_at_s;
    uint64_t rank_epoch;          // The next four are current if this is the streamer's.
    double rank;                  // Lower is more urgent.
    double parent_gap;            // The least from any observer.
    uint32_t rank_area, gap_area; // Those that give them.
    void *data;
    void *held; // What the streamer's owner keeps for a loaded cell, beside the host's `data`.
    uint64_t loaded_ticket;
    vasti_held_back held_back;
} vasti_tracked;

// Between a cell and an area that needs it or its children, or that has asked how high it is.
typedef struct vasti_link {
    uint32_t cell, area;
    uint32_t next_in_area; // Or of the unused links.
    uint32_t next_in_cell, previous_in_cell;
    uint32_t found_next;       // The link that the last survey found after this one. Only a guess at the next.
    uint8_t need, family_need; // As counted in the cell, and in each of its four children.
    uint8_t found_need, found_family_need; // As the survey under way has found them.
    bool found, asked_tops;
} vasti_link;

// A box that was so near to a radius that the observer may soon take it across.
typedef struct vasti_close_call {
    vast_dvec3 way_m; // To its nearest point.
    double distance_m, radius_m;
} vasti_close_call;

enum { VASTI_CLOSE_CALLS = 12 };

// The cells that one survey finds: those of one layer, or all a land's tiles.
typedef struct vasti_area {
    vast_pos surveyed_from;
    // The answer holds within this of there, while the close calls do. Negative if it must be surveyed again.
    double slack_m;
    vast_dvec3 drift_m; // From there to the observer.
    vasti_place place;  // Of `surveyed_from`.
    uint32_t first_link, call_count;
    vasti_close_call calls[VASTI_CLOSE_CALLS];
} vasti_area;

typedef struct vasti_watch {
    vast_observer observer;
    double speed;
    double unfitted_m; // How far it has moved since it last had the cells fitted into the budget.
    uint64_t bucket;   // For pairing,
    uint32_t next;     // with the others in its chain.
    bool used, paired;
    bool stale; // One of its areas must be surveyed, even if it stands still.
    bool moved; // Since the ranks were brought up to date.
} vasti_watch;

// An observer of the last update.
typedef struct vasti_listed {
    vast_observer observer;
    uint32_t watch;
    bool paired;
} vasti_listed;

typedef struct vasti_claim {
    double rank;
    vasti_tracked *cell;
} vasti_claim;

typedef struct vasti_survey vasti_survey;

// Who chooses the cells, and hears of those that unload. A plain streamer has an area for each layer.
typedef struct vasti_streamer_owner {
    void *self;
    size_t area_count;
    double most_detail, most_physics_radius_m; // That an observer may have.
    void (*survey)(const void *self, size_t area, vasti_survey *survey);
    void (*release_held)(void *self, void *held);

    // The rest are for an owner that has rounds.
    bool (*is_in_round)(const void *self, const vast_cell_key *key);
    bool (*is_current)(const void *self, const void *held_back);
    void (*discard)(void *self, void *held_back);
    // Does the part of `swap_in` that may fail, which `turn_out` undoes.
    vast_result (*admit)(void *self, const vasti_tracked *cell);
    void (*turn_out)(void *self, const vasti_tracked *cell);
    // Releases what the cell holds, if anything, and takes into use what it has held back.
    void (*swap_in)(void *self, vasti_tracked *cell);
} vasti_streamer_owner;

typedef struct vasti_redo {
    enum vasti_round_phase { VASTI_NO_ROUND, VASTI_ROUND_OPEN, VASTI_ROUND_RUNNING } phase;
    uint64_t awaited;    // Cells that the round still lacks.
    uint64_t swaps;      // Rounds that have ended.
    vast_result refusal; // Why the last update could not end a round that was ready, or VAST_OK.
    bool was_used;
} vasti_redo;

struct vast_streamer {
    vast_host host;
    vast_streamer_desc desc;
    vasti_streamer_owner owner;
    vasti_layer *layers;
    double narrowest_m; // Of any layer's cells.

    VASTI_ARRAY(vasti_tracked) cells; // An unused one is absent and unneeded.
    vasti_cell_map by_key;
    uint32_t unused_cell, touched_cell;
    vast_stream_status totals;
    uint64_t loading;
    vast_fixed demand; // The bytes of all that would be loaded with no budget, as a 128-bit integer.

    VASTI_ARRAY(vasti_link) links;
    uint32_t unused_link;
    VASTI_ARRAY(vasti_watch) watches;
    VASTI_ARRAY(vasti_area) areas; // `owner.area_count` for each watch.
    VASTI_ARRAY(vasti_listed) listed;
    VASTI_ARRAY(uint32_t) chains; // For pairing.
    size_t moved_count;           // Of the watches.
    bool has_learnt;              // A height that a survey asked for, since the last update.

    VASTI_ARRAY(uint32_t) queue; // A heap of the cells that could start loading.
    uint64_t rank_epoch;
    VASTI_ARRAY(vasti_claim) claims;
    bool must_fit, is_short_of_room;

    vasti_redo redo;

    VASTI_ARRAY(vast_stream_task) tasks;
    size_t tasks_carried; // So many at the start of `tasks` have not reached the host, and the next update keeps them.
    uint64_t last_ticket;
    double now_s, next_retry_s;
};

static inline bool vasti_streamer_has_budget(const vast_streamer *streamer) {
    return streamer->desc.budget_bytes != UINT64_MAX;
}

static inline vasti_tracked *vasti_streamer_cell(const vast_streamer *streamer, const vast_cell_key *key) {
    size_t place = vasti_cell_map_get(&streamer->by_key, key);
    return place ? &streamer->cells.items[place - 1] : NULL;
}

// A land's tiles alone have families.
static inline vast_cell_key vasti_child_key(const vast_cell_key *parent, int child) {
    return (vast_cell_key){parent->grid, parent->level - 1, .x = 2 * parent->x + child % 2,
                           .z = 2 * parent->z + child / 2};
}

// Has the next update settle the cell.
static inline void vasti_streamer_touch(vast_streamer *streamer, vasti_tracked *cell) {
    if (cell->touched)
        return;
    cell->touched = true;
    cell->next = streamer->touched_cell;
    streamer->touched_cell = (uint32_t)(cell - streamer->cells.items);
}

static inline bool vasti_cell_is_loaded(const vasti_tracked *cell) {
    return cell->state >= VASTI_CELL_LOADED;
}

static inline bool vasti_cell_is_loading(const vasti_tracked *cell) {
    return cell->state == VASTI_CELL_LOADING || cell->state == VASTI_CELL_RELOADING;
}

static inline bool vasti_cell_is_held_back(const vasti_tracked *cell) {
    return cell->state == VASTI_CELL_HELD_BACK || cell->state == VASTI_CELL_RELOADED;
}

// Whether it lacks a load that has not begun. A loaded cell is kept up to date for as long as it is kept.
static inline bool vasti_cell_is_due(const vasti_tracked *cell) {
    return cell->state == VASTI_CELL_ABSENT ? cell->need == VASTI_WANTED && !cell->over_budget
                                            : cell->state == VASTI_CELL_OUTDATED && cell->need;
}

// Whether it holds memory, or would but for the budget.
static inline bool vasti_cell_demands(const vasti_tracked *cell) {
    return cell->state != VASTI_CELL_ABSENT || cell->need == VASTI_WANTED;
}

// What a cell of this layer is expected to cost.
static inline uint64_t vasti_streamer_estimate(const vast_streamer *streamer, size_t layer) {
    return layer < streamer->desc.layer_count ? streamer->layers[layer].desc.cell_bytes : 0;
}

vast_result vasti_observer_read(const vast_streamer *streamer, vast_observer *ours, const vast_observer *theirs,
                                size_t index, vast_error *error);

// The cell that this load is for, or NULL if it was cancelled.
vasti_tracked *vasti_streamer_loading(const vast_streamer *streamer, const vast_stream_task *load);
// Adds an absent cell, and touches it.
vast_result vasti_streamer_track(vast_streamer *streamer, const vast_cell_key *key, size_t layer, vasti_tracked **out,
                                 vast_error *error);
// For a cell that is absent and unneeded, and has no link.
void vasti_streamer_forget(vast_streamer *streamer, vasti_tracked *cell);
// Counts a wanted cell. NULL is one that is not tracked yet.
void vasti_status_add(vast_stream_status *status, const vasti_tracked *cell);
// Brings the totals up to date with a change to the cell.
void vasti_streamer_recount(vast_streamer *streamer, vasti_tracked *cell);
// Also recounts and touches it.
void vasti_streamer_set_state(vast_streamer *streamer, vasti_tracked *cell, vasti_cell_state state);
// Makes a cell absent, and has its owner release it, with no task.
void vasti_streamer_drop(vast_streamer *streamer, vasti_tracked *cell);
// Forgets the cell's load, under way or held back, with no task. What it had loaded before stays.
void vasti_streamer_put_back(vast_streamer *streamer, vasti_tracked *cell);
// For a cell that has been put back: it waits before it loads again.
void vasti_streamer_count_failure(vast_streamer *streamer, vasti_tracked *cell);

// ---- During an update

void vasti_streamer_emit(vast_streamer *streamer, const vasti_tracked *cell, uint32_t kind);
// As `vasti_streamer_put_back` and `vasti_streamer_drop`, with the tasks that tell the host.
void vasti_streamer_call_off(vast_streamer *streamer, vasti_tracked *cell);
void vasti_streamer_evict(vast_streamer *streamer, vasti_tracked *cell);

#endif
