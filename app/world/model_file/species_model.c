#include "world/model_file/species_model.h"
#include "world/model_file/textures.h"

#include <ctype.h>
#include <string.h>

// What a name says that a mesh is for, besides a LOD's number.
enum { LAST_NUMBER = 99, BILLBOARD, SHADOW, COLLISION, UNNAMED };
// With more meshes than this in a LOD, those of one material are joined, since each part is a draw.
enum { MOST_SEPARATE_PARTS = 8 };

typedef struct piece {
    const asset_mesh *mesh;
    int role;
} piece;

// How a mesh is drawn. A vertex has one pair of coordinates, which the texture and the normal map share.
typedef struct appearance {
    const asset_material *material;
    const asset_map *map; // Whose coordinates they are. NULL: it has none.
    const asset_map *normals;
    uint32_t texture;
    bool normals_fit;
} appearance;

typedef struct reading {
    model *m;
    asset *a;
    model_textures textures;
    ARRAY(piece) pieces;
    ARRAY(appearance) parts; // One for each of the model's.
    bool roles[UNNAMED + 1]; // That some piece has.
    bool all_clear;          // Alpha hides every triangle.
} reading;

// The text after `word`, where that starts a word of the name: in "Oak_lod1" or "OakLOD1", but not in "Explode".
static const char *after_word(const char *name, const char *word) {
    for (const char *at = name; (at = strcasestr(at, word)); at++) {
        const char *rest = at + strlen(word);
        bool starts = at == name || !isalpha((unsigned char)at[-1]) || isupper((unsigned char)*at);
        if (starts && !islower((unsigned char)*rest))
            return rest;
    }
    return NULL;
}

static int role_named(const char *name, int otherwise) {
    static const char *const collision_words[] = {"UCX",      "UBX",       "UCP",     "USP",
                                                  "collider", "collision", "colonly", "convcolonly"};
    for (size_t i = 0; i < COUNT_OF(collision_words); i++)
        if (after_word(name, collision_words[i]))
            return COLLISION;
    if (after_word(name, "shadow") || after_word(name, "shadowcaster"))
        return SHADOW;
    const char *number = after_word(name, "lod");
    if (number && isdigit((unsigned char)*(number += strspn(number, "_- "))))
        return (int)fmin((double)strtol(number, NULL, 10), LAST_NUMBER);
    return after_word(name, "billboard") ? BILLBOARD : otherwise;
}

// Only glTF says that a vertex's alpha counts.
static float alpha_of(const reading *r, const asset_mesh *mesh, uint32_t vertex) {
    float alpha = r->a->gltf && mesh->has.colours == COLOURS_PAINT ? mesh->vertices.items[vertex].colour[3] : 1;
    return alpha > 0 ? fminf(alpha, 1) : 0;
}

// A texture can only lower alpha, so a triangle that is under the cutoff without it is a hole all over.
static bool is_clear(const reading *r, const asset_mesh *mesh, const uint32_t *corners) {
    const asset_material *material = &r->a->materials.items[mesh->material];
    float most =
        fmaxf(alpha_of(r, mesh, corners[0]), fmaxf(alpha_of(r, mesh, corners[1]), alpha_of(r, mesh, corners[2])));
    return most * material->alpha < material->cutoff;
}

static bool shows_anything(const reading *r, const asset_mesh *mesh) {
    for (size_t i = 0; i < mesh->indices.count; i += 3)
        if (!is_clear(r, mesh, mesh->indices.items + i))
            return true;
    return false;
}

static void gather(reading *r) {
    const asset *a = r->a;
    int *node_roles = allocate(a->nodes.count, sizeof *node_roles);
    for (size_t i = 0; i < a->nodes.count; i++) {
        const asset_node *node = &a->nodes.items[i];
        node_roles[i] = role_named(node->name, node->parent ? node_roles[node->parent - 1] : UNNAMED);
    }
    r->all_clear = true;
    for (size_t i = 0; r->all_clear && i < a->meshes.count; i++)
        r->all_clear = !shows_anything(r, &a->meshes.items[i]);
    for (const asset_mesh *mesh = a->meshes.items; mesh < a->meshes.items + a->meshes.count; mesh++) {
        piece found = {mesh,
                       node_roles[mesh->node] == UNNAMED ? role_named(mesh->name, UNNAMED) : node_roles[mesh->node]};
        if (!r->all_clear && !shows_anything(r, mesh) && !(r->m->is_prop && found.role == COLLISION))
            continue;
        r->roles[found.role] = true;
        PUSH(r->pieces, found);
    }
    free(node_roles);
}

static bool same_coordinates(const asset_map *a, const asset_map *b, asset_attributes has) {
    return asset_map_uv_set(a, has) == asset_map_uv_set(b, has) && asset_same_transform(a, b);
}

// What is all glass is drawn solid, since a pack has no glass and the model would otherwise vanish.
static bool find_appearance(reading *r, const asset_mesh *mesh, appearance *out, vast_error *error) {
    const asset_material *material = &r->a->materials.items[mesh->material];
    const asset_map *normals =
                        &material->maps[material->maps[ASSET_NORMAL_MAP].image ? ASSET_NORMAL_MAP : ASSET_BUMP_MAP],
                    *colours = asset_main_map(material);
    *out = (appearance){.material = material};
    if (r->all_clear && !material->blended)
        out->texture = textures_add_clear(&r->textures);
    if (out->texture || !mesh->has.uv_sets)
        return true;
    out->normals = normals->image ? normals : NULL;
    out->map = colours ? colours : out->normals;
    out->normals_fit = out->normals && same_coordinates(out->map, normals, mesh->has);
    float cutoff = r->all_clear || material->cutoff == 0 ? material->cutoff : material->cutoff / material->alpha;
    return !colours || textures_add_colour(&r->textures, material, cutoff, &out->texture, error);
}

static bool add_vertex(reading *r, const asset_mesh *mesh, uint32_t index, const appearance *look, mat3s to_picture,
                       vast_error *error) {
    const asset_vertex *v = &mesh->vertices.items[index];
    const asset_material *material = look->material;
    vec2s uv = look->map ? uv_transformed(to_picture, v->uvs[asset_map_uv_set(look->map, mesh->has)]) : (vec2s){0};
    if (!isfinite(uv.x + uv.y))
        return fail(error, "a vertex is NaN, or out of range");
    vec3s tint =
        mesh->has.colours == COLOURS_PAINT ? (vec3s){{v->colour[0], v->colour[1], v->colour[2]}} : glms_vec3_one();
    uint32_t added = model_vertex(r->m, v->pos, v->normal, uv.x, uv.y, glms_vec3_mul(material->colour, tint));
    float alpha = alpha_of(r, mesh, index);
    if (alpha < 1 && material->cutoff > 0 && !r->all_clear) {
        // A pack cuts at a half. A texture has had the material's alpha and cutoff folded in already.
        alpha *= look->texture ? 1 : material->alpha * 0.5f / material->cutoff;
        r->m->vertices.items[added].colour[3] = (uint8_t)lroundf(UINT8_MAX * fminf(alpha, 1));
    }
    return true;
}

static bool add_mesh(reading *r, const asset_mesh *mesh, const appearance *look, vast_error *error) {
    TRY(model_within_limits(0, r->m->vertices.count + mesh->vertices.count,
                            (r->m->indices.count + mesh->indices.count) / 3, error));
    mat3s to_picture = look->map ? asset_map_transform(look->map) : glms_mat3_identity();
    uint32_t *numbers = allocate(mesh->vertices.count, sizeof *numbers); // In the model, from 1.
    bool ok = true;
    for (const uint32_t *t = mesh->indices.items; ok && t < mesh->indices.items + mesh->indices.count; t += 3) {
        if (!r->all_clear && is_clear(r, mesh, t))
            continue;
        for (int i = 0; ok && i < 3; i++)
            if (!numbers[t[i]]) {
                ok = add_vertex(r, mesh, t[i], look, to_picture, error);
                numbers[t[i]] = (uint32_t)r->m->vertices.count;
            }
        if (ok)
            model_triangle(r->m, numbers[t[0]] - 1, numbers[t[1]] - 1, numbers[t[2]] - 1);
    }
    free(numbers);
    return ok;
}

// A mesh that names no LOD is in each numbered one.
static bool plays(const piece *p, int role) {
    return p->role == role || (p->role == UNNAMED && role <= LAST_NUMBER);
}

static bool add_lod(reading *r, int role, uint32_t lod, vast_error *error) {
    const piece *pieces = r->pieces.items, *end = pieces + r->pieces.count;
    size_t count = 0;
    for (const piece *p = pieces; p < end; p++)
        count += plays(p, role);
    appearance last = {0}, look;
    for (const piece *p = pieces; p < end; p++) {
        if (!plays(p, role))
            continue;
        TRY(find_appearance(r, p->mesh, &look, error));
        if (count <= MOST_SEPARATE_PARTS || look.material != last.material || look.map != last.map ||
            look.normals_fit != last.normals_fit) {
            const asset_map *map = look.map ? look.map : &(asset_map){0};
            model_begin_part_with(r->m, lod, look.texture,
                                  (vast_model_material){.wrap_u = map->wrap_u, .wrap_v = map->wrap_v});
            PUSH(r->parts, look);
        }
        TRY(add_mesh(r, p->mesh, &look, error));
        last = look;
    }
    return true;
}

static int compare_pieces(const void *a, const void *b) {
    const asset_mesh *first = ((const piece *)a)->mesh, *second = ((const piece *)b)->mesh;
    if (first->material != second->material)
        return first->material < second->material ? -1 : 1;
    return first < second ? -1 : 1;
}

// A prop has no cards. Beside numbered LODs a billboard is one, and is left out; otherwise it is a sign by the road.
static void recast_billboards(reading *r, bool has_numbers) {
    for (piece *p = r->pieces.items; !has_numbers && p < r->pieces.items + r->pieces.count; p++)
        if (p->role == BILLBOARD)
            p->role = UNNAMED, r->roles[UNNAMED] = true;
    r->roles[BILLBOARD] = false;
}

static void add_solid(reading *r) {
    for (const piece *p = r->pieces.items; p < r->pieces.items + r->pieces.count; p++)
        for (size_t i = 0; p->role == COLLISION && i < p->mesh->indices.count; i++)
            PUSH(r->m->solid, vec3_to(p->mesh->vertices.items[p->mesh->indices.items[i]].pos));
}

static bool add_lods(reading *r, vast_error *error) {
    int numbered = 0, lowest = 0;
    for (int role = LAST_NUMBER; role >= 0; role--)
        if (r->roles[role])
            numbered++, lowest = role;
    if (r->m->is_prop)
        recast_billboards(r, numbered);
    // Beside "Oak_LOD1", a plain "Oak" is LOD 0. And where nothing else is left to see, the names meant something else.
    bool only_helpers = !numbered && !r->roles[UNNAMED];
    for (piece *p = r->pieces.items; p < r->pieces.items + r->pieces.count; p++)
        if (only_helpers || (p->role == UNNAMED && (lowest > 0 || !numbered)))
            p->role = 0, r->roles[0] = true;
    if (only_helpers)
        r->roles[BILLBOARD] = r->roles[SHADOW] = false;
    qsort(r->pieces.items, r->pieces.count, sizeof *r->pieces.items, compare_pieces);
    if (r->m->is_prop)
        add_solid(r);
    r->m->names_billboard = r->roles[BILLBOARD];
    uint32_t lod = 0;
    for (int role = 0; role <= BILLBOARD; role++) {
        if (r->roles[role] && lod == VAST_MAX_LODS)
            return fail(error, "it names more than the limit of %d LODs", VAST_MAX_LODS);
        TRY(!r->roles[role] || add_lod(r, role, lod++, error));
    }
    return !r->roles[SHADOW] || add_lod(r, SHADOW, VAST_LOD_SHADOW, error);
}

// They come last and may be missing, since a model is of use without them, and older worlds have no copies of them.
static void add_normal_maps(reading *r, bool quiet) {
    for (size_t i = 0; i < r->parts.count; i++) {
        const appearance *look = &r->parts.items[i];
        if (!look->normals || r->m->parts.items[i].lod == VAST_LOD_SHADOW)
            continue;
        vast_error why;
        bool ok = look->normals_fit
                      ? textures_add_normals(&r->textures, look->normals,
                                             look->normals == &look->material->maps[ASSET_BUMP_MAP],
                                             &r->m->materials.items[i].normal_map, &why)
                      : r->m->parts.items[i].lod || fail(&why, "its coordinates are not those of the colour map");
        if (!ok && !quiet)
            notice("the normal map of \"%s\" is left out: %s", look->material->name, why.message);
    }
}

static bool read_asset(model *m, asset *a, bool quiet, vast_error *error) {
    reading r = {.m = m, .a = a, .textures = textures_start(m, a)};
    gather(&r);
    bool ok = add_lods(&r, error);
    if (ok)
        add_normal_maps(&r, quiet);
    if (ok && r.all_clear && !quiet)
        notice("all of the model is under its alpha cutoff: what blends is drawn solid, and the rest not at all");
    textures_end(&r.textures);
    free(r.pieces.items);
    free(r.parts.items);
    return ok;
}

bool model_from_asset(model *m, asset *a, vast_error *error) {
    asset_name_damage(a);
    asset_name_misfit_opacity_maps(a);
    return read_asset(m, a, false, error);
}

// An older world bakes as it did, without the textures that were never copied into it.
static void forget_uncopied_maps(asset *a) {
    for (asset_material *material = a->materials.items; material < a->materials.items + a->materials.count; material++)
        for (asset_map *map = material->maps; map <= material->maps + ASSET_OPACITY_MAP; map++)
            if (map->image && map->new_to_worlds &&
                !asset_image_content(a, map->image, &(byte_span){0}, &(vast_error){0})) {
                notice("%s lacks its texture %s; import it again", a->files.used.items[0],
                       a->images.items[map->image - 1].name);
                map->image = 0;
            }
}

bool model_read_kept(model *m, const char *folder, const char *name, vast_error *error) {
    path file = path_format("%s/%s", folder, name);
    asset a;
    bool ok = asset_read(&a, file.text, folder, error);
    if (ok) {
        forget_uncopied_maps(&a);
        ok = read_asset(m, &a, true, error) || blame(error, "%s", file.text);
    }
    asset_destroy(&a);
    return ok;
}
