#include "base/lfs.h"
#include "world/bake/baking.h"
#include "world/check/check.h"
#include "world/folder/attributes.h"
#include "world/folder/conflicts.h"
#include "world/geo/geo.h"
#include "world/manifest/density_images.h"
#include "world/manifest/material_look.h"
#include "world/shapes/shape_files.h"
#include "world/shapes/shape_reach.h"
#include "world/stars/star_table.h"
#include "world/terrain/heightfield.h"

#include <gdal_alg.h>
#include <string.h>

// Git takes a file for binary, and leaves no markers in it, if it has a zero byte this near its start.
enum { TEXT_TEST_BYTES = 8000 };

// One that is a link has been reported already, and must not be followed.
static bool is_listed(const world *w, const path *name, faults *found) {
    if (listing_has(&w->folder.listing, name->text))
        return true;
    faults_error(found, "%s: world.json names it, but there is no such plain file", name->text);
    return false;
}

static void check_raster(const world *w, const world_raster *raster, faults *found) {
    path name = path_format("terrain/%s", raster->file), file = path_format("%s/%s", w->folder.root.text, name.text);
    GDALDatasetH opened;
    vast_error error;
    if (!is_listed(w, &name, found))
        return;
    if (!geo_open_raster(file.text, &opened, &error)) {
        faults_add(found, &error);
        return;
    }
    CPLErrorReset();
    if (GDALGetRasterCount(opened))
        GDALChecksumImage(GDALGetRasterBand(opened, 1), 0, 0, GDALGetRasterXSize(opened), GDALGetRasterYSize(opened));
    if (CPLGetLastErrorType() >= CE_Failure)
        faults_error(found, "%s is damaged or cut off: %s", name.text, CPLGetLastErrorMsg());
    GDALClose(opened);
}

static void check_species(const world *w, const world_species *species, faults *found) {
    key_text home = key_format(species->key);
    path name = path_format("models/%s/%s", home.text, species->model);
    if (!*species->model || !is_listed(w, &name, found))
        return;
    model m = {0};
    vast_error error;
    if (!species_make(w, species, &m, &(vast_species){0}, &error))
        faults_add(found, &error);
    model_destroy(&m);
}

static void check_image(const world *w, const world_image *image, faults *found) {
    path name = path_format("images/%s", image->file);
    vast_density_image read = {0};
    vast_error error;
    if (is_listed(w, &name, found) && !image_read(w, image, &read, &error))
        faults_add(found, &error);
    free((void *)read.pixels);
}

static void check_text(const world *w, const listed_file *file, faults *found) {
    path name = path_format("%s/%s", w->folder.root.text, file->name);
    bytes content = {0};
    vast_error error;
    if (file->size > VAST_MAX_RECORD_BYTES)
        return;
    if (!file_read(name.text, &content, &error) ||
        !lfs_refuse_pointer_bytes(file->name, content.items, content.count, &error) ||
        (!memchr(content.items, 0, content.count < TEXT_TEST_BYTES ? content.count : TEXT_TEST_BYTES) &&
         !conflicts_find(content.items, content.count, file->name, found, &error)))
        faults_add(found, &error);
    free(content.items);
}

static void check_texture(const world *w, const world_material *material, faults *found) {
    path name = path_format("images/%s", material->texture);
    vast_material_look look = {0};
    vast_error error;
    if (*material->texture && is_listed(w, &name, found) && !material_look_read(w, material, &look, &error))
        faults_add(found, &error);
    free((void *)look.texture.pixels);
}

static void check_shapes(const world *w, const vast_layout *layout, const listed_file *file, faults *found) {
    shape_group group = {0};
    vast_error error;
    size_t strays = 0, first = 0;
    if (w->cell_m == 0)
        check_text(w, file, found);
    else if (!shape_group_read(w, file->name, &group, found, &error))
        faults_add(found, &error);
    for (size_t i = 0; i < group.shapes.count; i++)
        if (!shape_is_on_terrain(&group.shapes.items[i], layout) && !strays++)
            first = group.lines.items[i];
    if (strays)
        faults_warn(found, "%s, line %zu: the shape lies off the terrain%s", file->name, first,
                    strays > 1 ? path_format(", and so do %zu more", strays - 1).text : "");
    shape_group_release(&group);
}

static void check_ground(const world *w, faults *found) {
    for (size_t i = 0; i < w->materials.count; i++)
        check_texture(w, &w->materials.items[i], found);
    file_range files = shape_files(w);
    vast_layout layout = {0};
    // A fault of the terrain is reported with its file.
    if (files.count && (found->errors.count || !heightfield_layout(w, &layout, &(vast_error){0})))
        layout = (vast_layout){0};
    for (size_t i = files.first; i < files.first + files.count; i++)
        if (is_shape_file(w->folder.listing.items[i].name))
            check_shapes(w, &layout, &w->folder.listing.items[i], found);
}

static void check_stars(const world *w, faults *found) {
    path file = path_format("%s/" STAR_PATH, w->folder.root.text);
    star_rows stars = {0};
    vast_error error;
    if (!star_table_read(file.text, NULL, 0, &(star_options){0}, &stars, &(size_t){0}, &error))
        faults_add(found, &error);
    free(stars.items);
}

static void check_own_files(const world *w, const cell_folder *cell, faults *found) {
    for (size_t i = 0; i < cell->files.count; i++) {
        const listed_file *file = &w->folder.listing.items[cell->files.first + i];
        bool own = cell_file_is_own(cell, file);
        if (strcmp(file->name, STAR_PATH) == 0)
            check_stars(w, found);
        else if (own || (w->cell_m == 0 && cell_file_is_plants(cell, file)))
            check_text(w, file, found);
        if (own && strncasecmp(file->name + cell->prefix_length, "plants.csv", strlen("plants.csv")) == 0)
            faults_warn(found,
                        "%s goes into the pack as a file of your own; plants are read from cells/<x>_<z>/plants.csv",
                        file->name);
    }
    cell_files_fit(&w->folder.listing, cell, found, &(vast_error){0});
}

static void check_attributes(const world *w, const cell_folders *cells, faults *found) {
    bool has_own = false;
    for (const cell_folder *cell = cells->items; cell < cells->items + cells->count; cell++)
        for (size_t i = 0; i < cell->files.count; i++) {
            const listed_file *file = &w->folder.listing.items[cell->files.first + i];
            has_own |= cell_file_is_own(cell, file) && strcmp(file->name, STAR_PATH) != 0;
        }
    if (has_own && !attributes_cover_own_files(&w->folder))
        faults_warn(found,
                    "git on Windows may change the line endings of your own files in cells/, and so the pack; put "
                    "the line \"" ATTRIBUTES_OF_OWN_FILES "\" first in .gitattributes, as any import does");
}

bool check_folder(const world *w, faults *found, vast_error *error) {
    for (size_t i = 0; i < w->rasters.count; i++)
        check_raster(w, &w->rasters.items[i], found);
    for (size_t i = 0; i < w->species.count; i++)
        check_species(w, &w->species.items[i], found);
    for (size_t i = 0; i < w->images.count; i++)
        check_image(w, &w->images.items[i], found);
    check_ground(w, found);
    cell_folders cells = {0};
    bool ok = cell_folders_list(&w->folder.listing, &cells, found, error);
    for (size_t i = 0; i < cells.count; i++)
        check_own_files(w, &cells.items[i], found);
    if (cells.count)
        check_attributes(w, &cells, found);
    ok = ok && (w->cell_m == 0 || check_cells(w, &cells, found, error));
    free(cells.items);
    return ok;
}
