#include "world/model_file/gltf.h"

#include <string.h>

enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static bool add_image(gltf *g, const json_t *entry, vast_error *error) {
    const char *uri = json_string_value(json_object_get(entry, "uri"));
    const json_t *view = json_object_get(entry, "bufferView");
    asset_image image = {.name = uri, .embedded = !uri || gltf_is_data_uri(uri)};
    if (image.embedded) {
        path number = path_format("%zu", g->a->images.count);
        image.name = asset_keep_text(g->a, number.text);
        TRY(uri ? gltf_uri_content(g, uri, &image.content, error) : !view || gltf_view(g, view, &image.content, error));
    }
    PUSH(g->a->images, image);
    return true;
}

static uint32_t wrap_mode(const json_t *sampler, const char *key) {
    size_t mode = gltf_whole(json_object_get(sampler, key), 0);
    return mode == CLAMP_TO_EDGE ? VAST_WRAP_CLAMP : mode == MIRRORED_REPEAT ? VAST_WRAP_MIRROR : VAST_WRAP_REPEAT;
}

// `use` is what glTF calls a texture info, or NULL.
static bool read_map(const gltf *g, const json_t *use, asset_map *out, vast_error *error) {
    json_t *texture, *image, *sampler = NULL;
    if (!json_object_get(use, "index"))
        return true;
    TRY(gltf_entry(g, "textures", json_object_get(use, "index"), &texture, error));
    const json_t *source = json_object_get(texture, "source"), *sampler_index = json_object_get(texture, "sampler"),
                 *moved = gltf_extension(use, "KHR_texture_transform");
    if (!source)
        source = json_object_get(gltf_extension(texture, "EXT_texture_webp"), "source");
    if (!source)
        return true;
    TRY(gltf_entry(g, "images", source, &image, error));
    TRY(!sampler_index || gltf_entry(g, "samplers", sampler_index, &sampler, error));
    size_t uv_set = gltf_whole(json_object_get(moved, "texCoord"), gltf_whole(json_object_get(use, "texCoord"), 0));
    *out = (asset_map){.image = gltf_whole(source, 0) + 1,
                       .uv_set = (unsigned)uv_set,
                       .new_to_worlds = !json_object_get(texture, "source"),
                       .scale = {{1, 1}},
                       .rotation = gltf_float(json_object_get(moved, "rotation"), 0),
                       .wrap_u = wrap_mode(sampler, "wrapS"),
                       .wrap_v = wrap_mode(sampler, "wrapT"),
                       .strength = gltf_float(json_object_get(use, "scale"), 1)};
    gltf_floats(json_object_get(moved, "scale"), out->scale.raw, 2);
    gltf_floats(json_object_get(moved, "offset"), out->offset.raw, 2);
    return true;
}

// `entry` may be NULL, which gives glTF's default.
static bool add_material(gltf *g, const json_t *entry, vast_error *error) {
    const json_t *metal = json_object_get(entry, "pbrMetallicRoughness"),
                 *gloss = gltf_extension(entry, "KHR_materials_pbrSpecularGlossiness"),
                 *diffuse = json_object_get(gloss, "diffuseTexture");
    const char *mode = json_string_value(json_object_get(entry, "alphaMode"));
    float colour[] = {1, 1, 1, 1}, smoothness = 1 - gltf_float(json_object_get(metal, "roughnessFactor"), 1);
    gltf_floats(gloss ? json_object_get(gloss, "diffuseFactor") : json_object_get(metal, "baseColorFactor"), colour, 4);
    asset_material m = {.name = asset_keep_text(g->a, json_string_value(json_object_get(entry, "name"))),
                        .colour = {{colour[0], colour[1], colour[2]}},
                        .shininess = 1000 * smoothness * smoothness,
                        .blended = mode && strcmp(mode, "BLEND") == 0};
    if (mode && strcmp(mode, "MASK") == 0)
        m.cutoff = fmaxf(gltf_float(json_object_get(entry, "alphaCutoff"), 0.5f), 0);
    else if (m.blended)
        m.cutoff = 0.5f;
    m.alpha = m.cutoff > 0 ? glm_clamp_zo(colour[3]) : 1;
    gltf_floats(json_object_get(entry, "emissiveFactor"), m.emissive.raw, 3);
    gltf_floats(json_object_get(gloss, "specularFactor"), m.specular.raw, 3);
    TRY(read_map(g, diffuse ? diffuse : json_object_get(metal, "baseColorTexture"), &m.maps[ASSET_COLOUR_MAP], error) &&
        read_map(g, json_object_get(entry, "normalTexture"), &m.maps[ASSET_NORMAL_MAP], error) &&
        read_map(g, json_object_get(entry, "emissiveTexture"), &m.maps[ASSET_EMISSIVE_MAP], error) &&
        read_map(g, json_object_get(gloss, "specularGlossinessTexture"), &m.maps[ASSET_SPECULAR_MAP], error));
    PUSH(g->a->materials, m);
    return true;
}

bool gltf_read_materials(gltf *g, vast_error *error) {
    const json_t *images = json_object_get(g->root, "images"), *materials = json_object_get(g->root, "materials");
    if (json_array_size(materials) > MOST_MODEL_MESHES)
        return fail(error, "it has more than the limit of %d materials", MOST_MODEL_MESHES);
    for (size_t i = 0; i < json_array_size(images); i++)
        TRY(add_image(g, json_array_get(images, i), error));
    for (size_t i = 0; i <= json_array_size(materials); i++)
        TRY(add_material(g, json_array_get(materials, i), error));
    return true;
}
