// Instanced meshes under a sun and a sky. A scene's own shader may define any of these, and then include this:
//   #define SOLID_WARP    void warp(inout vec3 pos, inout vec3 normal, vec4 extra)   in view space, for each vertex
//   #define SOLID_PAINT   void paint(inout Surface s)                                before it is lit
//   #define SOLID_FINISH  vec3 finish(Surface s, vec3 light)                         after it is lit
//   #define SOLID_MODEL   gives solid_model_pos and solid_model_normal, as SOLID_PAINT does
// The functions come after the include, so that they can use all that is here.
#include "render/shaders/lens.glsl"
#include "render/shaders/safe.glsl"

layout(std140, binding = 2) uniform Lighting {
    mat4 shadow_from_offset;
    vec3 sun;
    float shadow_texel; // Zero: there is no shadow map.
    vec3 sun_colour;
    vec3 up;
    vec3 sky_colour;
    vec3 ground_colour;
};

// Older Adreno drivers keep only 16 bits of a float in a struct, so places stay out of it.
struct Surface {
    vec3 normal; // In view space.
    vec3 colour;
    float glow, gloss, pattern;
};

vec3 ambient(vec3 direction) { return mix(ground_colour, sky_colour, 0.5 + 0.5 * dot(direction, up)); }

#ifndef SHADOW
VARYING vec3 solid_offset;
VARYING vec3 solid_normal;
VARYING vec3 solid_colour;
flat VARYING vec3 solid_material;
#if defined(SOLID_PAINT) || defined(SOLID_MODEL)
VARYING vec3 solid_model_pos; // Scaled as the instance is.
VARYING vec3 solid_model_normal;
#endif
flat VARYING vec4 solid_extra;
#endif

#ifdef VERTEX
#include "render/shaders/mesh_vertex.glsl"
void warp(inout vec3 pos, inout vec3 normal, vec4 extra);

void main() {
    mat3 axes = mat3(instance_matrix);
    vec3 scale = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
    precise vec3 pos = axes * vertex_pos + instance_matrix[3].xyz;
    vec3 normal = safe_normalize(mat3(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z) * (vertex_normal * (scale.x / scale)));
#ifdef SOLID_WARP
    warp(pos, normal, instance_extra);
#endif
    precise vec3 offset = pos - lens_pos;
    gl_Position = clip_from_offset * vec4(offset, 1);
#ifndef SHADOW
    solid_offset = offset;
    solid_normal = normal;
    solid_colour = vertex_colour * instance_tint.rgb;
    solid_material = vertex_material * vec3(instance_tint.a, 1, 1);
    solid_extra = instance_extra;
#if defined(SOLID_PAINT) || defined(SOLID_MODEL)
    solid_model_pos = vertex_pos * scale;
    solid_model_normal = vertex_normal;
#endif
#endif
}
#elif defined(SHADOW)
void main() {}
#else
#include "render/shaders/shadow_maps.glsl"
out vec4 result;
vec3 surface_offset; // From the lens, in view space. `finish` may move it.
float solid_alpha = 1.0; // `finish` may change it, for a mesh that is blended.
void paint(inout Surface s);
vec3 finish(Surface s, vec3 light);

// What the surface sends to the lens from a light that way. The highlight is Blinn's, normalised.
vec3 reflected(Surface s, vec3 towards) {
    float sharpness = exp2(2.0 + 8.0 * s.gloss), aligned = dot(s.normal, safe_normalize(towards - safe_normalize(surface_offset)));
    return (s.colour + s.gloss * (0.01 * sharpness + 0.08) * pow(max(aligned, 1e-6), sharpness)) * max(dot(s.normal, towards), 0.0);
}

float sun_reaching(Surface s) {
    if (shadow_texel == 0.0)
        return 1.0;
    vec3 place = (shadow_from_offset * vec4(surface_offset + (1.5 * s.normal + sun) * shadow_texel, 1)).xyz;
    return mix(unshadowed(shadow_lookup(0, place)), 1.0, smoothstep(0.85, 1.0, max(abs(place.x), abs(place.y))));
}

vec3 lit_by(Surface s, float sunlit) {
    vec3 view = safe_normalize(surface_offset);
    float grazing = 1.0 - abs(dot(view, s.normal));
    vec3 light = s.colour * (ambient(s.normal) + s.glow) + sun_colour * reflected(s, sun) * sunlit;
    return light + ambient(reflect(view, s.normal)) * s.gloss * (0.06 + 0.7 * grazing * grazing * grazing * grazing);
}

vec3 lit(Surface s) { return lit_by(s, sun_reaching(s)); }

void main() {
    Surface s = Surface(safe_normalize(solid_normal), solid_colour, solid_material.x, solid_material.y, solid_material.z);
    surface_offset = solid_offset;
#ifdef SOLID_PAINT
    paint(s);
#endif
#ifdef SOLID_FINISH
    vec3 light = finish(s, lit(s));
    result = vec4(light, solid_alpha);
#else
    result = vec4(lit(s), 1);
#endif
}
#endif
