// Getting a feed to one client: agreeing on a stream of numbered packets, and sending each until a receipt has it.
//
// A hello offers a new stream to a client that is on a stream that it names, and no edit is sent until a receipt has
// taken the offer. So nothing that an earlier server sent can be taken for news.
#include "base/hash.h"
#include "land/edit_feed.h"
#include "land/edit_journal.h"
#include "space/vector.h"

#include <math.h>
#include <string.h>

#define FIRST_ROUND_TRIP_S 0.15
#define LONGEST_ROUND_TRIP_S 2.0
#define LONGEST_BACKOFF_S 1.0
// Receipts that make no sense for less than this, or in so few calls, are taken to be late ones.
#define PATIENCE_S 1.0
enum { PATIENT_CALLS = 4, OFFERS_KEPT = 4, PROMPT_SENDS = 4 };

typedef struct unconfirmed {
    vasti_edit_bytes bytes;
    double sent_s;
    uint32_t sends;
    bool has_arrived;
} unconfirmed;

struct vast_edit_sender {
    vast_land *land;
    uint64_t seed; // Of its streams' names. It changes whenever one is closed.
    size_t capacity;
    double now_s, round_trip_s;

    uint32_t offers[OFFERS_KEPT]; // The newest is first.
    size_t offer_count;
    double first_offered_s, offered_s;

    bool is_open;
    uint32_t stream;
    double puzzled_s;
    vasti_feed feed;
    uint64_t first, end; // The numbers of the packets that are kept.
    unconfirmed packets[VASTI_PACKETS_IN_FLIGHT];
};

vast_result vast_edit_sender_create(vast_land *land, uint64_t session, vast_edit_sender **out, vast_error *error) {
    vast_edit_sender *sender = vasti_allocate(&land->host, 1, sizeof *sender, error);
    if (!sender)
        return VAST_ERR_MEMORY;
    if (vasti_journal_hold(land, error) != VAST_OK) {
        vasti_release(&land->host, sender, 1, sizeof *sender);
        return VAST_ERR_MEMORY;
    }
    sender->land = land;
    sender->seed = vasti_combine(vasti_mix(session), land->log->senders_made++);
    sender->round_trip_s = FIRST_ROUND_TRIP_S;
    *out = sender;
    return VAST_OK;
}

void vast_edit_sender_destroy(vast_edit_sender *sender) {
    if (!sender)
        return;
    vast_land *land = sender->land;
    vasti_feed_release(&sender->feed, &land->host);
    for (size_t i = 0; i < VASTI_PACKETS_IN_FLIGHT; i++)
        VASTI_RELEASE_ARRAY(&land->host, sender->packets[i].bytes);
    vasti_journal_let_go(land);
    vasti_release(&land->host, sender, 1, sizeof *sender);
}

static double timeout_s(const vast_edit_sender *s) {
    return 1.5 * s->round_trip_s + 0.02;
}

// A client that seems to have gone is tried less and less often.
static bool is_overdue(const vast_edit_sender *s, double sent_s, uint32_t sends) {
    const double backoff_s = vasti_min(((double)sends - PROMPT_SENDS) * timeout_s(s), LONGEST_BACKOFF_S);
    return s->now_s - sent_s > vasti_max(timeout_s(s), backoff_s);
}

// ---- Opening a stream

static void close_stream(vast_edit_sender *s) {
    vasti_feed_release(&s->feed, &s->land->host);
    s->seed = vasti_combine(s->seed, 0);
    s->is_open = false;
    s->offer_count = 0;
    s->first = s->end = 0;
    s->puzzled_s = 0;
}

static bool was_offered(const vast_edit_sender *s, uint32_t stream) {
    for (size_t i = 0; i < s->offer_count; i++)
        if (s->offers[i] == stream)
            return true;
    return false;
}

static vast_result open_stream(vast_edit_sender *s, const vasti_receipt *receipt, vast_error *error) {
    const vast_result result = vasti_feed_start(&s->feed, s->land, receipt->has_no_edits, error);
    if (result != VAST_OK) {
        vasti_feed_release(&s->feed, &s->land->host);
        return result;
    }
    s->is_open = true;
    s->stream = receipt->stream;
    // A lost hello makes the round trip seem far longer than it is.
    s->round_trip_s = vasti_clamp(s->now_s - s->first_offered_s, 0, 2 * s->round_trip_s);
    return VAST_OK;
}

static size_t write_hello(vast_edit_sender *s, uint32_t clients_stream, void *bytes) {
    const uint32_t stream = (uint32_t)vasti_combine(s->seed, clients_stream);
    if (!was_offered(s, stream)) {
        memmove(s->offers + 1, s->offers, (OFFERS_KEPT - 1) * sizeof *s->offers);
        s->offers[0] = stream;
        s->offer_count += s->offer_count < OFFERS_KEPT;
        s->first_offered_s = s->now_s;
    } else if (!is_overdue(s, s->offered_s, 1)) {
        return 0;
    }
    s->offered_s = s->now_s;
    vasti_packet_writer packet =
        vasti_packet_start(bytes, s->capacity, vasti_land_fingerprint(s->land), (vasti_packet_head){stream, 0});
    vasti_packet_put(&packet, &(vasti_message){.kind = VASTI_HELLO, .number = clients_stream});
    return vasti_packet_finish(&packet);
}

// ---- Receipts

static unconfirmed *packet_numbered(vast_edit_sender *s, uint64_t number) {
    return &s->packets[number % VASTI_PACKETS_IN_FLIGHT];
}

// A packet that went twice says nothing of the round trip (Karn and Partridge, 1987), except that it may have grown.
// Nor does one that went once and is overdue, since the server itself must have stalled.
static void note_arrival(vast_edit_sender *s, unconfirmed *packet) {
    if (packet->has_arrived)
        return;
    packet->has_arrived = true;
    const double taken_s = packet->sends == 1 ? vasti_min(s->now_s - packet->sent_s, timeout_s(s)) : timeout_s(s);
    s->round_trip_s = vasti_min(s->round_trip_s + (taken_s - s->round_trip_s) / 8, LONGEST_ROUND_TRIP_S);
}

static vast_result take_receipt(vast_edit_sender *s, const vasti_receipt *receipt, double elapsed_s,
                                vast_error *error) {
    const uint16_t confirmed = (uint16_t)(receipt->next - s->first);
    if (receipt->stream != s->stream || confirmed > s->end - s->first) {
        s->puzzled_s += vasti_min(elapsed_s, PATIENCE_S / PATIENT_CALLS);
        return VAST_OK;
    }
    s->puzzled_s = 0;
    for (uint16_t i = 0; i < confirmed; i++)
        note_arrival(s, packet_numbered(s, s->first++));
    for (uint64_t number = s->first + 1; number < s->end; number++)
        if (receipt->held >> (number - s->first - 1) & 1)
            note_arrival(s, packet_numbered(s, number));
    for (size_t i = 0; receipt->wanted >> i; i++)
        if (receipt->wanted >> i & 1)
            VASTI_TRY(vasti_feed_ask(&s->feed, &s->land->host, receipt->first_wanted + i, error));
    return VAST_OK;
}

// ---- Packets

// The first is sent again whatever was said of it, so that no false receipt can stop the stream.
static unconfirmed *find_overdue(vast_edit_sender *s) {
    for (uint64_t number = s->first; number < s->end; number++) {
        unconfirmed *packet = packet_numbered(s, number);
        if ((!packet->has_arrived || number == s->first) && is_overdue(s, packet->sent_s, packet->sends))
            return packet;
    }
    return NULL;
}

// Leaves `out` alone if there is no news, or no room to keep it.
static vast_result compose(vast_edit_sender *s, unconfirmed **out, vast_error *error) {
    if (s->end - s->first == VASTI_PACKETS_IN_FLIGHT || vasti_feed_is_idle(&s->feed, s->land))
        return VAST_OK;
    unconfirmed *packet = packet_numbered(s, s->end);
    VASTI_TRY(VASTI_RESERVE(&s->land->host, packet->bytes, s->capacity, error));
    vasti_packet_writer writer = vasti_packet_start(packet->bytes.items, s->capacity, vasti_land_fingerprint(s->land),
                                                    (vasti_packet_head){s->stream, (uint32_t)s->end});
    const vast_result result = vasti_feed_fill(&s->feed, s->land, &writer, error);
    if (!writer.message_count)
        return result;
    packet->bytes.count = vasti_packet_finish(&writer);
    packet->has_arrived = false;
    packet->sends = 0;
    packet->sent_s = -HUGE_VAL;
    s->end++;
    *out = packet;
    return result;
}

static vast_result check_call(const vast_edit_sender *s, double elapsed_s, size_t capacity, vast_error *error) {
    if (!(elapsed_s >= 0) || isinf(elapsed_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "elapsed_s is negative, infinite or NaN");
    if (capacity < VAST_MIN_EDIT_PACKET)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a packet of edits needs room for %d bytes, and has %zu",
                          VAST_MIN_EDIT_PACKET, capacity);
    if (capacity < s->capacity)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "the room for a packet has shrunk from %zu bytes to %zu, so one could not be sent again",
                          s->capacity, capacity);
    return VAST_OK;
}

vast_result vast_edit_sender_write(vast_edit_sender *sender, const vast_edit_receipt *receipt, double elapsed_s,
                                   void *bytes, size_t capacity, size_t *size, vast_error *error) {
    vasti_receipt own;
    *size = 0;
    VASTI_TRY(check_call(sender, elapsed_s, capacity, error));
    const vast_result heard = vasti_receipt_read(receipt, &own, error);
    if (heard != VAST_OK)
        return heard == VAST_ERR_NOT_FOUND ? VAST_OK : heard;
    sender->capacity = capacity < VAST_MAX_EDIT_PACKET ? capacity : VAST_MAX_EDIT_PACKET;
    sender->now_s += elapsed_s;
    if (!sender->is_open && !own.next && was_offered(sender, own.stream))
        VASTI_TRY(open_stream(sender, &own, error));
    if (sender->is_open)
        VASTI_TRY(take_receipt(sender, &own, elapsed_s, error));
    if (sender->is_open && (sender->puzzled_s > PATIENCE_S || vasti_feed_is_lost(&sender->feed, sender->land)))
        close_stream(sender);
    if (!sender->is_open) {
        *size = write_hello(sender, own.stream, bytes);
        return VAST_OK;
    }
    unconfirmed *packet = find_overdue(sender);
    if (!packet)
        VASTI_TRY(compose(sender, &packet, error));
    if (!packet)
        return VAST_OK;
    packet->sends++;
    packet->sent_s = sender->now_s;
    memcpy(bytes, packet->bytes.items, packet->bytes.count);
    *size = packet->bytes.count;
    return VAST_OK;
}
