// The tree of frames, and routes through it.
#include "base/trig.h"
#include "space/cell_map.h"
#include "space/fixed.h"
#include "space/motion.h"
#include "space/vector.h"

enum { ROOT = 0, ROUTE_CHUNK = 64 };

typedef struct node {
    vasti_motion motion;
    uint64_t key;
    uint32_t parent; // In a free slot, the next free slot.
    uint32_t children, generation;
    bool live;
} node;

struct vast_frames {
    vast_host host;
    VASTI_ARRAY(node) nodes;
    vasti_cell_map by_key;
    uint32_t first_free; // ROOT if there is none.
};

static vast_cell_key map_key(uint64_t key) {
    return (vast_cell_key){.x = (int64_t)key};
}

static vast_frame handle_of(const vast_frames *frames, uint32_t slot) {
    return (vast_frame){(uint64_t)frames->nodes.items[slot].generation << 32 | slot};
}

static vast_result resolve(const vast_frames *frames, vast_frame frame, uint32_t *slot, vast_error *error) {
    *slot = (uint32_t)frame.bits;
    if (*slot >= frames->nodes.count || !frames->nodes.items[*slot].live || handle_of(frames, *slot).bits != frame.bits)
        return vasti_fail(error, VAST_ERR_STALE, "the frame was removed, or belongs to another tree");
    return VAST_OK;
}

// A frame's attitude in the root. A frame on an orbit has fixed axes, so nothing above the nearest one counts.
static vasti_attitude attitude_of(const node *nodes, uint32_t slot, vast_fixed time) {
    vasti_attitude all = {.rotation.w = 1};
    for (; slot != ROOT; slot = nodes[slot].parent) {
        const vasti_motion *motion = &nodes[slot].motion;
        vasti_attitude own = vasti_motion_attitude(motion, time);
        all = (vasti_attitude){vasti_quat_multiply(own.rotation, all.rotation),
                               vasti_add(own.spin, vasti_rotate(own.rotation, all.spin))};
        if (vasti_motion_orbits(motion))
            return (vasti_attitude){vasti_quat_unit(vasti_quat_multiply(motion->axes, all.rotation)),
                                    vasti_rotate(motion->axes, all.spin)};
    }
    return all;
}

// An orbit takes the axes that its parent has at the motion's time, and keeps them however the parent turns.
static vast_result read_motion(const vast_frames *frames, uint32_t parent, const vast_frame_motion *theirs,
                               vasti_motion *kept, vast_error *error) {
    VASTI_TRY(vasti_motion_read(kept, theirs, error));
    if (vasti_motion_orbits(kept))
        kept->axes = attitude_of(frames->nodes.items, parent, kept->given.time).rotation;
    return VAST_OK;
}

vast_result vast_frames_create(const vast_host *host, vast_frames **out, vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_frames *frames = vasti_allocate(&own, 1, sizeof *frames, error);
    if (!frames)
        return VAST_ERR_MEMORY;
    frames->host = own;
    if (VASTI_RESERVE(&own, frames->nodes, 1, error) != VAST_OK) {
        vast_frames_destroy(frames);
        return VAST_ERR_MEMORY;
    }
    frames->nodes.items[frames->nodes.count++] = (node){.live = true};
    *out = frames;
    return VAST_OK;
}

void vast_frames_destroy(vast_frames *frames) {
    if (!frames)
        return;
    vast_host host = frames->host;
    VASTI_RELEASE_ARRAY(&host, frames->nodes);
    vasti_cell_map_release(&frames->by_key, &host);
    vasti_release(&host, frames, 1, sizeof *frames);
}

vast_result vast_frames_find(const vast_frames *frames, uint64_t key, vast_frame *out) {
    vast_cell_key lookup = map_key(key);
    size_t slot = vasti_cell_map_get(&frames->by_key, &lookup);
    if (slot == ROOT && key != 0)
        return VAST_ERR_NOT_FOUND;
    *out = handle_of(frames, (uint32_t)slot);
    return VAST_OK;
}

vast_result vast_frames_key(const vast_frames *frames, vast_frame frame, uint64_t *key, vast_frame *parent) {
    uint32_t slot;
    VASTI_TRY(resolve(frames, frame, &slot, NULL));
    if (key)
        *key = frames->nodes.items[slot].key;
    if (parent)
        *parent = handle_of(frames, frames->nodes.items[slot].parent);
    return VAST_OK;
}

vast_result vast_frames_add(vast_frames *frames, uint64_t key, vast_frame parent, const vast_frame_motion *motion,
                            vast_frame *out, vast_error *error) {
    node added = {.key = key, .live = true};
    vast_frame taken;
    VASTI_TRY(resolve(frames, parent, &added.parent, error));
    VASTI_TRY(read_motion(frames, added.parent, motion, &added.motion, error));
    if (vast_frames_find(frames, key, &taken) == VAST_OK)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "another frame has the key %llu", (unsigned long long)key);
    VASTI_TRY(VASTI_RESERVE(&frames->host, frames->nodes, frames->nodes.count + 1, error));
    VASTI_TRY(vasti_cell_map_reserve(&frames->by_key, &frames->host, frames->by_key.count + 1, error));

    node *nodes = frames->nodes.items;
    uint32_t slot = frames->first_free;
    if (slot == ROOT)
        slot = (uint32_t)frames->nodes.count++;
    else
        frames->first_free = nodes[slot].parent;
    added.generation = nodes[slot].generation + 1;
    nodes[slot] = added;
    nodes[added.parent].children++;
    vast_cell_key lookup = map_key(key);
    vasti_cell_map_put(&frames->by_key, &lookup, slot);
    *out = handle_of(frames, slot);
    return VAST_OK;
}

vast_result vast_frames_set(vast_frames *frames, vast_frame frame, vast_frame parent, const vast_frame_motion *motion,
                            vast_error *error) {
    uint32_t slot, parent_slot;
    vasti_motion checked = {0};
    VASTI_TRY(resolve(frames, frame, &slot, error));
    VASTI_TRY(resolve(frames, parent, &parent_slot, error));
    VASTI_TRY(read_motion(frames, parent_slot, motion, &checked, error));
    node *nodes = frames->nodes.items;
    if (slot == ROOT)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the root frame cannot move");
    for (uint32_t above = parent_slot; above != ROOT; above = nodes[above].parent)
        if (above == slot)
            return vasti_fail(error, VAST_ERR_ARGUMENT, "that parent would make a cycle of frames");
    nodes[nodes[slot].parent].children--;
    nodes[parent_slot].children++;
    nodes[slot].parent = parent_slot;
    nodes[slot].motion = checked;
    return VAST_OK;
}

vast_result vast_frames_reparent(vast_frames *frames, vast_frame frame, vast_frame parent, double gm, vast_fixed time,
                                 vast_error *error) {
    vast_body now = {.frame = frame};
    VASTI_TRY(vast_frames_transfer(frames, &now, parent, time, &now, error));
    if (gm != 0) {
        // An orbit's axes do not spin, so it takes the motion that the parent's own spin hides.
        vasti_attitude above = attitude_of(frames->nodes.items, (uint32_t)parent.bits, time);
        vast_dvec3 spin = vasti_unrotate(above.rotation, above.spin);
        now.velocity = vasti_add(now.velocity, vasti_cross(spin, vast_pos_to_metres(&now.pos)));
        now.spin = vasti_add(now.spin, spin);
    }
    vast_frame_motion motion = {
        .struct_size = sizeof motion, .time = time, .rotation = now.rotation, .spin_axis = now.spin};
    // A period that is past the range is no spin.
    if (vast_fixed_from_double(VASTI_TAU / vasti_length(now.spin), &motion.spin_period) != VAST_OK)
        motion.spin_period = (vast_fixed){0};
    vast_orbit orbit;
    if (gm == 0) {
        motion.pos = now.pos;
        motion.velocity = now.velocity;
    } else {
        VASTI_TRY(vast_orbit_from_state(gm, &now.pos, &now.velocity, time, &orbit, error));
        motion.orbit = &orbit;
    }
    return vast_frames_set(frames, frame, parent, &motion, error);
}

vast_result vast_frames_remove(vast_frames *frames, vast_frame frame, vast_error *error) {
    uint32_t slot;
    VASTI_TRY(resolve(frames, frame, &slot, error));
    node *gone = &frames->nodes.items[slot];
    if (slot == ROOT || gone->children)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the root, and a frame with children, cannot be removed");
    vast_cell_key lookup = map_key(gone->key);
    vasti_cell_map_remove(&frames->by_key, &lookup);
    frames->nodes.items[gone->parent].children--;
    gone->live = false;
    gone->parent = frames->first_free;
    frames->first_free = slot;
    return VAST_OK;
}

static size_t depth_of(const node *nodes, uint32_t slot) {
    size_t depth = 0;
    for (; slot != ROOT; slot = nodes[slot].parent)
        depth++;
    return depth;
}

static bool link_at(const node *nodes, uint32_t slot, vast_fixed time, vast_body *link) {
    const vasti_motion *motion = &nodes[slot].motion;
    vasti_attitude parent = attitude_of(nodes, vasti_motion_orbits(motion) ? nodes[slot].parent : ROOT, time);
    return vasti_motion_at(motion, &parent, time, link);
}

static bool route(const node *nodes, uint32_t from, uint32_t to, vast_fixed time, vast_body *body) {
    size_t from_depth = depth_of(nodes, from), to_depth = depth_of(nodes, to), descent = 0;
    vast_body link;
    for (uint32_t meet = to; from != meet;) {
        if (from_depth < to_depth - descent) {
            meet = nodes[meet].parent;
            descent++;
            continue;
        }
        if (!link_at(nodes, from, time, &link) || !vasti_body_to_parent(&link, body))
            return false;
        from = nodes[from].parent;
        from_depth--;
    }
    // Nodes know only their parents, so the way down is found from below, a stack buffer's worth at a time.
    while (descent) {
        uint32_t path[ROUTE_CHUNK], slot = to;
        for (size_t i = 0; i < descent; i++, slot = nodes[slot].parent)
            path[i % ROUTE_CHUNK] = slot;
        for (int i = 0; i < ROUTE_CHUNK && descent; i++) {
            if (!link_at(nodes, path[--descent % ROUTE_CHUNK], time, &link) || !vasti_body_to_child(&link, body))
                return false;
        }
    }
    return true;
}

vast_result vast_frames_transfer(const vast_frames *frames, const vast_body *body, vast_frame to, vast_fixed time,
                                 vast_body *out, vast_error *error) {
    VASTI_TRY(vasti_body_check(body, error));
    if (!vasti_fixed_valid(time))
        return vasti_fail(error, VAST_ERR_RANGE, "the time is past 2^94 s");
    vast_body moved = *body;
    moved.frame = to;
    moved.rotation = vasti_quat_unit(body->rotation);
    if (frames) {
        uint32_t from_slot, to_slot;
        VASTI_TRY(resolve(frames, body->frame, &from_slot, error));
        VASTI_TRY(resolve(frames, to, &to_slot, error));
        if (from_slot != to_slot && !route(frames->nodes.items, from_slot, to_slot, time, &moved))
            return vasti_fail(error, VAST_ERR_RANGE, "in that frame the position is " VASTI_RANGE_TEXT);
    } else if (body->frame.bits != to.bits) {
        return vasti_fail(error, VAST_ERR_ARGUMENT, "going from one frame to another needs their vast_frames");
    }
    *out = moved;
    return VAST_OK;
}
