// What a surface leaves for light.glsl.
#include "render/shaders/safe.glsl"

layout(location = 0) out vec4 albedo_and_openness;
layout(location = 1) out vec4 normal_and_leafiness;

// The colour is sRGB. Openness is how much of the sky the forest leaves it.
void write_surface(vec3 colour, vec3 normal, float openness, float leafiness) {
    albedo_and_openness = vec4(colour, openness);
    normal_and_leafiness = vec4(safe_normalize(normal) * 0.5 + 0.5, round(leafiness * 127.0) / 127.5);
}

// A plant whose colours may not vary is shown in them. It sets the lowest bit of its leafiness to say so.
void write_plant(vec3 colour, vec3 normal, float openness, float leafiness, float variation) {
    write_surface(colour, normal, openness, leafiness);
    normal_and_leafiness.a += variation > 0.0 ? 0.0 : 1.0 / 255.0;
}

// One that gives off its own light has no normal.
void write_glow(vec3 colour) {
    albedo_and_openness = vec4(colour, 1);
    normal_and_leafiness = vec4(0.5, 0.6, 0.5, 0);
}
