#include "world/model_file/obj_text.h"
#include "world/text.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

#define BLANKS " \t"

typedef struct line_reader {
    FILE *in;
    bytes text;
} line_reader;

// With no blanks at either end, and no byte order mark. One that ends in a backslash and a new line goes on, if
// `joined`. NULL at the end of the file.
static char *next_line(line_reader *r, bool joined) {
    int c = getc_unlocked(r->in);
    if (c == EOF)
        return NULL;
    for (r->text.count = 0; c != EOF; c = getc_unlocked(r->in)) {
        if (c == '\r' && (c = getc_unlocked(r->in)) != '\n')
            ungetc(c, r->in), c = '\n';
        if (c != '\n')
            PUSH(r->text, c ? (char)c : ' ');
        else if (joined && r->text.count && r->text.items[r->text.count - 1] == '\\')
            r->text.items[r->text.count - 1] = ' ';
        else
            break;
    }
    while (r->text.count && isblank((unsigned char)r->text.items[r->text.count - 1]))
        r->text.count--;
    PUSH(r->text, 0);
    char *line = r->text.items + text_bom_size(r->text.items, r->text.count);
    return line + strspn(line, BLANKS);
}

static char *after_word(char *text) {
    text += strcspn(text, BLANKS);
    return text + strspn(text, BLANKS);
}

static bool starts_with_word(const char *text, const char *word) {
    return strcspn(text, BLANKS) == strlen(word) && strncasecmp(text, word, strlen(word)) == 0;
}

size_t obj_note_index(const char *name) {
    return *name == '#' ? strtoul(name + 1, NULL, 10) : SIZE_MAX;
}

static void put_with_zeros(const char *line, FILE *out) {
    for (const char *c = line; *c; c++) {
        if (*line == 'v' && *c == '.' && isblank((unsigned char)c[-1]))
            putc_unlocked('0', out);
        putc_unlocked(*c, out);
    }
    putc_unlocked('\n', out);
}

// A group is held back until a face needs it, so that none is empty.
void obj_rewrite(asset *a, FILE *in, FILE *out, obj_notes *notes) {
    line_reader lines = {.in = in};
    obj_group group = {"", "", 0};
    bool new_group = false;
    for (char *line; (line = next_line(&lines, true));) {
        if (starts_with_word(line, "o")) {
            group = (obj_group){asset_keep_text(a, after_word(line)), "", group.object_number + 1};
            new_group = true;
        } else if (starts_with_word(line, "g")) {
            new_group |= strcmp(after_word(line), group.name) != 0;
            group.name = asset_keep_text(a, after_word(line));
        } else {
            if (*line == 'f' && new_group) {
                fprintf(out, "g #%zu\n", notes->groups.count);
                PUSH(notes->groups, group);
                new_group = false;
            }
            put_with_zeros(line, out);
        }
    }
    free(lines.text.items);
}

// Reads as many as there are, up to `most`, and gives how many. A word such as "2.png" is not one.
static int read_numbers(char **text, float *out, int most) {
    int count = 0;
    for (; count < most; count++, *text = after_word(*text)) {
        char *end;
        double number = strtod(*text, &end);
        if (end == *text || (*end && !isblank((unsigned char)*end)) || !(fabs(number) < FLT_MAX))
            break;
        out[count] = (float)number;
    }
    return count;
}

static bool is_other_option(const char *text) {
    static const char *const options[] = {"-blendu",  "-blendv", "-boost", "-cc",
                                          "-imfchan", "-texres", "-type",  "-colorspace"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (starts_with_word(text, options[i]))
            return true;
    return false;
}

typedef struct map_options {
    float scale[3], offset[3];
    asset_map how;
} map_options;

// Gives the text after them.
static char *read_options(char *text, map_options *o) {
    float unused[3];
    while (*text == '-') {
        char *option = text;
        text = after_word(text);
        float *triple = starts_with_word(option, "-s") ? o->scale : starts_with_word(option, "-o") ? o->offset : unused;
        if (triple != unused || starts_with_word(option, "-t"))
            o->how.new_to_worlds |= read_numbers(&text, triple, 3) < 3;
        else if (starts_with_word(option, "-bm"))
            read_numbers(&text, &o->how.strength, 1);
        else if (starts_with_word(option, "-mm"))
            read_numbers(&text, unused, 2);
        else if (starts_with_word(option, "-clamp")) {
            o->how.wrap_u = o->how.wrap_v = starts_with_word(text, "on") ? VAST_WRAP_CLAMP : VAST_WRAP_REPEAT;
            text = after_word(text);
        } else if (is_other_option(option))
            text = after_word(text);
        else
            return option; // It is part of the file's name.
    }
    return text;
}

// Maya writes `bump bark.png -bm 0.5`. A name may have spaces, so it ends only where all that follows is options.
static void cut_trailing_options(char *name, map_options *o) {
    for (char *word = after_word(name); *word;) {
        map_options tried = *o;
        char *rest = read_options(word, &tried);
        if (!*rest) {
            *o = tried;
            while (isblank((unsigned char)word[-1]))
                word--;
            *word = '\0';
            return;
        }
        word = after_word(rest);
    }
}

static char *unquoted(char *name) {
    size_t length = strlen(name);
    if (length < 2 || name[0] != '"' || name[length - 1] != '"')
        return name;
    name[length - 1] = '\0';
    return name + 1;
}

// `text` is the file's name, with options before it or after it.
static obj_map read_map(asset *a, char *text) {
    map_options o = {.scale = {1, 1, 1}, .how.strength = 1};
    char *name = read_options(text, &o);
    cut_trailing_options(name, &o);
    map_set_upward_transform(&o.how, (vec2s){{o.scale[0], o.scale[1]}}, (vec2s){{o.offset[0], o.offset[1]}});
    return (obj_map){asset_keep_text(a, unquoted(name)), o.how};
}

void mtl_rewrite(asset *a, FILE *in, FILE *out, obj_notes *notes) {
    line_reader lines = {.in = in};
    bool in_material = false; // Assimp crashes on a map that comes before the first.
    for (char *line; (line = next_line(&lines, false));) {
        in_material |= starts_with_word(line, "newmtl");
        bool is_map =
            strncasecmp(line, "map_", 4) == 0 || starts_with_word(line, "bump") || starts_with_word(line, "norm");
        if (in_material && is_map) {
            fprintf(out, "%.*s #%zu\n", (int)strcspn(line, BLANKS), line, notes->maps.count);
            PUSH(notes->maps, read_map(a, after_word(line)));
        } else if (in_material)
            fprintf(out, "%s\n", line);
    }
    fputs("#\n", out);
    free(lines.text.items);
}
