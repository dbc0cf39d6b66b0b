// One plant of a range, from the store and its draw's record.
#include "vast/plant.glsl"

layout(std430, binding = 0) readonly buffer Store { uvec4 store[]; };
layout(location = 8) in mat4 record;

vast_plant plant_at(int index) { return vast_plant_decode(store[index], record[0].w); }
int first_plant() { return int(record[1].w) + (int(record[2].w) << 16); }

// Through view space, as any engine would go.
vec3 from_eye(vec3 in_patch) {
    precise vec3 in_view = mat3(record) * in_patch + record[3].xyz;
    precise vec3 offset = in_view - eye;
    return offset;
}

// No two plants are quite one colour.
vec3 plant_tint(vast_plant plant) {
    vec2 luck = vec2(plant.user & 31u, plant.user >> 5 & 31u) / 31 - 0.5;
    return (1 + 0.26 * luck.x) * vec3(1 + 0.2 * luck.y, 1 - 0.06 * luck.y, 1);
}
