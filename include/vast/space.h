/// Exact positions, the frames they live in, and the origins that turn them into small floats.
///
/// Metres, seconds and radians. Quaternions are x, y, z, w; one that is all zero reads as no rotation, and others are
/// normalised. Matrices are column-major.
#ifndef VAST_SPACE_H
#define VAST_SPACE_H

#include <vast/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Exact numbers

/// A two's complement count of 2^-32: metres or seconds. Valid below ±2^94, so that any difference fits.
typedef struct vast_fixed {
    uint64_t lo;
    int64_t hi;
} vast_fixed;
typedef struct vast_pos {
    vast_fixed x, y, z;
} vast_pos;
typedef struct vast_dvec3 {
    double x, y, z;
} vast_dvec3;
typedef struct vast_vec3 {
    float x, y, z;
} vast_vec3;
typedef struct vast_dquat {
    double x, y, z, w;
} vast_dquat;
typedef struct vast_quat {
    float x, y, z, w;
} vast_quat;

/// The nearest step, ties to even. VAST_ERR_ARGUMENT for a NaN, VAST_ERR_RANGE for too large a value.
VAST_API vast_result vast_fixed_from_double(double value, vast_fixed *out);
/// The nearest double.
VAST_API double vast_fixed_to_double(vast_fixed value);

/// `pos` moved by `metres`, to the nearest step. `out` may be `pos`. Fails as `vast_fixed_from_double` does.
VAST_API vast_result vast_pos_add(const vast_pos *pos, const vast_dvec3 *metres, vast_pos *out);
/// a + b, exactly. `out` may be either. VAST_ERR_RANGE if the sum leaves the range.
VAST_API vast_result vast_pos_sum(const vast_pos *a, const vast_pos *b, vast_pos *out);
/// a − b in metres: the nearest doubles.
VAST_API vast_dvec3 vast_pos_diff(const vast_pos *a, const vast_pos *b);
/// (pos − origin) · units_per_m for `count` positions, within 1 ulp. The same bits with and without AVX2.
VAST_API void vast_pos_to_local(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count,
                                vast_vec3 *out);

// ---- Text

enum { VAST_FIXED_TEXT_SIZE = 48, VAST_POS_TEXT_SIZE = 3 * VAST_FIXED_TEXT_SIZE };

/// Reads a sum of lengths, such as `26000ly+1.5mm` or `-2.5e3`, to the nearest step. A bare number is metres.
/// Units: nm um µm mm cm m km in ft mi au ly kly Mly Gly pc kpc Mpc Gpc. Ignores the locale.
VAST_API vast_result vast_length_parse(const char *text, vast_fixed *out, vast_error *error);
/// Reads three lengths with commas between them.
VAST_API vast_result vast_pos_parse(const char *text, vast_pos *out, vast_error *error);
/// Writes the shortest decimal that reads back as `value`. `text` holds VAST_FIXED_TEXT_SIZE bytes.
VAST_API void vast_fixed_format(vast_fixed value, char *text);
/// Writes `x,y,z` in metres, which reads back exactly. `text` holds VAST_POS_TEXT_SIZE bytes.
VAST_API void vast_pos_format(const vast_pos *pos, char *text);

// ---- Frames

/// A tree of frames of reference.
typedef struct vast_frames vast_frames;
/// Slot and generation, so that a stale one is refused. All zero is the root, whose key is 0.
typedef struct vast_frame {
    uint64_t bits;
} vast_frame;

/// How a frame moves in its parent. It is a function of time: nothing is stepped, so nothing drifts.
typedef struct vast_motion {
    uint64_t struct_size;
    vast_fixed time; ///< The instant at which `pos` and `rotation` hold.
    vast_pos pos;
    vast_dquat rotation;
    vast_dvec3 velocity;    ///< Metres a second.
    vast_dvec3 spin_axis;   ///< In the parent's axes; any length. Right-handed.
    vast_fixed spin_period; ///< Seconds for one turn. Default: no spin.
} vast_motion;

/// Where something is, and how it moves, as seen in one frame.
typedef struct vast_body {
    vast_frame frame;
    vast_pos pos;
    vast_dquat rotation;
    vast_dvec3 velocity; ///< Metres a second.
    vast_dvec3 spin;     ///< Radians a second, about the frame's axes.
} vast_body;

VAST_API vast_result vast_frames_create(const vast_host *host, vast_frames **out, vast_error *error);
VAST_API void vast_frames_destroy(vast_frames *frames);
/// Adds a frame under a key that no other has. Use the same key on every machine. NULL `motion` is at rest.
VAST_API vast_result vast_frames_add(vast_frames *frames, uint64_t key, vast_frame parent, const vast_motion *motion,
                                     vast_frame *out, vast_error *error);
/// Replaces a frame's parent and motion. A cycle is refused.
VAST_API vast_result vast_frames_set(vast_frames *frames, vast_frame frame, vast_frame parent,
                                     const vast_motion *motion, vast_error *error);
/// Removes a frame that has no children.
VAST_API vast_result vast_frames_remove(vast_frames *frames, vast_frame frame, vast_error *error);
/// The frame with this key, or VAST_ERR_NOT_FOUND.
VAST_API vast_result vast_frames_find(const vast_frames *frames, uint64_t key, vast_frame *out);
/// The same body as frame `to` sees it at `time`. The route goes no higher than the nearest common ancestor, so the
/// distance to the root costs no precision. `out` may be `body`. `frames` may be NULL if `to` is the body's frame.
VAST_API vast_result vast_frames_transfer(const vast_frames *frames, const vast_body *body, vast_frame to,
                                          vast_fixed time, vast_body *out, vast_error *error);

// ---- Origins and shifts

/// What floats are measured from. View space has its zero at `pos`, its axes turned by `rotation`, and `units_per_m`
/// units to the metre. Whoever keeps floats keeps a copy of the origin that they belong to.
typedef struct vast_origin {
    vast_frame frame;
    vast_pos pos;
    vast_dquat rotation;
    double units_per_m;
    vast_dvec3 velocity; ///< Metres a second, in the frame.
    vast_fixed time;     ///< The instant at which `pos` holds.
    uint64_t epoch;      ///< How many shifts its view has made.
} vast_origin;

/// A position in the origin's frame, in view space.
VAST_API vast_dvec3 vast_origin_to_view(const vast_origin *origin, const vast_pos *pos);
/// A point of view space, as a position in the origin's frame.
VAST_API vast_result vast_origin_from_view(const vast_origin *origin, const vast_dvec3 *point, vast_pos *out);
/// The 4×4 matrix from an object's own metres to view space. NULL `rotation` is none.
VAST_API void vast_origin_matrix(const vast_origin *origin, const vast_pos *pos, const vast_dquat *rotation,
                                 float *matrix);
/// The same origin as frame `to` sees it at `time`, for use with positions in that frame. `out` may be `origin`.
VAST_API vast_result vast_origin_transfer(const vast_frames *frames, const vast_origin *origin, vast_frame to,
                                          vast_fixed time, vast_origin *out, vast_error *error);

/// The map from one view space to another at one instant: new = scale · rotation(old) + offset.
typedef struct vast_shift {
    vast_dquat rotation;
    vast_dvec3 offset; ///< New view units.
    double scale;
    vast_dvec3 velocity; ///< Of the old origin, in new view units a second.
    vast_dvec3 spin;     ///< Of the old axes, in radians a second about the new.
    uint64_t epochs;     ///< How many shifts this spans. 0: the origin has not shifted.
} vast_shift;

/// The shift from any origin to any other. `frames` may be NULL if they share a frame.
VAST_API vast_result vast_shift_between(const vast_frames *frames, const vast_origin *from, const vast_origin *to,
                                        vast_fixed time, vast_shift *out, vast_error *error);
/// A point of the old view space, in the new.
VAST_API vast_dvec3 vast_shift_point(const vast_shift *shift, const vast_dvec3 *point);

// ---- Views

/// One observer's origin, and the policy that moves it. Any number share a world.
typedef struct vast_view vast_view;

enum {
    VAST_FOLLOW_BOUNDARY = 0, ///< The origin jumps to the focus when that strays past the boundary.
    VAST_FOLLOW_ALWAYS = 1,   ///< The focus is the origin.
    VAST_FOLLOW_NEVER = 2     ///< Only `vast_view_move` shifts.
};

typedef struct vast_view_desc {
    uint64_t struct_size;
    const vast_host *host;
    const vast_frames *frames; ///< Must outlive the view. Default: there is only the root.
    const vast_origin *origin; ///< Where it starts. Default: the root's zero, one unit a metre.
    double boundary;           ///< How far the focus strays before the origin follows, in view units. Default 1024.
    uint64_t follow;           ///< VAST_FOLLOW_*.
} vast_view_desc;

VAST_API vast_result vast_view_create(const vast_view_desc *desc, vast_view **out, vast_error *error);
VAST_API void vast_view_destroy(vast_view *view);
/// The origin as of the last update. The pointer lasts as long as the view, and what it points to changes.
VAST_API const vast_origin *vast_view_origin(const vast_view *view);
/// Applies the policy to `focus`, usually the camera, which may be in any frame. The origin stays in its own.
/// `shift` may be NULL; it gets the map for kept floats, with `epochs` 0 if there was no shift. Does not allocate.
VAST_API vast_result vast_view_update(vast_view *view, const vast_body *focus, vast_fixed time, vast_shift *shift,
                                      vast_error *error);
/// Shifts to any origin, in any frame and at any scale. The view keeps counting its own epochs.
VAST_API vast_result vast_view_move(vast_view *view, const vast_origin *to, vast_fixed time, vast_shift *shift,
                                    vast_error *error);

// ---- Cameras

/// Keeps the points with x·px + y·py + z·pz + d ≥ 0.
typedef struct vast_plane {
    float x, y, z, d;
} vast_plane;

/// The range of clip-space z/w. Reversed Z is either, with the ends swapped, and needs no name of its own.
enum { VAST_DEPTH_ZERO_TO_ONE = 0, VAST_DEPTH_MINUS_ONE_TO_ONE = 1 };
enum { VAST_MAX_PLANES = 16 };

/// Writes up to six unit planes of a view-projection matrix, and returns how many. One at infinity is left out.
VAST_API size_t vast_planes_from_matrix(const float *view_projection, uint32_t depth, vast_plane *planes);

/// What culling needs to know. It names no up and no handedness.
typedef struct vast_camera {
    uint64_t struct_size;
    const vast_origin *origin; ///< In the frame of what is culled. Default: that frame's zero, one unit a metre.
    const vast_plane *planes;  ///< In view space. Normals of any length.
    size_t plane_count;        ///< Up to VAST_MAX_PLANES. With none, only distance culls.
    vast_vec3 pos;             ///< Where distances are measured from, in view space.
    float detail;              ///< Multiplies every LOD and draw distance. Default 1.
} vast_camera;

// ---- Cells

typedef struct vast_cell_key {
    uint32_t grid;  ///< The host's number for the grid, or for a family of cells that stand alone.
    uint32_t level; ///< Each level doubles the cell's size.
    int64_t x, y, z;
} vast_cell_key;

/// Boxes of one size, with cell 0, 0, 0 starting at `origin`.
typedef struct vast_grid {
    vast_pos origin;
    vast_dvec3 cell_m; ///< Size at level 0, taken to the nearest step. Zero leaves that axis whole: a 2D grid.
} vast_grid;

/// A surface at one point.
typedef struct vast_ground {
    double height_m;
    double slope; ///< Rise over run, the steepest way.
} vast_ground;

/// Sets the indices of `key` to the cell of its level that holds `pos`. `offset_m`, if not NULL, gets `pos` less the
/// cell's corner. Exact at any distance; VAST_ERR_RANGE if an index would pass 64 bits.
VAST_API vast_result vast_grid_locate(const vast_grid *grid, const vast_pos *pos, vast_cell_key *key,
                                      vast_dvec3 *offset_m);
/// The lowest corner of a cell.
VAST_API vast_result vast_grid_corner(const vast_grid *grid, const vast_cell_key *key, vast_pos *out);

#ifdef __cplusplus
}
#endif
#endif
