// Writes a ring as OBJ and MTL. An OBJ has one pair of coordinates, so they are those of each material's first map,
// with its transform applied. What else MTL cannot say is painted into the pictures.
#include "world/wrap/wrap_write.h"

#include <ctype.h>
#include <string.h>

static const char *const keywords[ASSET_MAP_KINDS] = {
    [ASSET_COLOUR_MAP] = "map_Kd",    [ASSET_OPACITY_MAP] = "map_d",   [ASSET_NORMAL_MAP] = "norm",
    [ASSET_BUMP_MAP] = "map_bump",    [ASSET_EMISSIVE_MAP] = "map_Ke", [ASSET_OCCLUSION_MAP] = "map_ao",
    [ASSET_AMBIENT_MAP] = "map_Ka",   [ASSET_SPECULAR_MAP] = "map_Ks", [ASSET_SHININESS_MAP] = "map_Ns",
    [ASSET_ROUGHNESS_MAP] = "map_Pr", [ASSET_METALLIC_MAP] = "map_Pm"};

typedef struct obj_writing {
    wrapping *w;
    path stem; // The file's name, with no ending.
    wrap_images images;
    json_t *names;        // Of each material that is used, by its index in words.
    json_t *taken;        // Those names, as keys.
    size_t vertices, uvs; // Written so far.
} obj_writing;

// NULL if it has none.
static const asset_map *first_map(const asset_material *m) {
    for (int kind = 0; kind < ASSET_MAP_KINDS; kind++)
        if (m->maps[kind].image)
            return &m->maps[kind];
    return NULL;
}

// A picture that is followed by its mirror image is twice the size.
static mat3s written_transform(const asset_map *map) {
    vec2s scale = {{map->wrap_u == VAST_WRAP_MIRROR ? 0.5f : 1, map->wrap_v == VAST_WRAP_MIRROR ? 0.5f : 1}};
    return glms_mat3_mul((mat3s){.m00 = scale.x, .m11 = scale.y, .m22 = 1}, asset_map_transform(map));
}

static path picture_file(const obj_writing *o, size_t index) {
    const wrap_image *image = &o->images.all.items[index];
    const char *dot = strrchr(image->name, '.'), *ending = strcmp(image->format, "jpeg") == 0 ? "jpg"
                                                           : *image->format                   ? image->format
                                                           : dot                              ? dot + 1
                                                                                              : "";
    int letters = 0;
    while (letters < 8 && isalnum((unsigned char)ending[letters]))
        letters++;
    return path_format("%s_%zu.%.*s", o->stem.text, index + 1, letters, ending);
}

// Readers take a colour map in place of Kd, and cut it at half its alpha.
static wrap_recipe recipe_of(const asset_material *m, asset_map_kind kind) {
    const asset_map *map = &m->maps[kind];
    wrap_recipe recipe = {
        .image = map->image, .mirror_u = map->wrap_u == VAST_WRAP_MIRROR, .mirror_v = map->wrap_v == VAST_WRAP_MIRROR};
    if (kind == ASSET_COLOUR_MAP) {
        recipe.tint = glms_vec4(m->colour, m->alpha);
        recipe.tinted = !glms_vec4_eq(recipe.tint, 1);
        recipe.cutoff = m->cutoff;
        recipe.cut = m->cutoff != 0.5f;
    }
    return recipe;
}

// `from_first` leads from the written coordinates to the map's own, and neither rotates nor shears.
static void put_map(const obj_writing *o, FILE *out, asset_map_kind kind, const asset_map *map, mat3s from_first,
                    size_t image) {
    fputs(keywords[kind], out);
    if (fabsf(from_first.m00 - 1) + fabsf(from_first.m11 - 1) + fabsf(from_first.m20) + fabsf(from_first.m21) > 1e-5f)
        fprintf(out, " -s %g %g 1 -o %g %g 0", from_first.m00, from_first.m11, from_first.m20,
                1 - from_first.m11 - from_first.m21);
    if (map->wrap_u == VAST_WRAP_CLAMP && map->wrap_v == VAST_WRAP_CLAMP)
        fputs(" -clamp on", out);
    if (map->strength != 1 && (kind == ASSET_NORMAL_MAP || kind == ASSET_BUMP_MAP))
        fprintf(out, " -bm %g", map->strength);
    const wrap_image *made = &o->images.all.items[image];
    path file = made->content.size ? picture_file(o, image) : wrap_name(made->name, 0);
    fprintf(out, " %s\n", made->content.size ? path_name(file.text) : file.text);
}

static void put_maps(obj_writing *o, FILE *out, const asset_material *m) {
    const asset_map *first = first_map(m);
    for (asset_map_kind kind = 0; kind < ASSET_MAP_KINDS; kind++) {
        const asset_map *map = &m->maps[kind];
        if (!map->image)
            continue;
        mat3s from_first = map == first
                               ? glms_mat3_identity()
                               : glms_mat3_mul(written_transform(map), glms_mat3_inv(written_transform(first)));
        if (map->uv_set != first->uv_set || !(fabsf(from_first.m01) + fabsf(from_first.m10) < 1e-5f)) {
            notice("the %s of \"%s\" is left out, since it needs coordinates of its own; a GLB keeps it",
                   keywords[kind], m->name);
            continue;
        }
        if ((map->wrap_u == VAST_WRAP_CLAMP) != (map->wrap_v == VAST_WRAP_CLAMP))
            notice("the %s of \"%s\" repeats, since MTL cannot clamp one way alone; a GLB can", keywords[kind],
                   m->name);
        wrap_recipe recipe = recipe_of(m, kind);
        size_t image = wrap_images_add(&o->images, &recipe);
        put_map(o, out, kind, map, from_first, image);
        if (kind == ASSET_COLOUR_MAP && o->images.all.items[image].has_holes && !m->maps[ASSET_OPACITY_MAP].image)
            put_map(o, out, ASSET_OPACITY_MAP, map, from_first, image);
    }
}

static void put_material(obj_writing *o, FILE *out, const asset_material *m, const char *name) {
    bool textured = m->maps[ASSET_COLOUR_MAP].image;
    const vec3s colours[] = {textured ? glms_vec3_one() : m->colour, m->ambient, m->specular, m->emissive};
    fprintf(out, "\nnewmtl %s\n", name);
    for (size_t i = 0; i < COUNT_OF(colours); i++)
        fprintf(out, "K%c %.7g %.7g %.7g\n", "dase"[i], colours[i].x, colours[i].y, colours[i].z);
    // Readers take an opacity of zero for an exporter's mistake.
    float opacity = textured ? 1 : m->blended ? m->alpha : m->alpha >= m->cutoff ? 1 : 0;
    fprintf(out, "d %g\nNs %g\nNi %g\nillum 2\n", fmaxf(opacity, 0.001f), m->shininess,
            m->refraction > 0 ? m->refraction : 1);
    put_maps(o, out, m);
}

// Writes the material when it is first used, under a name that no other has.
static const char *material_name(obj_writing *o, FILE *mtl, size_t index) {
    path key = path_format("%zu", index);
    if (!json_object_get(o->names, key.text)) {
        const asset_material *m = &o->w->source.materials.items[index];
        path name = wrap_name(*m->name ? m->name : "material", 0);
        for (char *space = name.text; (space = strchr(space, ' '));)
            *space = '_';
        while (json_object_get(o->taken, name.text))
            name = path_format("%s.%zu", name.text, index);
        json_object_set_new(o->taken, name.text, json_true());
        json_object_set_new(o->names, key.text, json_string(name.text));
        put_material(o, mtl, m, name.text);
    }
    return json_string_value(json_object_get(o->names, key.text));
}

static void put_mesh(obj_writing *o, FILE *out, const asset_mesh *mesh, const wrap_node *node) {
    const asset_map *map = first_map(&o->w->source.materials.items[mesh->material]);
    mat3s to_picture = map ? written_transform(map) : glms_mat3_identity();
    for (const asset_vertex *v = mesh->vertices.items; v < mesh->vertices.items + mesh->vertices.count; v++) {
        vast_dvec3 pos = dvec_add(node->pos, vast_dquat_rotate(node->rotation, dvec_widen(v->pos))),
                   normal = vast_dquat_rotate(node->rotation, dvec_widen(v->normal));
        vec2s uv = uv_transformed(to_picture, v->uvs[map ? asset_map_uv_set(map, mesh->has) : 0]);
        fprintf(out, "v %.9g %.9g %.9g", pos.x, pos.y, pos.z);
        if (mesh->has.colours == COLOURS_PAINT)
            fprintf(out, " %g %g %g", v->colour[0], v->colour[1], v->colour[2]);
        fprintf(out, "\nvn %.7g %.7g %.7g\n", normal.x, normal.y, normal.z);
        if (mesh->has.uv_sets)
            fprintf(out, "vt %.9g %.9g\n", uv.x, 1 - uv.y);
    }
    for (size_t i = 0; i < mesh->indices.count; i++) {
        size_t number = mesh->indices.items[i] + 1;
        fprintf(out, "%s %zu/", i % 3 ? "" : "f", o->vertices + number);
        if (mesh->has.uv_sets)
            fprintf(out, "%zu", o->uvs + number);
        fprintf(out, "/%zu%s", o->vertices + number, i % 3 == 2 ? "\n" : "");
    }
    o->vertices += mesh->vertices.count;
    o->uvs += mesh->has.uv_sets ? mesh->vertices.count : 0;
}

static void put_nodes(obj_writing *o, FILE *out, FILE *mtl) {
    // Readers expect a colour on every vertex or on none.
    bool painted = false;
    for (size_t i = 0; i < o->w->pieces.count; i++)
        painted |= o->w->pieces.items[i].has.colours == COLOURS_PAINT;
    for (const wrap_node *node = o->w->nodes.items; node < o->w->nodes.items + o->w->nodes.count; node++) {
        path name = wrap_name(node->name, node->copy);
        fprintf(out, "o %s\n", name.text);
        for (size_t i = node->first; i < node->first + node->count; i++) {
            asset_mesh mesh = wrap_piece_welded(&o->w->pieces.items[i]);
            for (size_t j = 0; mesh.has.colours != COLOURS_PAINT && j < mesh.vertices.count; j++)
                memcpy(mesh.vertices.items[j].colour, (float[]){1, 1, 1, 1}, sizeof mesh.vertices.items->colour);
            mesh.has.colours = painted ? COLOURS_PAINT : COLOURS_NONE;
            fprintf(out, "usemtl %s\n", material_name(o, mtl, mesh.material));
            put_mesh(o, out, &mesh, node);
            mesh_destroy(&mesh);
        }
    }
}

static bool write_files(obj_writing *o, const char *file, vast_error *error) {
    path library = path_format("%s.mtl", o->stem.text);
    FILE *out = file_create(file, error), *mtl = out ? file_create(library.text, error) : NULL;
    if (mtl) {
        fprintf(out, "mtllib %s\n", path_name(library.text));
        put_nodes(o, out, mtl);
    }
    bool ok = mtl && file_finish(mtl, library.text, error);
    TRY(out && file_finish(out, file, error) && ok);
    for (size_t i = 0; i < o->images.all.count; i++) {
        byte_span content = o->images.all.items[i].content;
        path name = picture_file(o, i);
        TRY(!content.size || file_write(name.text, content.data, content.size, error));
    }
    return true;
}

bool wrap_write_obj(wrapping *w, const char *file, vast_error *error) {
    obj_writing o = {.w = w,
                     .stem = path_format("%.*s", (int)(strrchr(file, '.') - file), file),
                     .images.source = &w->source,
                     .names = memory_granted(json_object()),
                     .taken = memory_granted(json_object())};
    bool ok = write_files(&o, file, error);
    wrap_images_destroy(&o.images);
    json_decref(o.names);
    json_decref(o.taken);
    return ok;
}
