// A GLB's materials. A glTF's own are passed on whole; those of OBJ and FBX are translated.
#include "world/wrap/wrap_glb.h"

#include <string.h>

static void add_image(glb *g, const wrap_image *image, const json_t *name) {
    path type = path_format("image/%s", image->format), plain = wrap_name(image->name, 0);
    if (image->content.size && !*image->format)
        notice("a GLB cannot hold the texture %s; the ring refers to it by that name", image->name);
    json_t *entry = *image->format
                        ? json_pack("{s:I, s:s}", "bufferView",
                                    glb_add_view(g, image->content.data, image->content.size), "mimeType", type.text)
                        : json_pack("{s:s}", "uri", plain.text);
    if (json_is_string(name))
        json_object_set_new(entry, "name", json_deep_copy(name));
    glb_add(g, "images", entry);
}

// Adds the name of each extension in it to the keys of `names`. jansson has bounded the depth.
static void find_extensions(json_t *value, json_t *names) {
    const char *key;
    json_t *inner;
    json_object_foreach(json_object_get(value, "extensions"), key, inner) json_object_set_new(names, key, json_true());
    json_object_foreach(value, key, inner) if (strcmp(key, "extras") != 0) find_extensions(inner, names);
    for (size_t i = 0; i < json_array_size(value); i++)
        find_extensions(json_array_get(value, i), names);
}

static void list_extensions(glb *g, const json_t *required) {
    json_t *names = memory_granted(json_object()), *value;
    const char *name;
    find_extensions(g->root, names);
    json_object_foreach(names, name, value) glb_add(g, "extensionsUsed", json_string(name));
    for (size_t i = 0; i < json_array_size(required); i++) {
        name = json_string_value(json_array_get(required, i));
        if (name && json_object_del(names, name) == 0)
            glb_add(g, "extensionsRequired", json_string(name));
    }
    json_decref(names);
}

static void pass_on(glb *g, wrap_images *images) {
    asset *source = images->source;
    const char *const lists[] = {"materials", "textures", "samplers"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (json_array_size(json_object_get(source->gltf, lists[i])))
            json_object_set(g->root, lists[i], json_object_get(source->gltf, lists[i]));
    for (size_t i = 0; i < source->images.count; i++) {
        wrap_image image = wrap_image_unchanged(source, i + 1);
        if (image.content.size && !*image.format) {
            size_t converted = wrap_images_add(images, &(wrap_recipe){.image = i + 1});
            image = images->all.items[converted];
        }
        add_image(g, &image, json_object_get(json_array_get(json_object_get(source->gltf, "images"), i), "name"));
    }
}

static int wrap_code(uint32_t mode) {
    enum { REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    return mode == VAST_WRAP_CLAMP ? CLAMP_TO_EDGE : mode == VAST_WRAP_MIRROR ? MIRRORED_REPEAT : REPEAT;
}

// What glTF calls a texture info.
static json_t *use_of(glb *g, const asset_map *map, size_t image) {
    json_t *texture = json_pack("{s:I}", "source", (json_int_t)image);
    if (map->wrap_u || map->wrap_v) {
        json_t *sampler = json_pack("{s:i, s:i}", "wrapS", wrap_code(map->wrap_u), "wrapT", wrap_code(map->wrap_v));
        json_object_set_new(texture, "sampler", json_integer(glb_add(g, "samplers", sampler)));
    }
    json_t *use =
        json_pack("{s:I, s:I}", "index", glb_add(g, "textures", texture), "texCoord", (json_int_t)map->uv_set);
    if (!glms_vec2_eq(map->scale, 1) || !glms_vec2_eq(map->offset, 0))
        json_object_set_new(use, "extensions",
                            json_pack("{s:{s:[ff], s:[ff]}}", "KHR_texture_transform", "offset", map->offset.x,
                                      map->offset.y, "scale", map->scale.x, map->scale.y));
    return use;
}

// NULL if the material has no such map.
static json_t *plain_use_of(glb *g, wrap_images *images, const asset_map *map) {
    return map->image ? use_of(g, map, wrap_images_add(images, &(wrap_recipe){.image = map->image})) : NULL;
}

// NULL if it has none, or only heights.
static const asset_map *normal_map_of(wrap_images *images, const asset_material *m) {
    const asset_map *normals = &m->maps[ASSET_NORMAL_MAP], *bumps = &m->maps[ASSET_BUMP_MAP];
    if (normals->image || !bumps->image)
        return normals->image ? normals : NULL;
    size_t image = wrap_images_add(images, &(wrap_recipe){.image = bumps->image});
    return images->all.items[image].holds_normals ? bumps : NULL;
}

static void name_lost_maps(const asset *source, const asset_material *m, const asset_map *normals) {
    const asset_map_kind kinds[] = {ASSET_BUMP_MAP, ASSET_AMBIENT_MAP, ASSET_SHININESS_MAP, ASSET_ROUGHNESS_MAP,
                                    ASSET_METALLIC_MAP};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const asset_map *map = &m->maps[kinds[i]];
        if (map->image && map != normals && map->image != m->maps[ASSET_COLOUR_MAP].image)
            notice("glTF has no place for %s in \"%s\"; an OBJ keeps it", source->images.items[map->image - 1].name,
                   m->name);
    }
}

static json_t *translated(glb *g, wrap_images *images, const asset_material *m) {
    const asset_map *colours = asset_main_map(m), *normals = normal_map_of(images, m);
    size_t image = colours ? wrap_images_add(images, &(wrap_recipe){.image = m->maps[ASSET_COLOUR_MAP].image,
                                                                    .mask = m->maps[ASSET_OPACITY_MAP].image})
                           : 0;
    bool cut_out = colours && images->all.items[image].has_holes;
    vec3s colour = glms_vec3_clamp(m->colour, 0, 1), glow = glms_vec3_clamp(m->emissive, 0, 1);
    if (m->maps[ASSET_EMISSIVE_MAP].image && glms_vec3_eq(glow, 0))
        glow = glms_vec3_one();
    // Blender's way between the two.
    double roughness = 1 - sqrtf(glm_clamp_zo(m->shininess / 1000));
    path name = wrap_name(m->name, 0);
    json_t *entry =
        json_pack("{s:s, s:{s:[ffff], s:f, s:f, s:o*}, s:[fff], s:s, s:b}", "name", name.text, "pbrMetallicRoughness",
                  "baseColorFactor", colour.x, colour.y, colour.z, m->alpha, "metallicFactor", 0.0, "roughnessFactor",
                  roughness, "baseColorTexture", colours ? use_of(g, colours, image) : NULL, "emissiveFactor", glow.x,
                  glow.y, glow.z, "alphaMode",
                  m->blended ? "BLEND"
                  : cut_out  ? "MASK"
                             : "OPAQUE",
                  "doubleSided", cut_out);
    json_object_set_new(entry, "emissiveTexture", plain_use_of(g, images, &m->maps[ASSET_EMISSIVE_MAP]));
    json_object_set_new(entry, "occlusionTexture", plain_use_of(g, images, &m->maps[ASSET_OCCLUSION_MAP]));
    if (normals) {
        json_object_set_new(entry, "normalTexture", plain_use_of(g, images, normals));
        json_object_set_new(json_object_get(entry, "normalTexture"), "scale", json_real(normals->strength));
    }
    // It gives the strength, from its alpha, as well as the colour: Assimp 5.4 refuses a file that has the colour
    // alone.
    json_t *specular = plain_use_of(g, images, &m->maps[ASSET_SPECULAR_MAP]);
    if (specular)
        json_object_set_new(entry, "extensions",
                            json_pack("{s:{s:O, s:o}}", "KHR_materials_specular", "specularTexture", specular,
                                      "specularColorTexture", specular));
    name_lost_maps(images->source, m, normals);
    return entry;
}

void glb_add_materials(glb *g, asset *source) {
    wrap_images images = {.source = source};
    if (source->gltf)
        pass_on(g, &images);
    else {
        asset_name_misfit_opacity_maps(source);
        for (size_t i = 0; i < source->materials.count; i++)
            glb_add(g, "materials", translated(g, &images, &source->materials.items[i]));
        for (size_t i = 0; i < images.all.count; i++)
            add_image(g, &images.all.items[i], NULL);
    }
    list_extensions(g, json_object_get(source->gltf, "extensionsRequired"));
    wrap_images_destroy(&images);
}
