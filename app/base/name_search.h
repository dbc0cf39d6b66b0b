// What to tell someone who gave a name that is not known: the one that they may have meant, or those that there are.
#ifndef APP_BASE_NAME_SEARCH_H
#define APP_BASE_NAME_SEARCH_H

#include <stddef.h>

// Set `given`, leave the rest zero, and offer it every known name. The names must outlive it.
typedef struct name_search {
    const char *given;
    const char *nearest; // NULL unless one differs from `given` by no more than case and a slip or two.
    size_t slips, offered, listed;
    char list[160];
} name_search;

void name_search_offer(name_search *search, const char *name);

// The end of a message: `; did you mean "house"?`, or else `; there are oak, birch`, or `; there are none`.
typedef struct name_hint {
    char text[320];
} name_hint;
name_hint name_search_hint(const name_search *search);

#endif
