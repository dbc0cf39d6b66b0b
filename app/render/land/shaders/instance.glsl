// One plant of a range, from the table and its draw's record. With CULLED, one draw has plants of many ranges.
#ifdef CULLED
layout(std430, binding = 1) readonly buffer Records { mat4 records[]; };
mat4 record;
#else
#include "gpu/shaders/draw_record.glsl"
#endif
#include "gpu/shaders/table.glsl"
#include "render/land/shaders/soil.glsl"
#include "vast/wind.glsl"

// The record's last row has the step, the first plant in two halves, and the fade.
int first_plant() { return int(record[1].w) + (int(record[2].w) << 16); }

// Through view space, as any engine would go.
vec3 from_eye(vec3 in_patch) {
    precise vec3 in_view = mat3(record) * in_patch + record[3].xyz;
    precise vec3 offset = in_view - lens_pos;
    return offset;
}

// Each sinks away at a distance of its own, while the ground takes on the forest's colour. A prop only fades.
vast_decoded_plant plant_at(int index) {
    vast_decoded_plant plant = vast_plant_decode(table_row(first_plant() + index), record[0].w);
    float last_m = reach_m * (0.7 + 0.3 * float(plant.tag >> 10) / 63.0);
    plant.scale *= shape.w * clamp((last_m - length(from_eye(plant.pos))) / (0.08 * reach_m), is_prop, 1.0);
    return plant;
}

#ifdef CULLED
// By the number of its record, and its own in that range.
vast_decoded_plant kept_plant(vec2 numbers) {
    record = records[int(numbers.x)];
    return plant_at(int(numbers.y));
}
#endif

vec3 into_model(vast_decoded_plant plant, vec3 direction) {
    return vast_rotate(vec4(-plant.rotation.xyz, plant.rotation.w), direction * mat3(record));
}

vec3 billboard_to_eye(vast_decoded_plant plant) { return -safe_normalize(from_eye(vast_plant_point(plant, cylinder.xyz))); }

// How much of the wind a point of the model feels: tops and the tips of boughs most.
float sway_share(vec3 pos) { return max(openness_at(pos.y), 0.6 * length(pos.xz) / shape.x); }

// In the model's metres. It stays within the sway that model_species gives.
float most_sway(float share) { return 0.02 * (shape.z - shape.y) * share * share; }

// How far the wind moves a point of a plant that is `share` of the way up it.
vec3 swayed(vast_decoded_plant plant, vec3 offset, float share) {
    mat3 axes = land_axes(offset);
    vec3 wind = axes * wind_direction * (most_sway(1.0) * plant.scale);
    return vast_wind_sway(vast_wind_push(wind_phase + vec4(offset, 0), wind, axes[1]), share);
}

// No two plants are quite as bright, nor of one hue where their model allows it.
vec3 plant_tint(vast_decoded_plant plant, vec3 root, float variation) {
    vec2 luck = vec2(plant.tag & 31u, plant.tag >> 5 & 31u) / 31.0 - 0.5;
    vec3 tint = (1.0 + 0.26 * luck.x) * vec3(1.0 + 0.2 * luck.y, 1.0 - 0.06 * luck.y, 1) * stand_tint(broad_noise(land_place(root), 0.0));
    // It is only ever darker, since a colour that passed 1 would be clipped to another hue.
    return variation > 0.0 ? mix(vec3(1), tint, variation) : vec3(0.92 + 0.16 * luck.x);
}
