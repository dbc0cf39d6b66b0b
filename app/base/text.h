// People's text, through ICU.
#ifndef APP_TEXT_H
#define APP_TEXT_H

#include "base/files.h"

// Opens a file to read as UTF-8. One whose byte order mark names another form of Unicode is read through a nameless
// copy. NULL on failure.
FILE *text_open(const char *file, vast_error *error);
// One spelling for names that look the same: NFC, with single plain spaces and none at the ends. It fills up to `size`
// bytes, and refuses a control character.
bool text_name(const char *given, char *out, size_t size, vast_error *error);

#endif
