// Taking a land's shapes, materials, insets and detail from its desc.
#include "base/desc.h"
#include "land/relief.h"

#define FINEST_DETAIL_M 1.0
#define MOST_DETAIL 4
// In samples. A sample that is on an inset's edge but for rounding is inside it.
#define EDGE_SLACK 0x1p-20
#define LAST_SAMPLE 0x1p32

static vast_result inset_read(const vast_layout *layout, const vast_terrain_inset *inset, vasti_inset *out,
                              vast_error *error) {
    const double spacing_m = layout->spacing_m;
    // On this grid, an edge stays exact when it is measured from another tile.
    const vasti_rect box = {floor((inset->min_x_m - layout->corner_x_m) / spacing_m / EDGE_SLACK - 0.5) * EDGE_SLACK,
                            floor((inset->min_z_m - layout->corner_z_m) / spacing_m / EDGE_SLACK - 0.5) * EDGE_SLACK,
                            ceil((inset->max_x_m - layout->corner_x_m) / spacing_m / EDGE_SLACK + 0.5) * EDGE_SLACK,
                            ceil((inset->max_z_m - layout->corner_z_m) / spacing_m / EDGE_SLACK + 0.5) * EDGE_SLACK};
    if (inset->reserved)
        return vasti_fail(error, VAST_ERR_VERSION, "an inset has a reserved word that is not zero");
    if (inset->level >= 0 || inset->level < -VAST_MAX_FINE_LEVELS)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an inset's level is from -1 to -%d, not %d", VAST_MAX_FINE_LEVELS,
                          (int)inset->level);
    if (!(-LAST_SAMPLE < box.min_x && inset->min_x_m <= inset->max_x_m && box.max_x < LAST_SAMPLE &&
          -LAST_SAMPLE < box.min_z && inset->min_z_m <= inset->max_z_m && box.max_z < LAST_SAMPLE))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "an inset's edges must be in order, and within 2^32 samples of the terrain's corner");
    const vast_cell_range round = vasti_layout_range(layout, 0);
    if (layout->ring_radius_m != 0 && box.max_x - box.min_x > 2 * (double)(round.max[0] + 1) * VAST_TILE_QUADS)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an inset goes more than twice round the ring");
    *out = (vasti_inset){box, inset->level};
    return VAST_OK;
}

// A tile holds one more sample all round than its squares have.
vast_result vast_layout_inset_tiles(const vast_layout *layout, const vast_terrain_inset *inset, int32_t level,
                                    vast_cell_range *tiles, vast_error *error) {
    vast_layout own;
    vasti_inset read;
    VASTI_TRY(vasti_layout_read(&own, layout, error));
    VASTI_TRY(inset_read(&own, inset, &read, error));
    if (level >= 0 || level < read.level)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the inset has no level %d", (int)level);
    const double scale = 1 << -level, quads = VAST_TILE_QUADS;
    *tiles = (vast_cell_range){{(int64_t)ceil((ceil(read.box.min_x * scale) - quads - 1) / quads), 0,
                                (int64_t)ceil((ceil(read.box.min_z * scale) - quads - 1) / quads)},
                               {(int64_t)floor((floor(read.box.max_x * scale) + 1) / quads), 0,
                                (int64_t)floor((floor(read.box.max_z * scale) + 1) / quads)}};
    return VAST_OK;
}

static vast_result read_insets(vast_land *land, const vast_ground_desc *desc, vast_error *error) {
    if (desc->inset_count > VAST_MAX_INSETS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a land has at most %d insets", VAST_MAX_INSETS);
    if (!desc->inset_count)
        return VAST_OK;
    land->insets = vasti_allocate(&land->host, desc->inset_count, sizeof *land->insets, error);
    if (!land->insets)
        return VAST_ERR_MEMORY;
    land->ground.inset_count = desc->inset_count;
    for (size_t i = 0; i < desc->inset_count; i++)
        VASTI_TRY(inset_read(&land->layout, &desc->insets[i], &land->insets[i], error));
    return VAST_OK;
}

static vast_result read_materials(vast_land *land, const vast_ground_desc *desc, vast_error *error) {
    if (desc->material_count > VAST_MAX_MATERIALS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a land has at most %d materials", VAST_MAX_MATERIALS);
    if (!desc->material_count)
        return VAST_OK;
    vast_ground_material *materials = vasti_allocate(&land->host, desc->material_count, sizeof *materials, error);
    if (!materials)
        return VAST_ERR_MEMORY;
    land->ground.materials = materials;
    land->ground.material_count = desc->material_count;
    for (size_t i = 0; i < desc->material_count; i++)
        VASTI_READ_AT(vast_ground_material, &materials[i], desc->materials, i, error);
    return VAST_OK;
}

static vast_result read_shape(const vast_land *land, const vast_land_shape *shapes, size_t index,
                              vasti_land_shape **out, vast_error *error) {
    vasti_land_shape *shape;
    VASTI_TRY(vasti_land_shape_create(&land->host, &land->shapes->lattice, shapes, index, &shape, error));
    const vast_land_shape *desc = &shape->desc;
    vast_result result = VAST_OK;
    if (desc->effects & VAST_EFFECT_MATERIAL && desc->material >= land->ground.material_count)
        result = vasti_fail(error, VAST_ERR_NOT_FOUND, "the shape paints material %u, but the land has %zu",
                            desc->material, land->ground.material_count);
    else if (desc->only_species > land->species_count)
        result = vasti_fail(error, VAST_ERR_NOT_FOUND, "the shape is for species %u, but the land has %zu",
                            desc->only_species - 1, land->species_count);
    if (result == VAST_OK)
        *out = shape;
    else
        vasti_land_shape_destroy(&land->host, shape);
    return result;
}

static bool is_on_terrain(const vast_land *land, const vasti_land_shape *shape) {
    const vast_layout *layout = &land->layout;
    const vasti_rect *box = &shape->outline.bounds;
    const double x_m = vasti_samples_between(0, shape->anchor.tile_x, shape->anchor.u) * layout->spacing_m,
                 z_m = vasti_samples_between(0, shape->anchor.tile_z, shape->anchor.v) * layout->spacing_m,
                 reach_m = shape->desc.radius_m + shape->desc.falloff_m;
    return !layout->columns ||
           (z_m + box->max_z >= -reach_m &&
            z_m + box->min_z <= (double)(layout->rows - 1) * layout->spacing_m + reach_m &&
            (land->tiles.period || (x_m + box->max_x >= -reach_m &&
                                    x_m + box->min_x <= (double)(layout->columns - 1) * layout->spacing_m + reach_m)));
}

vast_result vasti_land_shape_read(const vast_land *land, const vast_land_shape *shapes, size_t index,
                                  vasti_land_shape **out, vast_error *error) {
    vasti_land_shape *shape;
    VASTI_TRY(read_shape(land, shapes, index, &shape, error));
    if (!is_on_terrain(land, shape)) {
        vasti_land_shape_destroy(&land->host, shape);
        return vasti_fail(error, VAST_ERR_RANGE, "the shape lies off the terrain");
    }
    *out = shape;
    return VAST_OK;
}

// A world's own shape may be off its terrain, as when a file of that has been taken out.
static vast_result add_shape(vast_land *land, const vast_land_shape *shapes, size_t index, vast_error *error) {
    vasti_land_shape *shape, *none;
    VASTI_TRY(read_shape(land, shapes, index, &shape, error));
    vast_result result = vasti_shape_set_find(land->shapes, shape->desc.key)
                             ? vasti_fail(error, VAST_ERR_ARGUMENT, "an earlier shape has the same key")
                             : vasti_shape_set_put(land->shapes, shape, &none, error);
    if (result != VAST_OK)
        vasti_land_shape_destroy(&land->host, shape);
    return result;
}

static vast_result read_shapes(vast_land *land, const vast_ground_desc *desc, vast_error *error) {
    land->shapes = vasti_allocate(&land->host, 1, sizeof *land->shapes, error);
    if (!land->shapes)
        return VAST_ERR_MEMORY;
    *land->shapes = (vasti_shape_set){.host = land->host, .lattice = {land->tiles, land->layout.spacing_m}};
    for (size_t i = 0; i < desc->shape_count; i++) {
        vast_error why;
        vast_result result = add_shape(land, desc->shapes, i, &why);
        if (result != VAST_OK)
            return vasti_fail(error, result, "shape %zu: %s", i, why.message);
    }
    return VAST_OK;
}

vast_result vasti_land_ground_read(vast_land *land, const vast_ground_desc *desc, vast_error *error) {
    vast_ground_desc own;
    VASTI_READ(vast_ground_desc, &own, desc, error);
    if ((own.shape_count && !own.shapes) || (own.material_count && !own.materials) || (own.inset_count && !own.insets))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "the ground has a count of shapes, materials or insets, and no array");
    if (own.detail_version > VAST_DETAIL_VERSION)
        return vasti_fail(error, VAST_ERR_VERSION, "the ground uses detail version %llu; this vast knows up to %d",
                          (unsigned long long)own.detail_version, VAST_DETAIL_VERSION);
    if (!(own.detail >= 0 && own.detail <= MOST_DETAIL))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the ground's detail is from 0 to %d, not %g", MOST_DETAIL,
                          own.detail);
    if (own.has_sea && !isfinite(own.sea_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the sea's level is NaN or infinite");
    land->ground = (vast_ground_desc){.struct_size = sizeof own,
                                      .has_sea = own.has_sea,
                                      .sea_m = own.sea_m,
                                      .detail = own.detail,
                                      .detail_seed = own.detail_seed};
    land->finest_tiles = vasti_layout_range(&land->layout, 0);
    VASTI_TRY(read_insets(land, &own, error));
    VASTI_TRY(read_materials(land, &own, error));
    VASTI_TRY(read_shapes(land, &own, error));
    land->detail_level = own.detail > 0 ? vasti_level_as_fine_as(&land->shapes->lattice, FINEST_DETAIL_M) : 0;
    return VAST_OK;
}

void vasti_land_ground_release(vast_land *land) {
    if (land->shapes)
        vasti_shape_set_release(land->shapes);
    vasti_release(&land->host, land->shapes, 1, sizeof *land->shapes);
    vasti_release(&land->host, land->insets, land->ground.inset_count, sizeof *land->insets);
    vasti_release(&land->host, (void *)land->ground.materials, land->ground.material_count,
                  sizeof(vast_ground_material));
}
