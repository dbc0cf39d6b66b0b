// Writes small models, and looks at what `import model` and `wrap` make of them.
#ifndef TEST_MODEL_FILES_H
#define TEST_MODEL_FILES_H

#include "app/support/inputs.h"
#include "model/model.h"

enum { GLTF_BYTE = 5120, GLTF_UNSIGNED_BYTE, GLTF_SHORT, GLTF_UNSIGNED_SHORT, GLTF_FLOAT = 5126 };

// Enters a scratch folder with "quarters.png", which is red and green above blue and clear, and starts a glTF of a
// card. It is 2 m square with a corner at the origin, and faces +Z. Accessor 0 is its corners, anticlockwise from the
// origin, 1 lays the picture on it upright, and 2 is its indices. Texture 0 is the picture.
void card_start(void);
// Both give an index. JSON is written with single quotes; `more` is members, each after a comma.
int card_add_view(const void *data, size_t size, const char *more);
int card_add_accessor(int type, const char *shape, size_t count, const void *data, size_t size, const char *more);
// Where the next view will start in the buffer.
size_t card_size(void);
// Writes "card.gltf" and "card.bin", with these members of the root in place of the plain card's.
FORMAT(1) void card_write(const char *members, ...);
#define CARD_MESH(attributes, more)                                                                                    \
    "'meshes':[{'primitives':[{'attributes':{" attributes "},'indices':2,'material':0" more "}]"
#define CARD_TEXTURED(more) "'pbrMetallicRoughness':{'baseColorTexture':{'index':0" more "}}"

// Writes "card.fbx", in metres, with the same card as geometry 1 of model 2, in material 3. It has the colour map 4 if
// `texture` is not NULL. The others go in the geometry, the texture, the objects and the connections.
void card_write_fbx(const char *texture, const char *in_geometry, const char *in_texture, const char *objects,
                    const char *connections);

enum { IMPORTED, WRAPPED_AS_GLB, WRAPPED_AS_OBJ, ROUTES };
// The model that a file gives, or that its ring gives once it is unbent. It lasts until the next.
const model *model_by_route(const char *file, int route);
// What is seen of the first LOD at a point, looking down −Z: 'r', 'g', 'b', 'w' or '?', or '.' for nothing.
char colour_seen(const model *m, double x, double y);
// The same in the middle of each quarter of the card, in reading order, by every route.
#define assert_card(file, quarters) check_card(file, quarters, __LINE__)
void check_card(const char *file, const char *quarters, int line);
double model_area(const model *m);

// The bytes of a Draco mesh whose attribute 0 is positions and 1 is texture coordinates. Give them back with `free`.
void *draco_pack_triangles(const float (*corners)[5], size_t count, size_t *size);

#endif
