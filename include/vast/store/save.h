/// Saves: a land's edits and the game's own data, which change together or not at all. See docs/saves.md.
#ifndef VAST_STORE_SAVE_H
#define VAST_STORE_SAVE_H

#include <vast/store/pack.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_SAVE_VERSION = 2 };

/// One open save.
typedef struct vast_save vast_save;

/// Opens the save of the world with this `world_id`, from any of its packs, or starts one if there is no such file. It
/// reads and checks all of it now, and keeps it in memory, compressed. Until it is closed, anyone else who opens it
/// gets VAST_ERR_IO. Threads: any.
VAST_API vast_result vast_save_open(const vast_host *host, const char *path, uint64_t world_id, vast_save **out,
                                    vast_error *error);
/// Opens a save of any world only to read it, as for a menu. It gives the last commit, and goes on giving that. A game
/// may have the save open meanwhile, and is never held up. Threads: any.
VAST_API vast_result vast_save_peek(const vast_host *host, const char *path, vast_save **out, vast_error *error);
/// What was not committed is not saved. Threads: changes `save`.
VAST_API void vast_save_close(vast_save *save);
/// The `world_id` that it was started with. Threads: reads `save`.
VAST_API uint64_t vast_save_world_id(const vast_save *save);

/// What has been committed to a save.
typedef struct vast_save_counts {
    uint64_t struct_size; ///< Set by the caller.
    uint64_t fellings, plantings;
    uint64_t shapes;         ///< Those that were set while the land ran.
    uint64_t removed_shapes; ///< Of the world's own.
    uint64_t items;
} vast_save_counts;

/// It needs no land and no pack. Threads: changes `save`.
VAST_API vast_result vast_save_count(vast_save *save, vast_save_counts *counts, vast_error *error);

/// Gives the saved edits to a new land, before it loads any cell. After a failure it may have some of them.
/// Threads: changes `save` and `land`.
VAST_API vast_result vast_save_restore(vast_save *save, vast_land *land, vast_error *error);
/// Makes the save hold the land as it is now, with whatever was staged and the game's `items`, and returns once they
/// are on the disk. An item replaces the one with its name, or removes it if `bytes` is NULL. `land` may be NULL, and
/// may go to any number of saves; one that was never restored, staged or committed is refused by a save that has edits.
/// After a failure the save is as it was, and the call may be tried again. VAST_ERR_IO if a different file has been put
/// in its place. Threads: changes `save` and `land`.
VAST_API vast_result vast_save_commit(vast_save *save, vast_land *land, const vast_file *items, size_t item_count,
                                      vast_error *error);
/// Copies what `vast_save_commit` would write now, and touches no file. The next commit writes it, so that one may run
/// on another thread, with a NULL land, while the land goes on changing. It stays staged until a commit succeeds.
/// Threads: changes `save` and `land`.
VAST_API vast_result vast_save_stage(vast_save *save, vast_land *land, const vast_file *items, size_t item_count,
                                     vast_error *error);
/// Replaces all that `to` holds or has staged with what has been committed to `from`, items and all.
/// Threads: changes `from` and `to`.
VAST_API vast_result vast_save_copy(vast_save *from, vast_save *to, vast_error *error);

/// An item, which lasts until the next call on this save. VAST_ERR_NOT_FOUND if there is none. Threads: changes `save`.
VAST_API vast_result vast_save_get(vast_save *save, const char *name, vast_file *out, vast_error *error);
/// Gives every item to `visit`, in no useful order, and stops at a result other than VAST_OK. `visit` must not call
/// this save. Threads: changes `save`.
VAST_API vast_result vast_save_each(vast_save *save, vast_result (*visit)(void *user, const vast_file *item),
                                    void *user, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
