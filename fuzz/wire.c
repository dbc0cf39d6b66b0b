// Any bytes are refused, or give entities that can be sent again, and that a client places somewhere sound.
// The input is tried as a packet, as one with its checksum mended, and as a run of packets that make a history: each a
// byte for its length, and that many bytes, to which a checksum is added.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vast/vast.h>

enum { CHECKSUM = 4, MOST_ENTITIES = 64, MOST_PIECES = 8 };

static void require(int claim) {
    if (!claim)
        abort();
}

static double sum_of(vast_dvec3 v) {
    return v.x + v.y + v.z;
}

static void require_sound(const vast_wire_entity *entity) {
    const vast_body *body = &entity->body;
    const vast_dquat q = body->rotation;
    const vast_look *look = &entity->walker.look;
    vast_pos copy;
    require(vast_pos_sum(&body->pos, &(vast_pos){0}, &copy) == VAST_OK);
    require(fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-9);
    require(isfinite(sum_of(body->velocity) + sum_of(body->spin) + sum_of(look->up) + look->pitch));
    require(entity->kind <= VAST_WIRE_WALKER && entity->walker.state <= VAST_WALKER_FLOATING);
}

// A writer refuses only what is past its stated range.
static void send_again(vast_wire_group group) {
    static uint8_t bytes[VAST_WIRE_MAX_BYTES];
    static vast_wire_entity again[MOST_ENTITIES];
    group.precision_m = group.precision_rad = 1e-6;
    group.precision_m_s = group.precision_rad_s = 1;
    for (size_t next = 0, size; next < group.count;) {
        const vast_wire_entity *first = &group.entities[next];
        const vast_result result = vast_wire_write(&group, &next, bytes, 512, &size, NULL);
        if (result == VAST_ERR_RANGE)
            return;
        vast_wire_group read = {.struct_size = sizeof read};
        require(result == VAST_OK && size <= 512);
        require(vast_wire_read(group.frames, bytes, size, again, MOST_ENTITIES, &read, NULL) == VAST_OK);
        require(first + read.count == group.entities + next);
        for (size_t i = 0; i < read.count; i++) {
            require(again[i].id == first[i].id && again[i].tag == first[i].tag && again[i].kind == first[i].kind);
            require(vast_dvec3_length(vast_pos_diff(&again[i].body.pos, &first[i].body.pos)) < 2e-6);
        }
    }
}

static void try_packet(const vast_frames *frames, vast_replicas *replicas, const uint8_t *bytes, size_t size,
                       double now_s) {
    static vast_wire_entity entities[MOST_ENTITIES];
    vast_wire_group group = {.struct_size = sizeof group};
    const vast_result read = vast_wire_read(frames, bytes, size, entities, MOST_ENTITIES, &group, NULL);
    const vast_result received = vast_replicas_receive(replicas, bytes, size, now_s, NULL);
    require(received == read || received == VAST_ERR_LIMIT);
    if (received != VAST_OK)
        return;
    send_again(group);
    const double offsets_s[] = {-1e9, -0.03, 0, 0.03, 1e9};
    for (size_t i = 0; i < group.count; i++) {
        vast_wire_entity found;
        vast_fixed time;
        require_sound(&entities[i]);
        if (vast_fixed_add(group.time, offsets_s[(i + size) % 5], &time) != VAST_OK)
            continue;
        if (vast_replicas_get(replicas, entities[i].id, time, NULL, &found, NULL) == VAST_OK)
            require_sound(&found);
        if (vast_replicas_get(replicas, entities[i].id, time, entities, &found, NULL) == VAST_OK)
            require_sound(&found);
    }
    vast_replicas_snapshot snapshot;
    require(vast_replicas_update(replicas, now_s, &snapshot, NULL) == VAST_OK && snapshot.count <= MOST_ENTITIES);
    for (size_t i = 0; i < snapshot.count; i++)
        require_sound(&snapshot.entities[i]);
}

// In a block of just its size, so that a sanitizer sees a read past its end.
static void try_with_checksum(const vast_frames *frames, vast_replicas *replicas, const uint8_t *data, size_t size,
                              double now_s) {
    uint8_t *bytes = malloc(size + CHECKSUM);
    if (!bytes)
        abort();
    memcpy(bytes, data, size);
    const uint64_t hash = vast_hash(0, data, size);
    for (size_t i = 0; i < CHECKSUM; i++)
        bytes[size + i] = (uint8_t)(hash >> 8 * i);
    try_packet(frames, replicas, bytes, size + CHECKSUM, now_s);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vast_frames *frames;
    vast_frame ship;
    vast_replicas *replicas;
    const vast_frame_motion motion = {sizeof motion, .velocity.x = 7800, .spin_axis.y = 1,
                                      .spin_period.lo = (uint64_t)60 << 32};
    require(vast_frames_create(NULL, &frames, NULL) == VAST_OK);
    require(vast_frames_add(frames, 1, (vast_frame){0}, &motion, &ship, NULL) == VAST_OK);
    const vast_replicas_desc desc = {sizeof desc, .frames = frames, .forget_s = 0.2, .max_entities = MOST_ENTITIES,
                                     .history = 4};
    require(vast_replicas_create(&desc, &replicas, NULL) == VAST_OK);
    try_packet(frames, replicas, data, size, 0);
    if (size > CHECKSUM)
        try_with_checksum(frames, replicas, data, size - CHECKSUM, 0);
    for (size_t at = 0, piece = 0; at < size && data[at] < size - at && piece < MOST_PIECES; at += data[at] + 1u)
        try_with_checksum(frames, replicas, data + at + 1, data[at], 0.06 * (double)piece++);
    vast_replicas_destroy(replicas);
    vast_frames_destroy(frames);
    return 0;
}
