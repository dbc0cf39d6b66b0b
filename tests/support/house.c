#include "support/house.h"

#define X HOUSE_X
#define Z HOUSE_Z
#define INNER_Z (HOUSE_Z - HOUSE_WALL)

const house_box house_boxes[HOUSE_BOXES] = {
    {{-X, -0.5f, -Z}, {X, HOUSE_FLOOR, Z}},
    {{-1, -0.5f, Z}, {1, HOUSE_STEP, Z + HOUSE_EAVES}},
    {{-X - HOUSE_EAVES, 3, -Z - HOUSE_EAVES}, {X + HOUSE_EAVES, HOUSE_ROOF, Z + HOUSE_EAVES}},
    {{-X, 0, -Z}, {HOUSE_WALL - X, 3, Z}},
    {{X - HOUSE_WALL, 0, -Z}, {X, 3, Z}},
    // Round the door.
    {{-X, 0, INNER_Z}, {-HOUSE_HALF_DOOR, 3, Z}},
    {{HOUSE_HALF_DOOR, 0, INNER_Z}, {X, 3, Z}},
    {{-HOUSE_HALF_DOOR, 2.5f, INNER_Z}, {HOUSE_HALF_DOOR, 3, Z}},
    // Round the window.
    {{-X, 0, -Z}, {-0.5f, 3, -INNER_Z}},
    {{0.5f, 0, -Z}, {X, 3, -INNER_Z}},
    {{-0.5f, 0, -Z}, {0.5f, 1.25f, -INNER_Z}},
    {{-0.5f, 2.25f, -Z}, {0.5f, 3, -INNER_Z}}};

static vast_vec3 point_on(const house_box *box, size_t face, float u, float v) {
    float shares[3];
    shares[face / 2] = (float)(face % 2);
    shares[(face / 2 + 1) % 3] = face % 2 ? u : v;
    shares[(face / 2 + 2) % 3] = face % 2 ? v : u;
    return (vast_vec3){box->low.x + shares[0] * (box->high.x - box->low.x),
                       box->low.y + shares[1] * (box->high.y - box->low.y),
                       box->low.z + shares[2] * (box->high.z - box->low.z)};
}

vast_vec3 *house_triangles(const house_box *boxes, size_t count, size_t cuts, size_t *corner_count) {
    static const size_t steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    *corner_count = count * 6 * cuts * cuts * 6;
    vast_vec3 *corners = calloc(*corner_count, sizeof *corners);
    for (size_t i = 0; i < *corner_count; i++) {
        const size_t square = i / 6, face = square / (cuts * cuts), column = square % cuts, row = square / cuts % cuts;
        corners[i] = point_on(&boxes[face / 6], face % 6, (float)(column + steps[i % 6][0]) / (float)cuts,
                              (float)(row + steps[i % 6][1]) / (float)cuts);
    }
    return corners;
}

vast_prop_mesh house_mesh(uint64_t species, size_t cuts) {
    vast_prop_mesh mesh = {.struct_size = sizeof mesh, .species = species};
    mesh.vertices = house_triangles(house_boxes, HOUSE_BOXES, cuts, &mesh.vertex_count);
    mesh.opaque_index_count = mesh.vertex_count;
    return mesh;
}

vast_species house_species(void) {
    return (vast_species){sizeof(vast_species), {0, 1.375f, 0}, 6.1f, .is_prop = true};
}
