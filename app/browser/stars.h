// Reads a pack's stars with none of the libraries of world/.
#ifndef APP_BROWSER_STARS_H
#define APP_BROWSER_STARS_H

#include "base/error.h"
#include "base/star_row.h"

#include <vast/store.h>

// It takes the table only in the form that `vast import stars` writes.
bool stars_read(const vast_file *table, star_rows *out, vast_error *error);

#endif
