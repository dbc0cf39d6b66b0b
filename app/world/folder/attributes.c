#include "world/folder/attributes.h"
#include "world/text.h"

#include <string.h>
#include <unistd.h>

static const char advice[] = "# To merge by id, run once in each clone:\n"
                             "#     git config merge.vast.driver \"vast merge %O %A %B\"\n";
// A later line overrules an earlier.
static const char *const lines[] = {ATTRIBUTES_OF_OWN_FILES,
                                    "/cells/stars/stars.csv text eol=lf merge=vast",
                                    "/cells/*/plants.csv text eol=lf merge=vast",
                                    "/shapes/*.jsonl text eol=lf merge=vast",
                                    "/world.json text eol=lf merge=vast",
                                    "/images/** binary",
                                    "/models/** -text",
                                    "/terrain/** binary"};

// Whether any line of the text has the pattern that `line` starts with.
static bool has_pattern(const char *text, const char *line) {
    size_t length = strcspn(line, " ");
    for (; text && *text; text += strcspn(text, "\n")) {
        text += strspn(text, "\n \t");
        if (strncmp(text, line, length) == 0 && (text[length] == ' ' || text[length] == '\t'))
            return true;
    }
    return false;
}

// A file that is missing is empty.
static bool read_present(const world_folder *folder, bytes *out, vast_error *error) {
    path file = path_format("%s/.gitattributes", folder->root.text);
    return access(file.text, F_OK) != 0 || file_read(file.text, out, error);
}

static bool write_lines(const char *file, const bytes *present, vast_error *error) {
    // Git passes over a byte order mark only at the very start.
    size_t mark = text_bom_size(present->items, present->count);
    const char *rest = present->count ? present->items + mark : NULL;
    FILE *out = file_create(file, error);
    TRY(out);
    fputs(rest ? "" : advice, out);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (!has_pattern(rest, lines[i]))
            fprintf(out, "%s\n", lines[i]);
    if (rest)
        fwrite(rest, 1, present->count - mark, out);
    return file_finish(out, file, error);
}

bool attributes_stage(const world_folder *folder, vast_error *error) {
    bytes present = {0};
    bool ok = read_present(folder, &present, error) &&
              write_lines(folder_staged(folder, ".gitattributes").text, &present, error);
    free(present.items);
    return ok;
}

bool attributes_cover_own_files(const world_folder *folder) {
    bytes present = {0};
    bool covered =
        read_present(folder, &present, &(vast_error){0}) && has_pattern(present.items, ATTRIBUTES_OF_OWN_FILES);
    free(present.items);
    return covered;
}
