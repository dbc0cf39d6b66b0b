#include "world/geo/validate_layer.h"
#include "base/lfs.h"
#include "world/geo/validate_crs.h"

#include <cpl_string.h>
#include <ctype.h>
#include <jansson.h>
#include <ogr_srs_api.h>
#include <sqlite3.h>
#include <string.h>

// ---- GeoJSON, which is skimmed since it may be too large to hold

// Reads up to the closing quote, and keeps the start, with the escapes of ASCII letters undone.
static void skim_string(FILE *in, char *start, size_t size) {
    size_t length = 0;
    for (int letter; (letter = getc_unlocked(in)) != EOF && letter != '"';) {
        if (letter == '\\' && getc_unlocked(in) == 'u') {
            char digits[5] = {0};
            for (size_t i = 0; i < 4 && isxdigit(ungetc(getc_unlocked(in), in)); i++)
                digits[i] = (char)getc_unlocked(in);
            long code = strtol(digits, NULL, 16);
            letter = code < 128 ? (int)code : '?';
        }
        if (length + 1 < size)
            start[length++] = (char)letter;
    }
    start[length] = 0;
}

static int peek_past_spaces(FILE *in) {
    int letter = getc_unlocked(in);
    while (isspace(letter))
        letter = getc_unlocked(in);
    return ungetc(letter, in);
}

// GDAL takes a name that it does not know for longitude and latitude, so that is refused too.
static bool is_registered_crs(const char *name) {
    static const char *const starts[] = {"urn:ogc:def:crs", "http://www.opengis.net/def/crs/",
                                         "EPSG:", "ESRI:", "OGC:"};
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789:.,/";
    bool plain = false;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        plain |= strncasecmp(name, starts[i], strlen(starts[i])) == 0;
    if (!plain || name[strspn(name, letters)] || strstr(name, "..") || (tolower(*name) != 'h' && strchr(name, '/')))
        return false;
    OGRSpatialReferenceH reference = OSRNewSpatialReference(NULL);
    bool known = OSRSetFromUserInput(reference, name) == OGRERR_NONE;
    OSRDestroySpatialReference(reference);
    return known;
}

static bool validate_crs_member(FILE *in, vast_error *error) {
    // GDAL matches keys in any case, so any other key might take the place of one of these.
    json_t *member = json_loadf(in, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, NULL);
    if (!member)
        return fail(error, "it is cut off, or is not JSON, in its \"crs\"");
    const char *type, *name;
    json_t *code;
    bool ok = false;
    if (json_unpack(member, "{s:s, s:{s:s!}!}", "type", &type, "properties", "name", &name) == 0)
        ok = strcasecmp(type, "name") == 0 && is_registered_crs(name);
    else if (json_unpack(member, "{s:s, s:{s:o!}!}", "type", &type, "properties", "code", &code) == 0)
        ok = strcasecmp(type, "EPSG") == 0 &&
             is_registered_crs((json_is_string(code) ? path_format("EPSG:%.20s", json_string_value(code))
                                                     : path_format("EPSG:%lld", json_integer_value(code)))
                                   .text);
    json_decref(member);
    return ok || fail(error, "its \"crs\" is not the name of a known CRS, such as EPSG:32617, and may lead to another "
                             "file or an address; delete it, and give the CRS with --crs");
}

static bool skim_geojson(FILE *in, geojson_counts *counts, vast_error *error) {
    enum { FEATURE_DEPTH = 3 }; // In the list of features, in the collection.
    char key[16] = "";
    long depth = 0;
    bool in_features = false;
    for (int letter; (letter = getc_unlocked(in)) != EOF;) {
        // GDAL allows comments and single quotes, which could hide a member from this.
        if (letter == '/' || letter == '\'')
            return fail(error, "it is not JSON: byte %ld is %c", ftell(in), letter);
        if (letter == '"')
            skim_string(in, key, sizeof key);
        depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
        if (letter == '{' && depth == 1 && *key)
            return fail(error, "it has more than one JSON value; put its features in one FeatureCollection");
        counts->features += in_features && letter == '{' && depth == FEATURE_DEPTH;
        if (letter != ':')
            continue;
        if (depth == 1)
            in_features = strcmp(key, "features") == 0;
        counts->ids += in_features && depth == FEATURE_DEPTH && strcmp(key, "id") == 0 && peek_past_spaces(in) != 'n';
        if (strcasecmp(key, "crs") == 0 && peek_past_spaces(in) == '{')
            TRY(validate_crs_member(in, error));
    }
    return depth == 0 || fail(error, "it is cut off, or is not JSON");
}

bool geo_validate_geojson(const char *file, geojson_counts *counts, vast_error *error) {
    FILE *in = fopen(file, "rb");
    if (!in)
        return fail_on_file(error, "it cannot be read");
    bool ok = skim_geojson(in, counts, error);
    fclose(in);
    return ok;
}

// ---- GeoPackage

// A view that calls itself may never end.
static int deny_recursion(void *user, int action, const char *a, const char *b, const char *c, const char *d) {
    (void)user, (void)a, (void)b, (void)c, (void)d;
    return action == SQLITE_RECURSIVE ? SQLITE_DENY : SQLITE_OK;
}

// GDAL adds functions and kinds of table to SQLite that open files. Without them, whatever uses one does not compile.
static bool validate_table(sqlite3 *db, const char *name, vast_error *error) {
    char *query = memory_granted(sqlite3_mprintf("SELECT * FROM \"%w\"", name));
    sqlite3_stmt *rows;
    bool ok = sqlite3_prepare_v2(db, query, -1, &rows, NULL) == SQLITE_OK ||
              fail(error, "\"%.60s\" is not a plain table, and may lead to other files (%s)", name, sqlite3_errmsg(db));
    sqlite3_finalize(rows);
    sqlite3_free(query);
    return ok;
}

static bool validate_crs_field(sqlite3 *db, const char *text, vast_error *error) {
    (void)db;
    return geo_validate_text(text, strlen(text), error);
}

static bool validate_each_field(sqlite3 *db, const char *query, bool (*validate)(sqlite3 *, const char *, vast_error *),
                                vast_error *error) {
    sqlite3_stmt *rows;
    int status = sqlite3_prepare_v2(db, query, -1, &rows, NULL);
    bool ok = true;
    while (ok && rows && (status = sqlite3_step(rows)) == SQLITE_ROW)
        for (int i = 0; ok && i < sqlite3_column_count(rows); i++) {
            const char *field = (const char *)sqlite3_column_text(rows, i);
            ok = !field || validate(db, field, error);
        }
    ok = ok &&
         (status == SQLITE_DONE || fail(error, "it is damaged, cut off, or not a GeoPackage: %s", sqlite3_errmsg(db)));
    sqlite3_finalize(rows);
    return ok;
}

bool geo_validate_geopackage(const char *file, vast_error *error) {
    // These hold changes that are not yet in the file, which is read alone.
    static const char *const journals[] = {"-wal", "-journal"};
    for (size_t i = 0; i < COUNT_OF(journals); i++) {
        struct stat status;
        if (lstat(path_format("%s%s", file, journals[i]).text, &status) == 0 && status.st_size)
            return fail(error, "some of it is still in %s%s; close it in the program that has it open", path_name(file),
                        journals[i]);
    }
    char *escaped = CPLEscapeString(file, -1, CPLES_URL);
    char *address = memory_granted(sqlite3_mprintf("file:%s?immutable=1", escaped));
    sqlite3 *db;
    sqlite3_open_v2(address, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
    sqlite3_set_authorizer(memory_granted(db), deny_recursion, NULL);
    bool ok =
        validate_each_field(db,
                            "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND (name LIKE 'gpkg%' "
                            "OR name LIKE 'rtree%' OR name LIKE '%spatial_ref_sys' AND type = 'table' OR "
                            "lower(name) IN (SELECT lower(table_name) FROM gpkg_contents))",
                            validate_table, error) &&
        validate_each_field(db, "SELECT * FROM gpkg_spatial_ref_sys", validate_crs_field, error);
    sqlite3_close(db);
    sqlite3_free(address);
    CPLFree(escaped);
    return ok;
}

// ---- Shapefile

// GDAL reads on without a table of attributes whose header is cut off, and with one that is for other shapes.
static bool check_attributes(const path *table, const path *index, vast_error *error) {
    enum { INDEX_HEADER_BYTES = 100, INDEX_ENTRY_BYTES = 8 };
    unsigned char h[12] = {0};
    struct stat table_status = {0}, index_status = {0};
    FILE *in = fopen(table->text, "rb");
    if (!in)
        return fail_on_file(error, path_name(table->text));
    bool whole =
        fread(h, sizeof h, 1, in) == 1 && !fstat(fileno(in), &table_status) && !stat(index->text, &index_status);
    fclose(in);
    int64_t rows = h[4] | h[5] << 8 | h[6] << 16 | (int64_t)h[7] << 24, start = h[8] | h[9] << 8,
            row_bytes = h[10] | h[11] << 8;
    return (whole && row_bytes && table_status.st_size >= start + rows * row_bytes &&
            rows == (index_status.st_size - INDEX_HEADER_BYTES) / INDEX_ENTRY_BYTES) ||
           fail(error, "its .dbf or its .shx is cut off, or they are for different shapes");
}

// `needed` gets the part's name, and is NULL for one that may be missing.
// GDAL looks for each part with its ending in small letters, and then in capitals.
static bool validate_part(const char *file, const char *ending, path *needed, vast_error *error) {
    int stem = (int)(strlen(file) - strlen("shp"));
    path part = path_format("%.*s%s", stem, file, ending);
    bool found = false;
    for (int capitals = 0; capitals < 2; capitals++) {
        for (char *letter = part.text + stem; capitals && *letter; letter++)
            *letter = (char)toupper(*letter);
        struct stat status;
        if (lstat(part.text, &status))
            continue;
        if (needed && !found)
            *needed = part;
        found = true;
        if (!S_ISREG(status.st_mode))
            return fail(error, "%s is not a plain file, and might lead out of its folder; put a copy there",
                        path_name(part.text));
        TRY(lfs_refuse_pointer(part.text, error) && (strcmp(ending, "prj") != 0 || geo_validate_prj(part.text, error)));
    }
    return found || !needed || fail(error, "a Shapefile needs its .%s beside it", ending);
}

bool geo_validate_shapefile(const char *file, vast_error *error) {
    static const char *const others[] = {"shp", "prj", "cpg", "qix", "sbn", "shp.xml"};
    if (!path_ends_in(file, ".shp"))
        return fail(error, "give the part of a Shapefile whose name ends in .shp");
    path index, table;
    TRY(validate_part(file, "shx", &index, error) && validate_part(file, "dbf", &table, error));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        TRY(validate_part(file, others[i], NULL, error));
    return check_attributes(&table, &index, error);
}
