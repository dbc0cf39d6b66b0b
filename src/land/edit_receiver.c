// A client's end of a stream: putting its packets in order, asking for the cells that differ, and writing receipts.
#include "base/desc.h"
#include "base/hash.h"
#include "land/changes.h"
#include "land/edit_inbox.h"

#include <math.h>
#include <string.h>

#define USUAL_PREDICTION_S 2.0

// What `listed` holds for a cell or a shape.
enum { IS_KEPT = 1, IS_WANTED = 2 };

typedef struct want {
    vast_cell_key key;
    uint32_t number;
} want;

// From a hello until the land has all that the server had then.
typedef struct joining {
    bool had_no_edits, has_list_ended;
    vasti_cell_map listed;
    VASTI_ARRAY(want) wants; // Some may have come since.
    size_t wants_left, next_want;
} joining;

struct vast_edit_receiver {
    vast_land *land;
    vasti_inbox inbox;
    uint32_t stream, offered_stream;
    bool is_open, has_offer, has_joined;
    joining join;

    uint64_t next;                                     // The number of the first packet that is not taken in,
    vasti_packet_reader rest;                          // and what is left of it, if memory ran out half way.
    vasti_edit_bytes packets[VASTI_PACKETS_IN_FLIGHT]; // Empty until they come.
    vast_cell_key shape_key;
    vasti_edit_bytes shape; // The parts that have come.
};

vast_result vast_edit_receiver_create(vast_land *land, const vast_edit_receiver_desc *desc, vast_edit_receiver **out,
                                      vast_error *error) {
    vast_edit_receiver_desc own;
    VASTI_READ(vast_edit_receiver_desc, &own, desc, error);
    if (!(own.prediction_s >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "prediction_s is negative or NaN");
    if (land->log->inbox)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the land already has a receiver");
    vast_edit_receiver *receiver = vasti_allocate(&land->host, 1, sizeof *receiver, error);
    if (!receiver)
        return VAST_ERR_MEMORY;
    receiver->land = land;
    receiver->inbox.prediction_s = vasti_or(own.prediction_s, USUAL_PREDICTION_S);
    receiver->inbox.listener = (vasti_patch_listener){own.user, own.edited};
    land->log->inbox = &receiver->inbox;
    land->log->is_unsavable |= !own.may_be_saved;
    *out = receiver;
    return VAST_OK;
}

static void release_list(vast_edit_receiver *r) {
    vasti_cell_map_release(&r->join.listed, &r->land->host);
    VASTI_RELEASE_ARRAY(&r->land->host, r->join.wants);
    r->join = (joining){.had_no_edits = r->join.had_no_edits, .has_list_ended = r->join.has_list_ended};
}

void vast_edit_receiver_destroy(vast_edit_receiver *receiver) {
    if (!receiver)
        return;
    const vast_host *host = &receiver->land->host;
    receiver->land->log->inbox = NULL;
    release_list(receiver);
    vasti_inbox_release(&receiver->inbox, host);
    for (size_t i = 0; i < VASTI_PACKETS_IN_FLIGHT; i++)
        VASTI_RELEASE_ARRAY(host, receiver->packets[i]);
    VASTI_RELEASE_ARRAY(host, receiver->shape);
    vasti_release(host, receiver, 1, sizeof *receiver);
}

uint32_t vast_edit_receiver_has_joined(const vast_edit_receiver *receiver) {
    return receiver->has_joined;
}

// ---- Packets

static vasti_edit_bytes *packet_ahead(vast_edit_receiver *r, uint32_t ahead) {
    return &r->packets[(r->next + ahead) % VASTI_PACKETS_IN_FLIGHT];
}

vast_result vast_edit_receiver_read(vast_edit_receiver *receiver, const void *bytes, size_t size, vast_error *error) {
    vasti_packet_head head;
    vasti_message first;
    VASTI_TRY(vasti_packet_check(receiver->land, bytes, size, &head, error));
    vasti_packet_reader reader = vasti_packet_open(bytes, size);
    if (vasti_packet_take(&reader, &first) && first.kind == VASTI_HELLO) {
        if (first.number == receiver->stream) {
            receiver->has_offer = true;
            receiver->offered_stream = head.stream;
        }
        return VAST_OK;
    }
    const uint32_t ahead = head.number - (uint32_t)receiver->next;
    vasti_edit_bytes *packet = packet_ahead(receiver, ahead);
    if (!receiver->is_open || head.stream != receiver->stream || ahead >= VASTI_PACKETS_IN_FLIGHT || packet->count)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&receiver->land->host, *packet, size, error));
    memcpy(packet->items, bytes, size);
    packet->count = size;
    return VAST_OK;
}

static void change_stream(vast_edit_receiver *r, uint32_t stream, bool is_open) {
    release_list(r);
    vasti_inbox_abandon_cells(r->land);
    for (size_t i = 0; i < VASTI_PACKETS_IN_FLIGHT; i++)
        r->packets[i].count = 0;
    r->rest = (vasti_packet_reader){0};
    r->next = 0;
    r->shape.count = 0;
    r->stream = stream;
    r->is_open = is_open;
    r->has_offer = r->has_joined = r->inbox.is_lost = false;
    r->join = (joining){.had_no_edits =
                            !r->inbox.cells.count && vast_land_edits_list(r->land, &(size_t){0}, &(vast_cell_key){0},
                                                                          &(uint64_t){0}) == VAST_ERR_NOT_FOUND};
}

// ---- Messages. Each may be taken again after a failure.

static vast_result take_listed(vast_edit_receiver *r, const vasti_message *message, vast_error *error) {
    const vast_host *host = &r->land->host;
    joining *join = &r->join;
    uint64_t digest;
    if (join->has_list_ended || vasti_cell_map_get(&join->listed, &message->key))
        return VAST_OK;
    VASTI_TRY(vasti_land_digest(r->land, &message->key, &digest, error));
    VASTI_TRY(vasti_cell_map_reserve(&join->listed, host, join->listed.count + 1, error));
    // While the inbox has something for a cell, the land's edits there are not what the client believes.
    const bool differs = digest != message->digest || vasti_cell_map_get(&r->inbox.by_key, &message->key);
    if (differs) {
        VASTI_TRY(VASTI_RESERVE(host, join->wants, join->wants.count + 1, error));
        join->wants.items[join->wants.count++] = (want){message->key, message->number};
        join->wants_left++;
    }
    vasti_cell_map_put(&join->listed, &message->key, differs ? IS_WANTED : IS_KEPT);
    return VAST_OK;
}

// For a cell or a shape that comes whole, whether or not it was asked for.
static vast_result note_arrival(vast_edit_receiver *r, const vast_cell_key *key, vast_error *error) {
    joining *join = &r->join;
    const size_t listed = vasti_cell_map_get(&join->listed, key);
    if (!listed && (join->has_list_ended || join->had_no_edits))
        return VAST_OK;
    VASTI_TRY(vasti_cell_map_reserve(&join->listed, &r->land->host, join->listed.count + 1, error));
    vasti_cell_map_put(&join->listed, key, IS_KEPT);
    join->wants_left -= listed == IS_WANTED;
    return VAST_OK;
}

// News of a cell that the list has not named means that the server had no edits there until now.
static vast_result take_state(vast_edit_receiver *r, const vasti_message *message, vast_error *error) {
    const joining *join = &r->join;
    if (!join->has_list_ended && !join->had_no_edits && !vasti_cell_map_get(&join->listed, &message->key)) {
        VASTI_TRY(vasti_inbox_empty_cell(r->land, &message->key, error));
        VASTI_TRY(note_arrival(r, &message->key, error));
    }
    return vasti_inbox_set_plant(r->land, &message->key, &message->state, error);
}

// Room is made as the bytes come, and not for the size that is claimed.
static vast_result take_shape_part(vast_edit_receiver *r, const vasti_message *part, vast_error *error) {
    if (part->offset && (part->offset != r->shape.count || !vasti_cell_equal(&part->key, &r->shape_key)))
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&r->land->host, r->shape, part->offset + part->size, error));
    VASTI_TRY(note_arrival(r, &part->key, error));
    if (part->size)
        memcpy(r->shape.items + part->offset, part->bytes, part->size);
    r->shape_key = part->key;
    r->shape.count = part->offset + part->size;
    if (r->shape.count != part->number)
        return VAST_OK;
    const vast_result result = vasti_inbox_set_shape(r->land, &part->key, &r->shape, error);
    if (result != VAST_OK)
        r->shape.count = part->offset;
    return result;
}

static vast_result take_message(vast_edit_receiver *r, const vasti_message *message, vast_error *error) {
    switch (message->kind) {
    case VASTI_LISTED:
        return take_listed(r, message, error);
    case VASTI_LIST_END:
        if (!r->join.has_list_ended && !r->join.had_no_edits)
            VASTI_TRY(vasti_inbox_clear_others(r->land, &r->join.listed, error));
        r->join.has_list_ended = true;
        return VAST_OK;
    case VASTI_CELL_START:
        VASTI_TRY(note_arrival(r, &message->key, error));
        return vasti_inbox_start_cell(r->land, &message->key, error);
    case VASTI_CELL_END:
        vasti_inbox_end_cell(r->land, &message->key);
        return VAST_OK;
    case VASTI_SHAPE_PART:
        return take_shape_part(r, message, error);
    case VASTI_PLANT_STATE:
        return take_state(r, message, error);
    default:
        return VAST_OK;
    }
}

static vast_result take_in_packets(vast_edit_receiver *r, vast_error *error) {
    for (vasti_edit_bytes *packet; (packet = packet_ahead(r, 0))->count; r->next++) {
        if (!r->rest.at)
            r->rest = vasti_packet_open(packet->items, packet->count);
        vasti_message message;
        for (vasti_packet_reader reader = r->rest; vasti_packet_take(&reader, &message); r->rest = reader)
            VASTI_TRY(take_message(r, &message, error));
        r->rest = (vasti_packet_reader){0};
        packet->count = 0;
    }
    return VAST_OK;
}

// ---- Receipts

static bool is_still_wanted(const joining *join, const want *w) {
    return vasti_cell_map_get(&join->listed, &w->key) == IS_WANTED;
}

// Receipts go round the wants until each has come, so a lost one needs no more care.
static void ask(joining *join, vasti_receipt *receipt) {
    want *wants = join->wants.items;
    if (!join->wants_left)
        return;
    while (join->next_want < join->wants.count && !is_still_wanted(join, &wants[join->next_want]))
        join->next_want++;
    if (join->next_want == join->wants.count) {
        size_t kept = 0;
        for (size_t i = 0; i < join->wants.count; i++)
            if (is_still_wanted(join, &wants[i]))
                wants[kept++] = wants[i];
        join->wants.count = kept;
        join->next_want = 0;
    }
    receipt->first_wanted = wants[join->next_want].number;
    for (; join->next_want < join->wants.count; join->next_want++) {
        const uint32_t past = wants[join->next_want].number - receipt->first_wanted;
        if (past >= VASTI_WANTS_A_RECEIPT)
            break;
        receipt->wanted |= 1u << past;
    }
}

static vast_edit_receipt write_receipt(vast_edit_receiver *r) {
    vasti_receipt receipt = {.stream = r->stream, .next = (uint16_t)r->next};
    for (uint32_t ahead = 1; ahead < VASTI_PACKETS_IN_FLIGHT; ahead++)
        receipt.held |= (uint32_t)(packet_ahead(r, ahead)->count != 0) << (ahead - 1);
    receipt.has_no_edits = r->join.had_no_edits && !r->next;
    ask(&r->join, &receipt);
    return vasti_receipt_write(&receipt);
}

static vast_result catch_up(vast_edit_receiver *r, vast_error *error) {
    bool has_more;
    VASTI_TRY(take_in_packets(r, error));
    VASTI_TRY(vasti_inbox_apply(r->land, &has_more, error));
    if (r->has_joined || has_more || !r->join.has_list_ended || r->join.wants_left || r->shape.count)
        return VAST_OK;
    r->has_joined = true;
    release_list(r);
    vasti_land_redo_strays(r->land);
    return VAST_OK;
}

vast_result vast_edit_receiver_update(vast_edit_receiver *receiver, double elapsed_s, vast_edit_receipt *receipt,
                                      vast_error *error) {
    if (!(elapsed_s >= 0) || isinf(elapsed_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "elapsed_s is negative, infinite or NaN");
    receiver->inbox.now_s += elapsed_s;
    // A stream that the server does not know makes it offer a new one.
    if (receiver->has_offer)
        change_stream(receiver, receiver->offered_stream, true);
    else if (receiver->inbox.is_lost && receiver->is_open)
        change_stream(receiver, (uint32_t)vasti_combine(receiver->stream, 0), false);
    const vast_result result = catch_up(receiver, error);
    *receipt = write_receipt(receiver);
    return result;
}
