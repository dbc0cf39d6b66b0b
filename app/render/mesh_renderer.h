// Instanced meshes under a sky, and a sun with a shadow map. All is in view space, and drawn into an HDR target.
#ifndef APP_RENDER_MESH_RENDERER_H
#define APP_RENDER_MESH_RENDERER_H

#include "render/quality.h"
#include "render/shadow_maps.h"
#include "render/shapes.h"

typedef struct mesh_light {
    vec3s sun, sun_colour; // Towards it: a unit vector.
    vec3s up, sky_colour, ground_colour;
    // The shadow map covers this ball. Keep the centre on whole texels of it, or shadows crawl. Zero radius: none.
    vec3s shadow_centre;
    float shadow_radius;
} mesh_light;

typedef struct mesh_instance {
    float matrix[16];
    float tint[4];  // Multiplies the colour, and last the glow.
    float extra[4]; // For a scene's own shader.
} mesh_instance;

typedef struct instanced_mesh {
    gpu_buffer *vertices, *indices;
    size_t index_count;
    bool casts_shadow, unseen; // The second: it is there only for its shadow.
    gpu_program *program;      // NULL: the usual one.
    gpu_blend blend;
    ARRAY(mesh_instance) instances;
} instanced_mesh;

typedef struct mesh_renderer {
    quality quality;
    const char *shader;
    gpu_program *program; // A scene may set uniforms of its own in it.
    gpu_channels channels;
    ARRAY(instanced_mesh) meshes;

    ARRAY(gpu_program *) programs; // All that it has made.
    gpu_program *shadow_program;
    shadow_maps shadows;
    ARRAY(mesh_instance) instances;
    gpu_buffer *instance_buffer;
    bool is_uploaded;
} mesh_renderer;

// `shader` is borrowed. It includes "render/shaders/mesh_renderer.glsl", as that describes, or else lights its meshes
// in its own way and includes "render/shaders/mesh_vertex.glsl".
void mesh_renderer_create(mesh_renderer *r, quality level, const char *shader);
// Makes another such program, for the meshes that choose it. It lasts as long as the renderer.
gpu_program *mesh_renderer_program(mesh_renderer *r, const char *shader, const char *defines);
void mesh_renderer_destroy(mesh_renderer *r);
// Returns the mesh's number; meshes are drawn in that order.
size_t mesh_renderer_copy(mesh_renderer *r, const shape *built, bool casts_shadow);
// The same, and empties the shape.
size_t mesh_renderer_upload(mesh_renderer *r, shape *built, bool casts_shadow);
void mesh_renderer_remove_meshes(mesh_renderer *r);
// Adds an instance to the next draw, with a white tint. What it returns may be changed until the next add.
mesh_instance *mesh_renderer_add(mesh_renderer *r, size_t mesh, mat4s matrix);
// The same, with four numbers for a scene's own shader.
void mesh_renderer_add_with(mesh_renderer *r, size_t mesh, mat4s matrix, vec4s extra);
// The shadow map's two axes across the sun, and the width of a texel.
float mesh_renderer_shadow_grid(const mesh_renderer *r, const mesh_light *light, vec3s *right, vec3s *up);
// Draws the instances into the framebuffer in use, and forgets them.
void mesh_renderer_draw(mesh_renderer *r, const lens *l, const mesh_light *light, draw_stats *stats);

// For a caller that has its own light and shadow maps. The first draws through the lens in use, as often as needed.
void mesh_renderer_draw_pass(mesh_renderer *r, bool shadow, draw_stats *stats);
void mesh_renderer_forget_instances(mesh_renderer *r);

#endif
