// An FBX is a tree of records, each with a name, values and children. Nothing here recurses, and a byte is passed once
// for each of the five levels that are looked at.
#include "world/model_file/fbx_notes.h"

#include <ctype.h>
#include <string.h>

// A channel blends towards one shape, or through several in turn.
typedef struct fbx_morph {
    bool is_channel;
    double percent;
    ARRAY(double) full_percents; // At which each of a channel's shapes is reached.
    ARRAY(size_t) shapes;
    ARRAY(float) weights; // One for each of a channel's shapes. A shape has its own.
} fbx_morph;

typedef struct cursor {
    char *at, *end;
} cursor;

typedef struct record {
    cursor name, values, children;
} record;

typedef struct value {
    cursor text; // Of a string, or the items of a binary array of doubles that is not compressed.
    double number;
    uint64_t id;
} value;

typedef struct fbx_reading {
    asset *a;
    fbx_notes *notes;
    char *start;
    size_t offset_size; // 4 or 8 in a binary file, and 0 in ASCII.
    fbx_texture usual;  // From the file's template.
    json_t *numbers;    // Of each morph's id, its index.
} fbx_reading;

static size_t length_of(cursor c) {
    return (size_t)(c.end - c.at);
}

static bool is(cursor c, const char *word) {
    return length_of(c) == strlen(word) && memcmp(c.at, word, length_of(c)) == 0;
}

static bool take(cursor *from, uint64_t size, cursor *out) {
    TRY(size <= length_of(*from));
    *out = (cursor){from->at, from->at + size};
    from->at = out->end;
    return true;
}

static bool take_integer(cursor *from, size_t size, uint64_t *out) {
    cursor digits;
    TRY(take(from, size, &digits));
    for (*out = 0; size--;)
        *out = *out << 8 | (uint8_t)digits.at[size];
    return true;
}

static bool take_double(cursor *from, double *out) {
    uint64_t bits;
    TRY(take_integer(from, sizeof bits, &bits));
    memcpy(out, &bits, sizeof bits);
    return true;
}

static bool next_binary_value(cursor *from, value *out) {
    uint64_t type, size, packed;
    TRY(take_integer(from, 1, &type));
    if (type == 'D')
        return take_double(from, &out->number);
    if (type == 'S' || type == 'R')
        return take_integer(from, 4, &size) && take(from, size, &out->text);
    if (type == 'd')
        return take_integer(from, 4, &size) && take_integer(from, 4, &packed) && take_integer(from, 4, &size) &&
               !packed && take(from, size, &out->text);
    size = type == 'L' ? 8 : type == 'I' || type == 'F' ? 4 : type == 'Y' ? 2 : type == 'C';
    TRY(size && take_integer(from, size, &out->id));
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)out->id}, sizeof single);
    out->number = type == 'F' ? (double)single : (double)(int32_t)out->id;
    return true;
}

// A list of records ends in one that is all zeros, and so ends before it starts.
static bool next_binary_record(const fbx_reading *r, cursor *from, record *out) {
    uint64_t end, count, values_size, name_size;
    TRY(take_integer(from, r->offset_size, &end) && take_integer(from, r->offset_size, &count) &&
        take_integer(from, r->offset_size, &values_size) && take_integer(from, 1, &name_size) &&
        take(from, name_size, &out->name) && take(from, values_size, &out->values));
    uint64_t here = (uint64_t)(from->at - r->start);
    return end >= here && take(from, end - here, &out->children);
}

static bool ends_word(char c) {
    return c == ',' || c == ';' || c == ':' || c == '{' || c == '}' || c == '"' || isspace((unsigned char)c);
}

static void skip_to(cursor *c, char wanted) {
    char *found = memchr(c->at, wanted, length_of(*c));
    c->at = found ? found : c->end;
}

static void skip_blanks(cursor *c) {
    while (c->at < c->end && (*c->at == ',' || *c->at == ';' || isspace((unsigned char)*c->at)))
        if (*c->at++ == ';')
            skip_to(c, '\n');
}

typedef enum token { END, NAME, VALUE, OPEN, CLOSE } token;

static token next_token(cursor *from, cursor *text) {
    skip_blanks(from);
    if (from->at == from->end)
        return END;
    text->at = from->at;
    char first = *from->at++;
    if (first == '{' || first == '}')
        return first == '{' ? OPEN : CLOSE;
    if (first == '"') {
        text->at++;
        skip_to(from, '"');
        text->end = from->at;
        from->at += from->at < from->end;
        return VALUE;
    }
    while (from->at < from->end && !ends_word(*from->at))
        from->at++;
    text->end = from->at;
    skip_blanks(from);
    bool named = from->at < from->end && *from->at == ':';
    from->at += named;
    return named ? NAME : VALUE;
}

static bool next_text_value(cursor *from, value *out) {
    TRY(next_token(from, &out->text) == VALUE);
    char digits[64] = {0};
    memcpy(digits, out->text.at, length_of(out->text) < sizeof digits ? length_of(out->text) : 0);
    out->number = strtod(digits, NULL);
    out->id = strtoull(digits, NULL, 10);
    return true;
}

static bool next_text_record(cursor *from, record *out) {
    TRY(next_token(from, &out->name) == NAME);
    cursor ahead = *from, text;
    token kind;
    out->values.at = from->at;
    while ((kind = next_token(&ahead, &text)) == VALUE)
        *from = ahead;
    out->values.end = from->at;
    out->children = (cursor){ahead.at, ahead.at};
    for (size_t depth = kind == OPEN; depth; *from = ahead) {
        out->children.end = ahead.at;
        TRY((kind = next_token(&ahead, &text)) != END);
        depth = depth + (kind == OPEN) - (kind == CLOSE);
    }
    return true;
}

static bool next_record(const fbx_reading *r, cursor *from, record *out) {
    return r->offset_size ? next_binary_record(r, from, out) : next_text_record(from, out);
}

// One that is not there is empty, and zero.
static value value_at(const fbx_reading *r, const record *of, int index) {
    cursor rest = of->values;
    const value none = {.text = {rest.at, rest.at}};
    value found = none;
    for (int i = 0; i <= index; i++) {
        found = none;
        if (!(r->offset_size ? next_binary_value(&rest, &found) : next_text_value(&rest, &found)))
            return none;
    }
    return found;
}

static bool find_child(const fbx_reading *r, const record *parent, const char *name, record *out) {
    for (cursor rest = parent->children; next_record(r, &rest, out);)
        if (is(out->name, name))
            return true;
    return false;
}

// A property's values are its name, two of its type, its flags, and then what it holds.
static double property_of(const fbx_reading *r, const record *object, const char *name, double otherwise) {
    record all, one;
    if (find_child(r, object, "Properties70", &all))
        while (next_record(r, &all.children, &one))
            if (is(value_at(r, &one, 0).text, name))
                return value_at(r, &one, 4).number;
    return otherwise;
}

// Zeros lead the number, to fill the name.
static bool overwrite_file_name(cursor name, size_t index) {
    path digits = path_format("%zu", index);
    size_t count = strlen(digits.text);
    TRY(length_of(name) > count);
    memset(name.at, '0', length_of(name));
    *name.at = '#';
    memcpy(name.end - count, digits.text, count);
    return true;
}

// Assimp drops all up to "::". There is room, since a name also holds its class, such as "Geometry".
static void overwrite_morph_name(cursor name, size_t index) {
    path mark = path_format("::#%zu", index);
    size_t count = strlen(mark.text);
    memset(name.at, '_', length_of(name));
    if (length_of(name) >= count)
        memcpy(name.end - count, mark.text, count);
}

static uint32_t wrap_of(const fbx_reading *r, const record *texture, const char *name, uint32_t usual) {
    return property_of(r, texture, name, usual == VAST_WRAP_CLAMP) == 1 ? VAST_WRAP_CLAMP : VAST_WRAP_REPEAT;
}

static fbx_texture wraps_of(const fbx_reading *r, const record *texture) {
    return (fbx_texture){.wrap_u = wrap_of(r, texture, "WrapModeU", r->usual.wrap_u),
                         .wrap_v = wrap_of(r, texture, "WrapModeV", r->usual.wrap_v)};
}

static void read_definition(fbx_reading *r, const record *definition) {
    record usual;
    if (is(value_at(r, definition, 0).text, "Texture") && find_child(r, definition, "PropertyTemplate", &usual))
        r->usual = wraps_of(r, &usual);
}

static void read_texture(fbx_reading *r, const record *object) {
    fbx_texture texture = wraps_of(r, object);
    record file;
    if ((texture.wrap_u == VAST_WRAP_REPEAT && texture.wrap_v == VAST_WRAP_REPEAT) ||
        !find_child(r, object, "RelativeFilename", &file))
        return;
    cursor name = value_at(r, &file, 0).text;
    texture.file = asset_keep(r->a, strndup(name.at, length_of(name)));
    if (overwrite_file_name(name, r->notes->textures.count))
        PUSH(r->notes->textures, texture);
}

static void read_channel(const fbx_reading *r, const record *object, fbx_morph *out) {
    record child, items;
    value item;
    double stated = find_child(r, object, "DeformPercent", &child) ? value_at(r, &child, 0).number : 0;
    out->percent = property_of(r, object, "DeformPercent", stated);
    if (!find_child(r, object, "FullWeights", &child))
        return;
    if (r->offset_size)
        for (cursor rest = value_at(r, &child, 0).text; take_double(&rest, &item.number);)
            PUSH(out->full_percents, item.number);
    else if (find_child(r, &child, "a", &items))
        while (next_text_value(&items.values, &item))
            PUSH(out->full_percents, item.number);
}

static path id_at(const fbx_reading *r, const record *of, int index) {
    return path_format("%llx", (unsigned long long)value_at(r, of, index).id);
}

// An object's values are its id, its name and its kind.
static void read_object(fbx_reading *r, const record *object) {
    if (is(object->name, "Texture"))
        read_texture(r, object);
    cursor kind = value_at(r, object, 2).text;
    fbx_morph morph = {.is_channel = is(object->name, "Deformer") && is(kind, "BlendShapeChannel")};
    if (morph.is_channel)
        read_channel(r, object, &morph);
    else if (!is(object->name, "Geometry") || !is(kind, "Shape"))
        return;
    json_object_set_new_nocheck(r->numbers, id_at(r, object, 0).text, json_integer((json_int_t)r->notes->morphs.count));
    overwrite_morph_name(value_at(r, object, 1).text, r->notes->morphs.count);
    PUSH(r->notes->morphs, morph);
}

// Its values are its kind, and the ids of a child and its parent.
static void read_connection(fbx_reading *r, const record *connection) {
    const json_t *child = json_object_get(r->numbers, id_at(r, connection, 1).text),
                 *parent = json_object_get(r->numbers, id_at(r, connection, 2).text);
    if (!child || !parent)
        return;
    size_t shape = (size_t)json_integer_value(child);
    fbx_morph *channel = &r->notes->morphs.items[json_integer_value(parent)];
    if (channel->is_channel && !r->notes->morphs.items[shape].is_channel)
        PUSH(channel->shapes, shape);
}

// How far the channel has gone when it has passed so many shapes. Blender keeps a vertex group in a lone shape's list.
static double percent_after(const fbx_morph *channel, size_t shapes) {
    bool listed = channel->shapes.count > 1 && channel->full_percents.count == channel->shapes.count;
    return shapes && listed ? channel->full_percents.items[shapes - 1]
                            : 100.0 * (double)shapes / (double)channel->shapes.count;
}

// The two shapes on either side of the channel's percentage share it.
static void weigh_shapes(fbx_notes *notes, fbx_morph *channel) {
    size_t next = 0;
    while (next + 1 < channel->shapes.count && channel->percent > percent_after(channel, next + 1))
        next++;
    double from = percent_after(channel, next),
           along = (channel->percent - from) / (percent_after(channel, next + 1) - from);
    for (size_t i = 0; i < channel->shapes.count; i++) {
        float weight = !isfinite((float)along) ? 0 : (float)(i == next ? along : i + 1 == next ? 1 - along : 0);
        PUSH(channel->weights, weight);
        PUSH(notes->morphs.items[channel->shapes.items[i]].weights, weight);
    }
}

void fbx_take_notes(asset *a, char *content, size_t size, fbx_notes *notes) {
    enum { VERSION_AT = 23, FIRST_WIDE_VERSION = 7500 };
    static const char magic[] = "Kaydara FBX Binary";
    static const struct {
        const char *name;
        void (*read)(fbx_reading *, const record *);
    } sections[] = {{"Definitions", read_definition}, {"Objects", read_object}, {"Connections", read_connection}};
    fbx_reading r = {.a = a, .notes = notes, .start = content, .numbers = memory_granted(json_object())};
    cursor rest = {content, content + size}, header;
    uint64_t version;
    if (size >= strlen(magic) && memcmp(content, magic, strlen(magic)) == 0 && take(&rest, VERSION_AT, &header) &&
        take_integer(&rest, 4, &version))
        r.offset_size = version >= FIRST_WIDE_VERSION ? 8 : 4;
    for (record section, one; next_record(&r, &rest, &section);)
        for (size_t i = 0; i < COUNT_OF(sections); i++)
            while (is(section.name, sections[i].name) && next_record(&r, &section.children, &one))
                sections[i].read(&r, &one);
    for (size_t i = 0; i < notes->morphs.count; i++)
        if (notes->morphs.items[i].shapes.count)
            weigh_shapes(notes, &notes->morphs.items[i]);
    json_decref(r.numbers);
}

void fbx_notes_destroy(fbx_notes *notes) {
    for (size_t i = 0; i < notes->morphs.count; i++) {
        free(notes->morphs.items[i].full_percents.items);
        free(notes->morphs.items[i].shapes.items);
        free(notes->morphs.items[i].weights.items);
    }
    free(notes->morphs.items);
    free(notes->textures.items);
}

static const fbx_morph *morph_marked(const fbx_notes *notes, const char *mark) {
    size_t index = mark ? strtoul(mark + 1, NULL, 10) : SIZE_MAX;
    return index < notes->morphs.count ? &notes->morphs.items[index] : NULL;
}

// Assimp names a shape for itself, for its channel, or as "channel.shape", by its version and the mesh's materials.
// Where it gives only the channel, the shapes come in the file's order. Channels may share a shape, so theirs counts
// first.
float fbx_shape_weight(const fbx_notes *notes, const char *name, size_t repeats) {
    const fbx_morph *morph = morph_marked(notes, strchr(name, '#'));
    if (morph && morph->weights.count > 1)
        morph = morph_marked(notes, strrchr(name, '#'));
    return morph && repeats < morph->weights.count ? morph->weights.items[repeats] : 0;
}
