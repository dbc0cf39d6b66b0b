// The figures that `vast.report()` gives in the page's console.
#ifndef APP_BROWSER_REPORT_H
#define APP_BROWSER_REPORT_H

#include "viewer/player.h"
#include "viewer/range_cache.h"

// One JSON object, to be freed. Either may be NULL.
char *report_write(const player *p, const range_cache *pack);

#endif
