// The features of a GIS layer as rows: their attributes are the columns.
#include "base/number.h"
#include "world/geo/layer.h"
#include "world/table/header.h"
#include "world/text.h"

#include <ogr_api.h>
#include <string.h>

typedef struct feature_reader {
    const table_options *options;
    geo_layer layer;
    text_decoder *decoder; // NULL where the text is UTF-8.
    int field_count;
    bool has_id_field; // The features' numbers follow their attributes.
    bool *exact;
    table_header header;
    table_record record;
    bytes decoded;
    number_text coordinates[2];
    table_row row;
} feature_reader;

static bool add_text(feature_reader *r, const char *text, vast_error *error) {
    if (r->decoder) {
        TRY(text_decode(r->decoder, text, &r->decoded, error));
        text = r->decoded.items;
    }
    size_t size = strlen(text);
    table_record_add(&r->record, text, size);
    return text_is_utf8(text, size) || fail(error, TEXT_NOT_UTF8);
}

static void add_number(feature_reader *r, double value) {
    number_text number = number_format(value);
    table_record_add(&r->record, number.text, isnan(value) ? 0 : strlen(number.text));
}

static bool read_header(feature_reader *r, const char *file, vast_error *error) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(r->layer.features);
    r->field_count = OGR_FD_GetFieldCount(fields);
    r->header.exact = r->exact = allocate((size_t)r->field_count + 1, sizeof *r->exact);
    for (int i = 0; i < r->field_count; i++) {
        OGRFieldDefnH field = OGR_FD_GetFieldDefn(fields, i);
        r->exact[i] = OGR_Fld_GetType(field) == OFTReal;
        TRY(add_text(r, OGR_Fld_GetNameRef(field), error) || blame(error, "%s, in the name of a column", file));
    }
    r->has_id_field = r->layer.id_name && OGR_FD_GetFieldIndex(fields, r->layer.id_name) < 0;
    if (r->has_id_field)
        TRY(add_text(r, r->layer.id_name, error) || blame(error, "%s, in the name of a column", file));
    r->row.has_geometry = OGR_L_GetGeomType(r->layer.features) != wkbNone;
    if (r->row.has_geometry && r->options->reads_points)
        r->header.filled = UINT32_C(1) << r->options->x_column | UINT32_C(1) << r->options->y_column;
    TRY(table_header_take(&r->header, &r->record, &r->row) || table_header_fail(&r->header, file, error));
    if (r->header.filled) {
        r->row.headers[r->options->x_column] = "the geometry's x";
        r->row.headers[r->options->y_column] = "the geometry's y";
    }
    r->row.crs = r->layer.crs;
    return true;
}

static bool read_point(feature_reader *r, OGRGeometryH shape, vast_error *error) {
    r->row.z = NAN;
    if (!shape || OGR_G_IsEmpty(shape))
        return true;
    // A Shapefile's points often come as sets of one.
    OGRGeometryH only = OGR_G_GetGeometryCount(shape) == 1 ? OGR_G_GetGeometryRef(shape, 0) : shape;
    if (OGR_GT_Flatten(OGR_G_GetGeometryType(only)) != wkbPoint)
        return fail(error, "it is a %s, and not one point", OGR_G_GetGeometryName(shape));
    const size_t columns[] = {r->options->x_column, r->options->y_column};
    const double place[] = {OGR_G_GetX(only, 0), OGR_G_GetY(only, 0)};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        r->coordinates[i] = number_format(place[i]);
        r->row.fields[columns[i]] = r->coordinates[i].text;
    }
    r->row.exact |= r->header.filled;
    if (OGR_G_Is3D(only))
        r->row.z = OGR_G_GetZ(only, 0);
    return !isinf(r->row.z) || fail(error, "its z is not finite");
}

static bool read_feature(feature_reader *r, OGRFeatureH feature, vast_error *error) {
    r->record.text.count = r->record.starts.count = 0;
    for (int i = 0; i < r->field_count; i++)
        if (!OGR_F_IsFieldSetAndNotNull(feature, i))
            table_record_add(&r->record, "", 0);
        else if (r->exact[i])
            add_number(r, OGR_F_GetFieldAsDouble(feature, i));
        else
            TRY(add_text(r, OGR_F_GetFieldAsString(feature, i), error));
    if (r->has_id_field) {
        char id[24];
        table_record_add(&r->record, id, (size_t)snprintf(id, sizeof id, "%lld", (long long)OGR_F_GetFID(feature)));
    }
    TRY(table_header_fill(&r->header, &r->record, &r->row, error));
    r->row.geometry = OGR_F_GetGeometryRef(feature);
    return !r->header.filled || read_point(r, r->row.geometry, error);
}

static bool read_features(feature_reader *r, const char *file, table_visitor *visit, void *user, vast_error *error) {
    if (OGR_L_GetFeatureCount(r->layer.features, false) > TABLE_MOST_ROWS)
        return fail(error, "%s has more than the limit of %d rows; split it", file, TABLE_MOST_ROWS);
    for (bool more = true; more;) {
        CPLErrorReset();
        OGRFeatureH feature = OGR_L_GetNextFeature(r->layer.features);
        more = feature;
        r->row.line++;
        bool ok = (CPLGetLastErrorType() < CE_Failure || fail_in_gdal(error, "it is damaged or cut off")) &&
                  (!feature || (read_feature(r, feature, error) && visit(user, &r->row, error)));
        if (feature)
            OGR_F_Destroy(feature);
        TRY(ok || blame(error, "%s, feature %zu", file, r->row.line));
    }
    table_header_report_unread(&r->header);
    return true;
}

bool table_import_features(const char *file, const table_options *options, const table_column *columns, size_t count,
                           table_visitor *visit, void *user, vast_error *error) {
    feature_reader r = {.options = options,
                        .header = {.columns = columns, .column_count = count},
                        .row = {.noun = "feature", .separator = ',', .z = NAN}};
    bool ok = (!options->encoding || (r.decoder = text_decoder_open(options->encoding, error))) &&
              geo_layer_open(&r.layer, file, options->layer, options->encoding, error) &&
              read_header(&r, file, error) && read_features(&r, file, visit, user, error);
    geo_layer_close(&r.layer);
    text_decoder_close(r.decoder);
    table_header_free(&r.header);
    table_record_free(&r.record);
    free(r.decoded.items);
    free(r.exact);
    return ok;
}
