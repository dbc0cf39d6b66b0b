/// A server's edits on each client's land: fellings, plantings, removed props and shapes.
///
/// The server has a sender for each client, and the client has a receiver. Packets go one way and receipts the other,
/// over a channel of yours that may lose, repeat and reorder both. See docs/shared-edits.md.
#ifndef VAST_LAND_SHARED_EDITS_H
#define VAST_LAND_SHARED_EDITS_H

#include <vast/land/edits.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_MIN_EDIT_PACKET = 128, VAST_MAX_EDIT_PACKET = 65536 };

/// What a client has, and what it lacks. Put the latest in each packet that the client sends, as it is: it has no byte
/// order. All zeros means that the client has not been heard from.
typedef struct vast_edit_receipt {
    uint8_t bytes[16];
} vast_edit_receipt;

// ---- On the server

/// Sends one client the edits that the land has, and then each one that is made.
typedef struct vast_edit_sender vast_edit_sender;

/// `session` is any number that differs each time that the server starts, such as the time. The land must outlive the
/// sender. Threads: changes `land`.
VAST_API vast_result vast_edit_sender_create(vast_land *land, uint64_t session, vast_edit_sender **out,
                                             vast_error *error);
/// Accepts NULL. Threads: changes `sender` and its land.
VAST_API void vast_edit_sender_destroy(vast_edit_sender *sender);
/// Once a tick, with the receipt that came last: writes the client's next packet, and sets `size`, which is zero if
/// there is nothing to send or the call fails. To send faster, call it again with an `elapsed_s` of zero.
/// `capacity` bounds the packet. It is at least VAST_MIN_EDIT_PACKET, and no less than in an earlier call. A cell or a
/// shape that is larger takes several packets. VAST_ERR_CORRUPT for a damaged receipt.
/// Threads: changes `sender` and its land.
VAST_API vast_result vast_edit_sender_write(vast_edit_sender *sender, const vast_edit_receipt *receipt,
                                            double elapsed_s, void *bytes, size_t capacity, size_t *size,
                                            vast_error *error);

// ---- On the client

/// Makes a land's edits those of a server, whatever it held before. While a land has one, an edit that is made on it
/// directly is a prediction: it shows at once, and is taken back unless the server makes it too.
typedef struct vast_edit_receiver vast_edit_receiver;

typedef struct vast_edit_receiver_desc {
    uint64_t struct_size;
    double prediction_s; ///< How long a prediction waits for the server. Default 2.
    /// Nonzero if the land's save is kept for this one server, to make joining quicker. Default: from now on the land
    /// is refused by a save that has edits, since the server's would replace the player's own.
    uint64_t may_be_saved;
    void *user; ///< For the hook.
    /// A plant has left a patch or joined it, as by `vast_land_fell` or `vast_land_plant`: upload it again. It must not
    /// change the land. Default: a cell that has a `user` loads again instead, which takes far longer.
    void (*edited)(void *user, const vast_land_change *change);
} vast_edit_receiver_desc;

/// `desc` may be NULL. The land must outlive the receiver. VAST_ERR_ARGUMENT if it has one already.
/// Threads: changes `land`.
VAST_API vast_result vast_edit_receiver_create(vast_land *land, const vast_edit_receiver_desc *desc,
                                               vast_edit_receiver **out, vast_error *error);
/// The land keeps its edits, and the predictions among them. Accepts NULL. Threads: changes `receiver` and its land.
VAST_API void vast_edit_receiver_destroy(vast_edit_receiver *receiver);
/// Checks a packet, and keeps it for the next update. One that is repeated or stale is ignored, with VAST_OK.
/// VAST_ERR_CORRUPT if it is cut off or damaged, VAST_ERR_LIMIT if it is over VAST_MAX_EDIT_PACKET, VAST_ERR_VERSION if
/// it is from a newer vast, and VAST_ERR_ARGUMENT if it is for a land with another layout.
/// Threads: changes `receiver`, and reads its land.
VAST_API vast_result vast_edit_receiver_read(vast_edit_receiver *receiver, const void *bytes, size_t size,
                                             vast_error *error);
/// Once a tick: makes the edits that have come, in cells that are loaded or not, takes back the predictions that have
/// waited too long, and writes the receipt. If memory runs out, the next update does what is left.
/// Threads: changes `receiver` and its land.
VAST_API vast_result vast_edit_receiver_update(vast_edit_receiver *receiver, double elapsed_s,
                                               vast_edit_receipt *receipt, vast_error *error);
/// Nonzero once the land has all the edits that the server had when they met. It is zero again for a while after the
/// server restarts. Threads: reads `receiver`.
VAST_API uint32_t vast_edit_receiver_has_joined(const vast_edit_receiver *receiver);

#ifdef __cplusplus
}
#endif
#endif
