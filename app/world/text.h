// People's text, through ICU.
#ifndef APP_WORLD_TEXT_H
#define APP_WORLD_TEXT_H

#include "base/files.h"

// Opens a file to read as UTF-8. One whose byte order mark names another form of Unicode is read through a nameless
// copy. NULL on failure.
FILE *text_open(const char *file, vast_error *error);
// The same for a file that may be gzipped, in an encoding that ICU knows by this name, which may be NULL. A byte order
// mark overrules it.
FILE *text_import(const char *file, const char *encoding, vast_error *error);
// What `errno` is when a read finds that gzip's data is cut off or wrong.
#define TEXT_DAMAGED EBADMSG

// Makes each CRLF an LF, and gives the size that is left.
size_t text_drop_returns(char *text, size_t size);

bool text_is_utf8(const char *text, size_t size);
#define TEXT_NOT_UTF8 "it is not UTF-8; name its encoding, as in --encoding windows-1252"

// Turns strings of one encoding into UTF-8. NULL on failure.
typedef struct UConverter text_decoder;
text_decoder *text_decoder_open(const char *encoding, vast_error *error);
// A zero byte follows what it gives.
bool text_decode(text_decoder *decoder, const char *text, bytes *out, vast_error *error);
void text_decoder_close(text_decoder *decoder);

// Of a UTF-8 byte order mark at the start of `size` bytes. Zero if there is none.
size_t text_bom_size(const void *text, size_t size);

// One spelling for names that look the same: NFC, with single plain spaces and none at the ends. It fills up to `size`
// bytes, and refuses a control character.
bool text_name(const char *given, char *out, size_t size, vast_error *error);
// The same for the name of a file, which may have any bytes. If it is refused, all but plain ASCII becomes "_".
void text_file_name(const char *given, char *out, size_t size);

#endif
