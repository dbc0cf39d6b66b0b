// Instanced meshes under a sky, and a sun with a shadow map. All is in view space, and drawn into an HDR target.
#ifndef APP_RENDER_MESH_RENDERER_H
#define APP_RENDER_MESH_RENDERER_H

#include "render/lens.h"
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
    GLuint vertices, indices;
    GLsizei index_count;
    bool casts_shadow, unseen; // The second: it is there only for its shadow.
    GLuint program;            // Zero: the usual one.
    ARRAY(mesh_instance) instances;
} instanced_mesh;

typedef struct mesh_renderer {
    GLuint program, shadow_program; // A scene may set uniforms of its own in both.
    GLuint layout, instance_buffer, shadow_map, shadow_framebuffer;
    quality quality;
    int shadow_side;
    ARRAY(instanced_mesh) meshes;
    ARRAY(mesh_instance) instances;
} mesh_renderer;

// `shader` is "render/shaders/mesh_renderer.glsl", or a file that includes it, as that describes.
bool mesh_renderer_create(mesh_renderer *r, quality level, const char *shader, vast_error *error);
// Makes another such program, for the meshes that choose it.
bool mesh_renderer_program(const mesh_renderer *r, const char *shader, const char *defines, GLuint *out,
                           vast_error *error);
void mesh_renderer_destroy(mesh_renderer *r);
// Uploads a shape and destroys it. Returns the mesh's number; meshes are drawn in that order.
size_t mesh_renderer_upload(mesh_renderer *r, shape *built, bool casts_shadow);
// Adds an instance to the next draw, with a white tint. What it returns may be changed until the next add.
mesh_instance *mesh_renderer_add(mesh_renderer *r, size_t mesh, mat4s matrix);
// The same, with four numbers for a scene's own shader.
void mesh_renderer_add_with(mesh_renderer *r, size_t mesh, mat4s matrix, vec4s extra);
// The shadow map's two axes across the sun, and the width of a texel.
float mesh_renderer_shadow_grid(const mesh_renderer *r, const mesh_light *light, vec3s *right, vec3s *up);
// Draws the instances into the bound framebuffer, and forgets them.
void mesh_renderer_draw(mesh_renderer *r, const lens *l, const mesh_light *light, draw_stats *stats);

#endif
