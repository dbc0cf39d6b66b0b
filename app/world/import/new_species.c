#include "world/import/new_species.h"
#include "base/name_search.h"

enum { MOST_NAMED = 8 };

void new_species_report(const world *w) {
    size_t doubtful = 0, unnamed = 0, plain = 0;
    path names = {0};
    for (size_t i = w->known_species; w->known_species && i < w->species.count; i++) {
        name_search search = {.given = w->species.items[i].name};
        for (size_t old = 0; old < w->known_species && doubtful < MOST_NAMED; old++)
            name_search_offer(&search, w->species.items[old].name);
        doubtful += search.nearest != NULL;
        if (search.nearest)
            notice("\"%s\" is a new species; did you mean \"%s\"? If so, see `vast remove`", search.given,
                   search.nearest);
        else if (plain < MOST_NAMED)
            names = path_format("%s%s\"%.80s\"", names.text, plain++ ? ", " : "", search.given);
        else
            unnamed++;
    }
    if (unnamed)
        notice("%s and %zu more are new species", names.text, unnamed);
    else if (plain)
        notice("%s %s", names.text, plain > 1 ? "are new species" : "is a new species");
}
