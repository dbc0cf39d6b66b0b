#include "world/remove/remove.h"
#include "base/name_search.h"
#include "cli/commands.h"
#include "cli/commit.h"

#include <string.h>

static const struct {
    const char *name;
    remover *remove;
} kinds[] = {{"species", remove_species},   {"rule", remove_rule},       {"shape", remove_shape},
             {"material", remove_material}, {"terrain", remove_terrain}, {"plants", remove_plants}};

static bool read_kind(const char *text, void *out, vast_error *error) {
    name_search search = {.given = text};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *(remover **)out = kinds[i].remove;
        if (strcmp(text, kinds[i].name) == 0)
            return true;
        name_search_offer(&search, kinds[i].name);
    }
    return fail(error, "\"%s\" is no kind of thing to remove%s", text, name_search_hint(&search).text);
}

static int run_remove(const invocation *call) {
    const char *target, *name;
    remover *take_out;
    const option options[] = {
        {"WORLD", NULL, read_text, &target, "the world's folder", true},
        {"KIND", NULL, read_kind, (void *)&take_out, "species, rule, shape, material, terrain or plants", true},
        {"NAME", NULL, read_text, &name,
         "as `vast info` lists it. For a rule, its key or its species; for plants, their table or species", true},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    path done;
    vast_error error;
    int status = command_commit(&w, world_open(&w, target, false, &error) && take_out(&w, name, &done, &error), &error);
    if (status == 0)
        notice("removed %s", done.text);
    return status;
}

const command remove_command = {"remove", run_remove, "Takes something out of a world, or says what still uses it."};
