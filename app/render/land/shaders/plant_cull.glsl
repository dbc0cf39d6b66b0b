// Tests one cluster of one plant or, with BILLBOARDS, one billboard, and adds it to its draw if it may be seen.
#define CULLED
#include "render/land/shaders/pass.glsl"
#include "render/land/shaders/species.glsl"
#include "render/shaders/pyramid.glsl"
#include "render/shaders/safe.glsl"
#include "vast/billboard.glsl"
#include "vast/plant.glsl"

#include "render/land/shaders/instance.glsl"

// Plants run along x, and clusters along y.
layout(local_size_x = 64) in;

struct cluster_box {
    vec4 centre, half_size;
};

struct draw_command {
    uint index_count, instances, first_index, base_vertex, first_instance;
};

layout(std430, binding = 2) writeonly buffer Kept { vec2 kept[]; };
layout(std430, binding = 3) readonly buffer Starts { uint starts[]; }; // For each run, the plants before it in its group.
layout(std430, binding = 4) readonly buffer Boxes { cluster_box boxes[]; };
layout(std430, binding = 5) buffer Commands { draw_command commands[]; };
layout(std430, binding = 6) buffer Tally { uint plants_drawn, triangles_drawn; };

uniform vec3 runs_and_plants; // The group's first run, and its counts of runs and of plants.
uniform vec3 firsts;          // Its first box, its first command in this slice, and its first place in `kept`.
uniform vec2 slice_m;
uniform vec4 planes[16]; // In view space.
uniform float plane_count, counts_plants;

// The number of its run, and its own in that.
ivec2 find_plant(uint number) {
    int low = int(runs_and_plants.x), high = low + int(runs_and_plants.y) - 1;
    while (low < high) {
        int middle = (low + high + 1) >> 1;
        if (starts[middle] <= number)
            low = middle;
        else
            high = middle - 1;
    }
    return ivec2(low, number - starts[low]);
}

// In the model's axes, with room for the wind.
#ifdef BILLBOARDS
vast_box bounds_of(vast_decoded_plant plant, uint cluster) {
    vec3 towards = into_model(plant, billboard_to_eye(plant));
    vec2 size_m = vec2(cylinder.w, views.z);
    vec3 across = vast_billboard_corner(towards, size_m, vec2(1, 0.5)), up = vast_billboard_corner(towards, size_m, vec2(0.5, 1));
    float room = most_sway(1.0);
    return vast_box(cylinder.xyz, across + room * safe_normalize(across), up + room * safe_normalize(up), room * towards);
}
#else
vast_box bounds_of(vast_decoded_plant plant, uint cluster) {
    cluster_box box = boxes[uint(firsts.x) + cluster];
    vec3 farthest = vec3(abs(box.centre.x), box.centre.y, abs(box.centre.z)) + box.half_size.xyz;
    return vast_box_around(box.centre.xyz, box.half_size.xyz + most_sway(min(sway_share(farthest), 1.0)));
}
#endif

bool may_be_seen(vast_box box) {
    float distance_m = length(box.centre - lens_pos);
    if (distance_m < slice_m.x || distance_m >= slice_m.y)
        return false;
    for (int i = 0; i < int(plane_count); i++)
        if (vast_box_is_outside(box, planes[i]))
            return false;
    box.centre -= lens_pos;
    return !is_hidden(box, clip_from_offset);
}

void main() {
    uint cluster = gl_GlobalInvocationID.y, plant_count = uint(runs_and_plants.z), command = uint(firsts.y) + cluster;
    if (gl_GlobalInvocationID.x >= plant_count)
        return;
    ivec2 found = find_plant(gl_GlobalInvocationID.x);
    vast_decoded_plant plant = kept_plant(vec2(found));
    mat4 view_from_patch = mat4(mat3(record));
    view_from_patch[3].xyz = record[3].xyz;
    if (plant.scale == 0.0 || !may_be_seen(vast_box_place(bounds_of(plant, cluster), plant.pos, plant.rotation, plant.scale, view_from_patch)))
        return;

    // A plant in a cross-fade comes twice, and is counted once.
    if (cluster == 0u && counts_plants > 0.0 && record[3].w >= 0.0)
        atomicAdd(plants_drawn, 1u);
#ifdef BILLBOARDS
    kept[uint(firsts.z) + atomicAdd(commands[command].index_count, 6u) / 6u] = vec2(found);
    atomicAdd(triangles_drawn, 2u);
#else
    kept[commands[command].first_instance + atomicAdd(commands[command].instances, 1u)] = vec2(found);
    atomicAdd(triangles_drawn, commands[command].index_count / 3u);
#endif
}
