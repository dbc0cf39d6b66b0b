// One plant of a range, from the store and its draw's record.
#include "land/soil.glsl"
#include "vast/wind.glsl"

layout(std430, binding = 0) readonly buffer Store { uvec4 store[]; };
layout(location = 8) in mat4 record; // Its last row has the step, the first plant in two halves, and the fade.

vast_decoded_plant plant_at(int index) { return vast_plant_decode(store[index], record[0].w); }
int first_plant() { return int(record[1].w) + (int(record[2].w) << 16); }

// Through view space, as any engine would go.
vec3 from_eye(vec3 in_patch) {
    precise vec3 in_view = mat3(record) * in_patch + record[3].xyz;
    precise vec3 offset = in_view - eye;
    return offset;
}

// How far the wind moves a point of a plant that is `share` of the way up it.
vec3 swayed(vast_decoded_plant plant, vec3 offset, float share) {
    const float sway = 0.02; // Of its height, so that it stays within the sway that model_species gives.
    mat3 axes = land_axes(offset);
    vec3 wind = axes * wind_direction * (sway * (shape.z - shape.y) * plant.scale);
    return vast_wind_sway(vast_wind_push(wind_phase + vec4(offset, 0), wind, axes[1]), share);
}

// No two plants are quite one colour.
vec3 plant_tint(vast_decoded_plant plant, vec3 root) {
    vec2 luck = vec2(plant.tag & 31u, plant.tag >> 5 & 31u) / 31.0 - 0.5;
    return (1.0 + 0.26 * luck.x) * vec3(1.0 + 0.2 * luck.y, 1.0 - 0.06 * luck.y, 1) * stand_tint(broad_noise(land_place(root), 0.0));
}
