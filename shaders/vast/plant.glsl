// Decodes the 16 bytes of a vast_plant. docs/foliage.md gives the bits.
#ifndef VAST_PLANT_GLSL
#define VAST_PLANT_GLSL

struct vast_decoded_plant {
    highp vec3 pos; // Metres. vast_patch_matrix takes it to view space.
    highp vec4 rotation;
    highp float scale;
    highp uint tag;
};

// `step_m` is the patch's, from vast_patch_describe.
vast_decoded_plant vast_plant_decode(highp uvec4 words, highp float step_m) {
    highp uvec3 steps = uvec3((words.x & 0xffffu) | (words.y >> 6 & 0x1f0000u),
                              words.x >> 16 | (words.y & 0x3f0000u),
                              (words.y & 0xffffu) | (words.y >> 11 & 0x1f0000u));
    highp vec3 turn = (vec3(words.z & 2047u, words.z >> 11 & 2047u, words.z >> 22) - vec3(1024.0, 1024.0, 512.0)) /
                      vec3(1023.0, 1023.0, 511.0);
    highp float lift = 2.0 / (dot(turn, turn) + 1.0);
    vast_decoded_plant plant;
    plant.pos = vec3(steps) * step_m;
    plant.rotation = vec4(turn * lift, lift - 1.0);
    plant.scale = uintBitsToFloat(((words.w & 0xffffu) << 11) + (119u << 23));
    plant.tag = words.w >> 16;
    return plant;
}

highp vec3 vast_rotate(highp vec4 rotation, highp vec3 v) {
    highp vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

// A point of the model, in the patch's metres.
highp vec3 vast_plant_point(vast_decoded_plant plant, highp vec3 pos) {
    return plant.pos + plant.scale * vast_rotate(plant.rotation, pos);
}

// From 0 to 1, for wind and tint. No origin shift or edit changes it.
highp float vast_plant_phase(highp uvec4 words) {
    highp uint bits = (words.x * 0x9e3779b1u + (words.y & 0xffffu)) * 0x85ebca6bu + words.z;
    return float((bits ^ bits >> 15) * 0xc2b2ae35u >> 8) / 16777216.0;
}

// Whether a range with this `fade` draws a pixel. `dither` is from 0 up to 1, and the same for both LODs.
bool vast_fade_keeps(highp float fade, highp float dither) {
    return fade >= 0.0 ? dither < fade : dither >= 1.0 + fade;
}

#endif
