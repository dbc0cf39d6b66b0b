// Instanced meshes under a sky, and a sun with a shadow map. All is in view space, and drawn into a film.
#ifndef APP_SOLIDS_H
#define APP_SOLIDS_H

#include "render/lens.h"
#include "render/shapes.h"

typedef struct solid_light {
    vec3s sun, sun_colour; // Towards it: a unit vector.
    vec3s up, sky_colour, ground_colour;
    // The shadow map covers this ball. Keep the centre on whole texels of it, or shadows crawl. Zero radius: none.
    vec3s shadow_centre;
    float shadow_radius;
} solid_light;

typedef struct solid_instance {
    float matrix[16];
    float tint[4];  // Multiplies the colour, and last the glow.
    float extra[4]; // For a scene's own shader.
} solid_instance;

typedef struct solid_mesh {
    GLuint vertices, indices;
    GLsizei index_count;
    bool casts_shadow, unseen; // The second: it is there only for its shadow.
    GLuint program;            // Zero: the usual one.
    ARRAY(solid_instance) instances;
} solid_mesh;

typedef struct solids {
    GLuint program, shadow_program; // A scene may set uniforms of its own in both.
    GLuint layout, instance_buffer, shadow_map, shadow_framebuffer;
    quality quality;
    int shadow_side;
    ARRAY(solid_mesh) meshes;
    ARRAY(solid_instance) instances;
} solids;

// `shader` is "render/shaders/solids.glsl", or a file that includes it, as that describes.
bool solids_create(solids *s, quality level, const char *shader, vast_error *error);
// Makes another such program, for the meshes that choose it.
bool solids_shade(const solids *s, const char *shader, const char *defines, GLuint *out, vast_error *error);
void solids_destroy(solids *s);
// Uploads a shape and destroys it. Returns the mesh's number; meshes are drawn in that order.
size_t solids_take(solids *s, shape *built, bool casts_shadow);
// Adds an instance to the next draw, with a white tint. What it returns may be changed until the next add.
solid_instance *solids_add(solids *s, size_t mesh, mat4s matrix);
// The same, with four numbers for a scene's own shader.
void solids_add_with(solids *s, size_t mesh, mat4s matrix, vec4s extra);
// The shadow map's two axes across the sun, and the width of a texel.
float solids_shadow_grid(const solids *s, const solid_light *light, vec3s *right, vec3s *up);
// Draws the instances into the bound framebuffer, and forgets them.
void solids_draw(solids *s, const lens *l, const solid_light *light, draw_stats *stats);

#endif
