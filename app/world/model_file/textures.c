#include "world/model_file/textures.h"
#include "world/model_file/picture.h"

model_textures textures_start(model *m, asset *a) {
    return (model_textures){.m = m, .a = a, .made = memory_granted(json_object())};
}

void textures_end(model_textures *t) {
    json_decref(t->made);
}

static bool find(const model_textures *t, const char *recipe, uint32_t *out) {
    const json_t *number = json_object_get(t->made, recipe);
    *out = (uint32_t)json_integer_value(number);
    return number;
}

// The model takes the pixels. With none, the recipe is noted as giving no texture.
static uint32_t add(model_textures *t, const char *recipe, picture p) {
    if (p.pixels) {
        t->texels += picture_texels(&p);
        PUSH(t->m->textures, (vast_model_texture){(uint32_t)p.width, (uint32_t)p.height, p.pixels});
    }
    uint32_t number = p.pixels ? (uint32_t)t->m->textures.count : 0;
    json_object_set_new(t->made, recipe, json_integer(number));
    return number;
}

static size_t room(const model_textures *t) {
    return t->texels < MOST_MODEL_TEXELS ? MOST_MODEL_TEXELS - t->texels : 0;
}

bool textures_add_colour(model_textures *t, const asset_material *material, float cutoff, uint32_t *out,
                         vast_error *error) {
    path recipe = path_format("colour %zu, opacity %zu, cutoff %a", material->maps[ASSET_COLOUR_MAP].image,
                              material->maps[ASSET_OPACITY_MAP].image, cutoff);
    picture p;
    if (find(t, recipe.text, out))
        return true;
    TRY(picture_of_material(t->a, material, room(t), &p, error));
    picture_move_cutoff(&p, cutoff);
    *out = add(t, recipe.text, p);
    return true;
}

uint32_t textures_add_clear(model_textures *t) {
    uint32_t number;
    return find(t, "clear", &number) ? number : add(t, "clear", (picture){1, 1, allocate(1, 4)});
}

// As glTF's `scale` does: it multiplies x and y, and the normal is made a unit again.
static void apply_strength(picture *p, float strength) {
    for (uint8_t *texel = p->pixels; texel < p->pixels + 4 * picture_texels(p); texel += 4) {
        texel[3] = UINT8_MAX;
        if (strength == 1)
            continue;
        vec3s normal = glms_vec3_subs(glms_vec3_divs((vec3s){{texel[0], texel[1], texel[2]}}, 127.5f), 1);
        normal = glms_vec3_normalize(glms_vec3_mul(normal, (vec3s){{strength, strength, 1}}));
        for (int i = 0; i < 3; i++)
            texel[i] = (uint8_t)lroundf(127.5f * (normal.raw[i] + 1));
    }
}

bool textures_add_normals(model_textures *t, const asset_map *map, bool may_be_heights, uint32_t *out,
                          vast_error *error) {
    path recipe =
        path_format("normals %zu, strength %a, %s", map->image, map->strength, may_be_heights ? "perhaps" : "surely");
    picture p;
    if (find(t, recipe.text, out))
        return true;
    bool ok = picture_of_image(t->a, map->image, room(t), &p, error);
    if (ok && may_be_heights && !picture_holds_normals(&p)) {
        free(p.pixels);
        p.pixels = NULL;
    } else if (ok)
        apply_strength(&p, glm_clamp(map->strength, -1000, 1000));
    *out = add(t, recipe.text, p);
    return ok;
}
