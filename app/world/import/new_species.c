#include "world/import/new_species.h"
#include "base/name_search.h"

#include <string.h>

enum { MOST_NAMED = 8 };

// Without the number or the lone letter that ends a name such as house2 or rock_B.
static size_t stem_length(const char *name) {
    size_t length = strlen(name);
    if (length > 2 && strchr(" _-", name[length - 2]))
        length--;
    while (length && strchr("0123456789 _-", name[length - 1]))
        length--;
    return length;
}

static bool are_of_a_series(const char *a, const char *b) {
    size_t length = stem_length(a);
    return length == stem_length(b) && memcmp(a, b, length) == 0;
}

void new_species_report(const world *w) {
    size_t doubtful = 0, unnamed = 0, plain = 0;
    path names = {0};
    for (size_t i = w->known_species; w->known_species && i < w->species.count; i++) {
        name_search search = {.given = w->species.items[i].name};
        for (size_t old = 0; old < w->known_species && doubtful < MOST_NAMED; old++)
            if (!are_of_a_series(search.given, w->species.items[old].name))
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
