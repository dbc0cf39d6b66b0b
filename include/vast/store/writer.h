/// Writing a pack, or patching one.
#ifndef VAST_STORE_WRITER_H
#define VAST_STORE_WRITER_H

#include <vast/store/pack.h>

#ifdef __cplusplus
extern "C" {
#endif

/// It gathers what it is given and compresses it on the host's threads, so a fault may be reported by a later call.
/// After any failure but VAST_ERR_ARGUMENT and VAST_ERR_LIMIT, only `destroy` may follow. The same calls write the same
/// file on any number of threads.
typedef struct vast_pack_writer vast_pack_writer;

/// Starts a pack in a file that is missing or empty. It is no pack until `vast_pack_writer_commit`; to replace an
/// old one safely, write beside it and rename. Threads: any.
VAST_API vast_result vast_pack_writer_create(const vast_host *host, const char *path, vast_pack_writer **out,
                                             vast_error *error);
/// Starts to change a pack where it lies, in time that does not grow with what stays. Until the commit it is the old
/// pack, through SQLite's journal beside it. VAST_ERR_IO if anyone has it open. Threads: any.
VAST_API vast_result vast_pack_writer_patch(const vast_host *host, const char *path, vast_pack_writer **out,
                                            vast_error *error);
/// Drops what was not committed. Threads: changes `writer`.
VAST_API void vast_pack_writer_destroy(vast_pack_writer *writer);

/// Give every tile of `vast_layout_tiles`, or, for a ring or an endless layout that is level, none; and those of
/// `vast_layout_inset_tiles`. A tile that is there already is replaced. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_tile(vast_pack_writer *writer, const vast_cell_key *key, const float *heights,
                                           vast_error *error);
/// Removes one tile, if it is there, as when an inset has gone. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_remove_tile(vast_pack_writer *writer, const vast_cell_key *key,
                                                  vast_error *error);
/// All the placed plants of one cell. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_placed(vast_pack_writer *writer, const vast_cell_key *key,
                                             const vast_placed *placed, vast_error *error);
/// What the species with this index looks like. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_model(vast_pack_writer *writer, size_t species, const vast_model *model,
                                            vast_error *error);
/// What the ground material with this index looks like. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_material(vast_pack_writer *writer, size_t material,
                                               const vast_material_look *look, vast_error *error);
/// One batch of shapes, under any number, so that a patch can change it and leave the others. A reader's `ground` has
/// the shapes of every batch. If the ground that is committed has any shapes, they replace all batches.
/// Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_shapes(vast_pack_writer *writer, int64_t batch, const vast_land_shape *shapes,
                                             size_t count, vast_error *error);
/// All the files of a cell of plants, of a named cell, or of the terrain's entry. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_files(vast_pack_writer *writer, const vast_cell_key *cell,
                                            const vast_cell_files *files, vast_error *error);
/// Sets the `stamp` of an entry, which it adds if need be. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_stamp(vast_pack_writer *writer, const vast_cell_key *key, uint64_t stamp,
                                            vast_error *error);
/// An entry as it stands, or NULL. It lasts until the writer is next changed. Threads: reads `writer`.
VAST_API const vast_pack_entry *vast_pack_writer_find(const vast_pack_writer *writer, const vast_cell_key *key);
/// Copies an entry and all that it stands for from another pack, checked but still compressed. If the reader of
/// `from` gives VAST_ERR_NOT_READY, a part may have been copied: make the same call again, before the commit.
/// Threads: changes `writer` and `from`.
VAST_API vast_result vast_pack_writer_copy(vast_pack_writer *writer, vast_pack *from, const vast_cell_key *key,
                                           vast_error *error);
/// Removes an entry and all that it stands for, if it is there. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_remove(vast_pack_writer *writer, const vast_cell_key *key, vast_error *error);
/// Writes `info` and makes the file a pack, on disk. Only `destroy` may follow. Threads: changes `writer`.
VAST_API vast_result vast_pack_writer_commit(vast_pack_writer *writer, const vast_pack_info *info, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
