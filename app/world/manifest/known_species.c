#include "world/manifest/known_species.h"
#include "base/name_search.h"
#include "world/text.h"

#include <string.h>

bool world_species_known(const world *w, const char *name, size_t *index, vast_error *error) {
    char spelt[WORLD_NAME_SIZE];
    TRY(text_name(name, spelt, sizeof spelt, error));
    name_search search = {.given = spelt};
    for (*index = 0; *index < w->species.count; ++*index) {
        if (strcmp(w->species.items[*index].name, spelt) == 0)
            return true;
        name_search_offer(&search, w->species.items[*index].name);
    }
    return fail(error, "the world has no species \"%s\"%s", spelt, name_search_hint(&search).text);
}
