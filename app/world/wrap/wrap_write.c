#include "world/wrap/wrap_write.h"
#include "world/text.h"

#include <string.h>

bool wrapping_can_write(const char *file, vast_error *error) {
    return path_ends_in(file, ".glb") || path_ends_in(file, ".obj") ||
           fail_usage(error, "%s: the name must end in .glb or .obj", file);
}

asset_mesh wrap_piece_welded(const wrap_piece *piece) {
    asset_mesh mesh = {.material = piece->material, .has = piece->has};
    RESERVE(mesh.vertices, piece->corners.count);
    for (const wrap_corner *c = piece->corners.items; c < piece->corners.items + piece->corners.count; c++) {
        asset_vertex v = {.pos = dvec_narrow(c->pos), .normal = dvec_narrow(c->normal)};
        if (piece->has.tangents)
            v.tangent = c->tangent, v.handedness = c->handedness;
        memcpy(v.uvs, c->uvs, sizeof v.uvs);
        memcpy(v.colour, c->colour, sizeof v.colour);
        PUSH(mesh.indices, (uint32_t)mesh.vertices.count);
        PUSH(mesh.vertices, v);
    }
    mesh_weld(&mesh);
    return mesh;
}

path wrap_name(const char *name, size_t copy) {
    // A cut in the middle of a character is moved back to its start.
    int length = (int)strnlen(name, 1000);
    while (length && (name[length] & 0xc0) == 0x80)
        length--;
    path plain = copy ? path_format("%.*s.%zu", length, name, copy) : path_format("%.*s", length, name);
    bool utf8 = text_is_utf8(plain.text, strlen(plain.text));
    for (char *c = plain.text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\\' || ((unsigned char)*c > '~' && !utf8))
            *c = '_';
    return plain;
}

typedef struct delivery {
    path from, to; // Folders.
} delivery;

static bool deliver(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    const delivery *d = user;
    path from = path_format("%s/%s", d->from.text, name), to = path_format("%s/%s", d->to.text, name);
    return rename(from.text, to.text) == 0 || fail_on_file(error, to.text);
}

// An OBJ is several files that name each other, so they are made in a folder beside their place, and moved together.
bool wrapping_write(wrapping *w, const char *file, vast_error *error) {
    delivery d = {path_format("%s.XXXXXX", file), path_folder(file)};
    if (!mkdtemp(d.from.text))
        return fail_on_file(error, file);
    path made = path_format("%s/%s", d.from.text, path_name(file));
    bool ok = (path_ends_in(file, ".obj") ? wrap_write_obj : wrap_write_glb)(w, made.text, error) &&
              folder_walk(d.from.text, deliver, &d, error);
    folder_remove(d.from.text);
    return ok;
}
