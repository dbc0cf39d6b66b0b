// The 16 bytes of a plant. docs/foliage.md has the table; shaders/vast/plant.glsl and plant_lanes.h read the same
// bits.
#ifndef VASTI_PLANT_H
#define VASTI_PLANT_H

#include "space/vector.h"

#include <string.h>
#include <vast/foliage.h>

#define VASTI_SCALE_BIAS ((127u - 8) << 23) // The 16 bits are the middle of a float, starting at 2^-8.
#define VASTI_MIN_SCALE 0x1p-8f
#define VASTI_MAX_SCALE 255.f
enum { VASTI_SUBCELL_STEPS = 65536 };

// `steps` counts from the patch's corner, and the bits above its low 16 are the subcell.
static inline uint32_t vasti_subcell_code(const uint32_t steps[3]) {
    return steps[2] >> 16 << 11 | steps[0] >> 16 << 6 | steps[1] >> 16;
}

static inline uint32_t vasti_subcell_along(uint32_t code, int axis) {
    return axis == 0 ? code >> 6 & 31 : axis == 1 ? code & 63 : code >> 11;
}

// The rotation is kept as modified Rodrigues parameters: the quaternion, projected into the unit ball from w = −1.
// Any bits decode to a unit quaternion, with no branch or square root.
static inline vast_plant vasti_plant_pack(const uint32_t steps[3], const vast_placement *plant) {
    vast_quat rotation = plant->rotation;
    float scale = plant->scale == 0 ? 1 : plant->scale;
    vast_dquat q = vasti_quat_unit((vast_dquat){rotation.x, rotation.y, rotation.z, rotation.w});
    double project = 1 / (q.w < 0 ? q.w - 1 : q.w + 1);
    uint32_t x = (uint32_t)(q.x * project * 1023 + 1024.5), y = (uint32_t)(q.y * project * 1023 + 1024.5),
             z = (uint32_t)(q.z * project * 511 + 512.5), scale_bits;
    memcpy(&scale_bits, &scale, sizeof scale_bits);
    return (vast_plant){{(steps[0] & 0xffff) | steps[1] << 16, (steps[2] & 0xffff) | vasti_subcell_code(steps) << 16,
                         x | y << 11 | z << 22, (scale_bits - VASTI_SCALE_BIAS + 1024) >> 11 | plant->tag << 16}};
}

static inline void vasti_plant_steps(const vast_plant *plant, uint32_t steps[3]) {
    uint32_t a = plant->words[0], b = plant->words[1];
    steps[0] = (a & 0xffff) | (b >> 6 & 0x1f0000);
    steps[1] = a >> 16 | (b & 0x3f0000);
    steps[2] = (b & 0xffff) | (b >> 11 & 0x1f0000);
}

static inline vast_vec3 vasti_plant_pos(const vast_plant *plant, float step_m) {
    uint32_t steps[3];
    vasti_plant_steps(plant, steps);
    return (vast_vec3){(float)steps[0] * step_m, (float)steps[1] * step_m, (float)steps[2] * step_m};
}

static inline vast_quat vasti_plant_rotation(const vast_plant *plant) {
    uint32_t bits = plant->words[2];
    float x = ((float)(bits & 2047) - 1024) * (1.f / 1023), y = ((float)(bits >> 11 & 2047) - 1024) * (1.f / 1023),
          z = ((float)(bits >> 22) - 512) * (1.f / 511);
    float lift = 2 / (x * x + y * y + z * z + 1);
    return (vast_quat){x * lift, y * lift, z * lift, lift - 1};
}

static inline float vasti_plant_scale(const vast_plant *plant) {
    uint32_t bits = ((plant->words[3] & 0xffff) << 11) + VASTI_SCALE_BIAS;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

// In the patch's metres. The vector kernel repeats these operations in this order.
static inline vast_sphere vasti_plant_sphere(const vast_plant *plant, float step_m, const vast_sphere *model) {
    vast_vec3 p = vasti_plant_pos(plant, step_m), c = model->centre;
    vast_quat q = vasti_plant_rotation(plant);
    float scale = vasti_plant_scale(plant);
    vast_vec3 t = {2 * (q.y * c.z - q.z * c.y), 2 * (q.z * c.x - q.x * c.z), 2 * (q.x * c.y - q.y * c.x)};
    return (vast_sphere){{p.x + scale * (c.x + q.w * t.x + (q.y * t.z - q.z * t.y)),
                          p.y + scale * (c.y + q.w * t.y + (q.z * t.x - q.x * t.z)),
                          p.z + scale * (c.z + q.w * t.z + (q.x * t.y - q.y * t.x))},
                         scale * model->radius};
}

static inline vast_sphere vasti_sphere_to_view(vast_sphere s, const float *m, float units_per_m) {
    vast_vec3 c = s.centre;
    return (vast_sphere){{m[0] * c.x + m[4] * c.y + m[8] * c.z + m[12], m[1] * c.x + m[5] * c.y + m[9] * c.z + m[13],
                          m[2] * c.x + m[6] * c.y + m[10] * c.z + m[14]},
                         s.radius * units_per_m};
}

#endif
