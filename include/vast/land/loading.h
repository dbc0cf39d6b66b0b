/// Keeps a land loaded round its observers, on the host's threads or with none.
#ifndef VAST_LAND_LOADING_H
#define VAST_LAND_LOADING_H

#include <vast/land/land.h>

#ifdef __cplusplus
extern "C" {
#endif

/// It does a land's updates, loads and finishes, so `vast_land_update` and `vast_land_fill` refuse a land that has one.
typedef struct vast_loading vast_loading;

/// Every hook may be left out. None may change the land or the loading. All but `prepare` are called on the thread that
/// called the library.
typedef struct vast_loading_desc {
    uint64_t struct_size;
    double budget_s; ///< With no jobs, an update starts no load after this long by `clock_s`. Default 0.004.
    /// One for each job that may run at once, or just one if there are no jobs. Copied; each `user` must outlive the
    /// loading. Default: level ground with no placed plants.
    const vast_land_source *sources;
    size_t source_count;
    void *user; ///< For the hooks.

    /// Has `job(context)` run once, soon, on any thread. A job loads cells until none is waiting. If this fails, or the
    /// job is lost, another is started later. Default: no jobs, and cells load inside `vast_loading_update`.
    vast_result (*start_job)(void *user, void (*job)(void *context), void *context);
    /// Returns when no job is running and none can still begin. It may drop those that have not begun. Set both or
    /// neither.
    void (*wait_for_jobs)(void *user);
    /// Seconds on any steady clock. Default: no budget, and an update with no jobs does up to `max_loads` loads.
    double (*clock_s)(void *user);

    /// Works on a cell before the land has it, on the thread that loaded it from `sources[source]`: to make vertices,
    /// say. `data` starts NULL, and becomes the cell's `user`. If this fails so does the load, and `data` is ignored.
    vast_result (*prepare)(void *user, size_t source, const vast_land_cell *cell, void **data, vast_error *error);
    /// Frees the `data` of a cell that was prepared and will never be added.
    void (*discard)(void *user, void *data);
    /// The cell is now in the land. Upload it here.
    void (*added)(void *user, const vast_land_cell *cell, void *data);
    /// A cell that was added has left the land. Free its `data` here.
    void (*removed)(void *user, const vast_cell_key *key, void *data);
    /// A load has failed, `failures` times in a row, and will be tried again after a wait that doubles. One that gave
    /// VAST_ERR_NOT_READY has not failed: it is tried again at the next update.
    void (*failed)(void *user, const vast_cell_key *key, uint32_t failures, const vast_error *error);
} vast_loading_desc;

/// VAST_ERR_ARGUMENT if the land has a loading already, or any cell. Threads: changes `land`.
VAST_API vast_result vast_loading_create(vast_land *land, const vast_loading_desc *desc, vast_loading **out,
                                         vast_error *error);
/// Calls off the loads, waits for the jobs, and removes every cell. Pins and edits stay. If the land is destroyed
/// first, that does all this, and the loading's other calls give VAST_ERR_STALE. Threads: changes `loading` and its
/// land.
VAST_API void vast_loading_destroy(vast_loading *loading);

/// Once a frame: adds the cells that are ready, removes those that are not wanted, and loads more, the most urgent
/// first. It never waits for a job. With no jobs it finishes one load, if any can be, whatever the budget. A failed
/// load does not fail it. Threads: changes `loading` and its land.
VAST_API vast_result vast_loading_update(vast_loading *loading, const vast_observer *observers, size_t observer_count,
                                         double elapsed_s, vast_error *error);
/// Updates until every cell that is wanted within `radius_m` of an observer has loaded or failed: for a start, a
/// teleport or a change. INFINITY takes in every cell, pinned ones too. VAST_ERR_NOT_READY if some must wait for their
/// source; the others stay loaded. Threads: changes `loading` and its land.
VAST_API vast_result vast_loading_wait(vast_loading *loading, const vast_observer *observers, size_t observer_count,
                                       double radius_m, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
