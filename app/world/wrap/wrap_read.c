#include "world/wrap/wrap_mesh.h"

#include <fnmatch.h>
#include <string.h>

typedef struct pattern {
    const char *text;
    bool matched;
} pattern;
typedef ARRAY(pattern) patterns;

typedef struct node_use {
    const char *name;
    size_t prop; // The rigid prop that it is part of, from 1. Zero: none.
} node_use;

static bool matches(patterns *all, const char *name) {
    bool any = false;
    for (size_t i = 0; *name && i < all->count; i++) {
        pattern *p = &all->items[i];
        if (strcmp(p->text, name) == 0 || fnmatch(p->text, name, FNM_CASEFOLD) == 0)
            any = p->matched = true;
    }
    return any;
}

// A node with no name to speak of goes by its mesh's, or else its parent's.
static void find_uses(const asset *a, patterns *rigid, node_use *uses) {
    for (const asset_mesh *mesh = a->meshes.items; mesh < a->meshes.items + a->meshes.count; mesh++)
        if (a->nodes.items[mesh->node].minor && *mesh->name)
            uses[mesh->node].name = mesh->name;
    for (size_t i = 0; i < a->nodes.count; i++) {
        const asset_node *node = &a->nodes.items[i];
        node_use above = node->parent ? uses[node->parent - 1] : (node_use){"", 0};
        const char *own = uses[i].name ? uses[i].name : node->name;
        bool named = matches(rigid, own);
        uses[i] = (node_use){node->minor && !uses[i].name && *above.name ? above.name : own, above.prop ? above.prop
                                                                                             : named    ? i + 1
                                                                                                        : 0};
    }
}

static wrap_corner corner_of(const asset_vertex *v) {
    wrap_corner c = {dvec_widen(v->pos), dvec_widen(v->normal), v->tangent, .handedness = v->handedness};
    memcpy(c.uvs, v->uvs, sizeof c.uvs);
    memcpy(c.colour, v->colour, sizeof c.colour);
    return c;
}

static bool add_pieces(wrapping *w, patterns *rigid, vast_error *error) {
    const asset *a = &w->source;
    if (a->triangle_count > WRAP_MOST_TRIANGLES)
        return fail(error, "it has more than %d triangles", WRAP_MOST_TRIANGLES);
    node_use *uses = allocate(a->nodes.count, sizeof *uses);
    find_uses(a, rigid, uses);
    for (const asset_mesh *mesh = a->meshes.items; mesh < a->meshes.items + a->meshes.count; mesh++) {
        size_t prop = uses[mesh->node].prop, owner = prop ? prop - 1 : mesh->node;
        wrap_piece piece = {.owner = owner,
                            .name = *uses[owner].name ? uses[owner].name : "object",
                            .rigid = prop,
                            .material = mesh->material,
                            .has = mesh->has};
        for (size_t i = 0; i < mesh->indices.count; i++)
            PUSH(piece.corners, corner_of(&mesh->vertices.items[mesh->indices.items[i]]));
        PUSH(w->pieces, piece);
    }
    free(uses);
    for (size_t i = 0; i < rigid->count; i++)
        if (!rigid->items[i].matched)
            return fail(error, "no object in it is named \"%s\"", rigid->items[i].text);
    return true;
}

bool wrapping_read(wrapping *w, const char *file, const char *root, const char *rigid, vast_error *error) {
    patterns wanted = {0};
    char *names = memory_granted(strdup(rigid ? rigid : "")), *rest = NULL;
    for (char *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        PUSH(wanted, (pattern){name + strspn(name, " "), false});
    bool ok = asset_read(&w->source, file, root, error) && (add_pieces(w, &wanted, error) || blame(error, "%s", file));
    if (ok)
        asset_name_damage(&w->source);
    free(wanted.items);
    free(names);
    return ok;
}

void wrapping_destroy(wrapping *w) {
    for (size_t i = 0; i < w->pieces.count; i++)
        free(w->pieces.items[i].corners.items);
    free(w->pieces.items);
    free(w->nodes.items);
    asset_destroy(&w->source);
}
