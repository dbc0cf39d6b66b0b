// What the parts of the page's engine share. The script calls the functions that are marked, which web/site/vast.d.ts
// lists, and the engine never calls the script.
#ifndef APP_BROWSER_PAGE_H
#define APP_BROWSER_PAGE_H

#include "platform/input.h"
#include "viewer/range_cache.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/em_macros.h>
#define FOR_SCRIPT EMSCRIPTEN_KEEPALIVE
#else
#define FOR_SCRIPT
#endif

// Where page_input.c puts the script's events.
extern input_state page_input;

// The pack that the script is fetching, or NULL.
range_cache *page_pack(void);
void page_pack_open(void);
void page_pack_close(void);

#endif
