#include "land/edit_feed.h"
#include "land/changes.h"
#include "land/edit_journal.h"

#include <string.h>

vast_result vasti_feed_start(vasti_feed *feed, const vast_land *land, bool sends_all, vast_error *error) {
    const vasti_shape_edits *shapes = &land->changes->shape_edits;
    feed->next_entry = land->log->journal->end;
    feed->sends_all = sends_all;
    VASTI_TRY(VASTI_RESERVE(&land->host, feed->shape_keys, shapes->all.count, error));
    for (size_t i = 0; i < shapes->all.count; i++)
        if (shapes->all.items[i].stored.size)
            feed->shape_keys.items[feed->shape_keys.count++] = shapes->all.items[i].key;
    feed->list_length = feed->shape_keys.count + land->log->cells.count;
    return VASTI_RESERVE(&land->host, feed->was_asked, sends_all ? 0 : (feed->list_length + 7) / 8, error);
}

static void drop_copy(vasti_feed *feed, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, feed->states);
    VASTI_RELEASE_ARRAY(host, feed->shape);
    feed->states = (vasti_plant_states){0};
    feed->shape = (vasti_edit_bytes){0};
    feed->key = (vast_cell_key){0};
    feed->sent = 0;
}

void vasti_feed_release(vasti_feed *feed, const vast_host *host) {
    drop_copy(feed, host);
    VASTI_RELEASE_ARRAY(host, feed->shape_keys);
    VASTI_RELEASE_ARRAY(host, feed->was_asked);
    VASTI_RELEASE_ARRAY(host, feed->asked);
    *feed = (vasti_feed){0};
}

bool vasti_feed_is_lost(const vasti_feed *feed, const vast_land *land) {
    return feed->next_entry < land->log->journal->first;
}

static bool is_listing(const vasti_feed *feed) {
    return feed->listed <= feed->list_length;
}

bool vasti_feed_is_idle(const vasti_feed *feed, const vast_land *land) {
    return !feed->key.grid && !is_listing(feed) && feed->next_entry == land->log->journal->end &&
           feed->answered == feed->asked.count;
}

vast_result vasti_feed_ask(vasti_feed *feed, const vast_host *host, size_t number, vast_error *error) {
    if (feed->sends_all || number >= feed->listed || number >= feed->list_length ||
        feed->was_asked.items[number / 8] >> number % 8 & 1)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(host, feed->asked, feed->asked.count + 1, error));
    feed->asked.items[feed->asked.count++] = (uint32_t)number;
    feed->was_asked.items[number / 8] |= (unsigned char)(1u << number % 8);
    return VAST_OK;
}

// The log never drops or moves a cell. Restored edits may name one that the land does not have, which gets grid zero.
static vast_cell_key key_numbered(const vasti_feed *feed, const vast_land *land, size_t number) {
    if (number < feed->shape_keys.count)
        return vasti_shape_edit_key(feed->shape_keys.items[number]);
    const vast_cell_key *key = &land->log->cells.items[number - feed->shape_keys.count].key;
    return vasti_land_has_cell(land, key) ? *key : (vast_cell_key){0};
}

// ---- Whole cells and shapes

static vast_result take_copy(vasti_feed *feed, const vast_land *land, const vast_cell_key *key, vast_error *error) {
    const vasti_shape_edit *shape = vasti_shape_edit_find(land, key);
    const vasti_edited *edited = vasti_edit_log_find(land->log, key);
    if (shape && shape->stored.size) {
        VASTI_TRY(VASTI_RESERVE(&land->host, feed->shape, shape->stored.size, error));
        memcpy(feed->shape.items, shape->stored.bytes, shape->stored.size);
        feed->shape.count = shape->stored.size;
    }
    VASTI_TRY(vasti_plant_states_of(land, edited ? &edited->list : NULL, &feed->states, error));
    feed->key = *key;
    return VAST_OK;
}

// Each returns whether the last of it fitted.
static bool send_shape(vasti_feed *feed, vasti_packet_writer *packet) {
    vasti_message part = {.kind = VASTI_SHAPE_PART,
                          .key = feed->key,
                          .number = (uint32_t)feed->shape.count,
                          .offset = feed->sent,
                          .size = feed->shape.count - feed->sent,
                          .bytes = feed->shape.count ? feed->shape.items + feed->sent : NULL};
    if (!vasti_packet_put(packet, &part))
        return false;
    feed->sent += part.size;
    return feed->sent == feed->shape.count;
}

static bool send_cell(vasti_feed *feed, vasti_packet_writer *packet) {
    for (; feed->sent < feed->states.count + 2; feed->sent++) {
        vasti_message message = {.kind = feed->sent ? VASTI_CELL_END : VASTI_CELL_START, .key = feed->key};
        if (feed->sent && feed->sent <= feed->states.count) {
            message.kind = VASTI_PLANT_STATE;
            message.state = feed->states.items[feed->sent - 1];
        }
        if (!vasti_packet_put(packet, &message))
            return false;
    }
    return true;
}

// ---- One step of each kind. `is_full` is set if the packet had no room for it.

static vast_result list_next(vasti_feed *feed, vast_land *land, vasti_packet_writer *packet, bool *is_full,
                             vast_error *error) {
    vasti_message message = {.kind = VASTI_LIST_END};
    if (feed->listed == feed->list_length) {
        *is_full = !vasti_packet_put(packet, &message);
    } else {
        message = (vasti_message){
            .kind = VASTI_LISTED, .key = key_numbered(feed, land, feed->listed), .number = (uint32_t)feed->listed};
        VASTI_TRY(vasti_land_digest(land, &message.key, &message.digest, error));
        if (message.digest && (feed->sends_all || feed->listed >= VASTI_MOST_LISTED))
            VASTI_TRY(take_copy(feed, land, &message.key, error));
        else if (message.digest)
            *is_full = !vasti_packet_put(packet, &message);
    }
    feed->listed += !*is_full;
    return VAST_OK;
}

// Its hash in the list will then take in the change.
static bool is_still_to_list(const vasti_feed *feed, const vast_land *land, const vast_cell_key *key) {
    if (feed->sends_all || !is_listing(feed))
        return false;
    const size_t number =
        feed->shape_keys.count + (size_t)(vasti_edit_log_find(land->log, key) - land->log->cells.items);
    return number >= feed->listed && number < feed->list_length;
}

static vast_result tell_next_change(vasti_feed *feed, const vast_land *land, vasti_packet_writer *packet, bool *is_full,
                                    vast_error *error) {
    const vasti_journal_entry *entry = vasti_journal_at(land->log->journal, feed->next_entry);
    const vasti_shape_edit *shape = vasti_shape_edit_find(land, &entry->key);
    // A shape that has changed again has a later entry.
    if (entry->key.grid == VAST_GRID_PLANTS)
        *is_full = !is_still_to_list(feed, land, &entry->key) &&
                   !vasti_packet_put(
                       packet, &(vasti_message){.kind = VASTI_PLANT_STATE, .key = entry->key, .state = entry->state});
    else if (entry->state.id == (shape ? shape->hash : 0))
        VASTI_TRY(take_copy(feed, land, &entry->key, error));
    feed->next_entry += !*is_full;
    return VAST_OK;
}

static vast_result answer_next(vasti_feed *feed, const vast_land *land, vast_error *error) {
    const vast_cell_key key = key_numbered(feed, land, feed->asked.items[feed->answered]);
    VASTI_TRY(take_copy(feed, land, &key, error));
    feed->answered++;
    return VAST_OK;
}

// Changes go first, so that no list is long enough for the journal to leave the client behind, and so that a cell is
// listed or copied only when the client knows all that led up to it.
vast_result vasti_feed_fill(vasti_feed *feed, vast_land *land, vasti_packet_writer *packet, vast_error *error) {
    for (bool is_full = false; !is_full && !vasti_feed_is_idle(feed, land);) {
        if (feed->key.grid) {
            is_full = !(feed->key.grid == VAST_GRID_SHAPES ? send_shape(feed, packet) : send_cell(feed, packet));
            if (!is_full)
                drop_copy(feed, &land->host);
        } else if (feed->next_entry != land->log->journal->end) {
            VASTI_TRY(tell_next_change(feed, land, packet, &is_full, error));
        } else if (is_listing(feed)) {
            VASTI_TRY(list_next(feed, land, packet, &is_full, error));
        } else {
            VASTI_TRY(answer_next(feed, land, error));
        }
    }
    return VAST_OK;
}
