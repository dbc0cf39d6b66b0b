#include "world/text.h"

#include <errno.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <zlib.h>

enum { BLOCK = 4096, LONGEST_MARK = 5, LONGEST_NAME = 1024 };

text_decoder *text_decoder_open(const char *encoding, vast_error *error) {
    UErrorCode status = U_ZERO_ERROR;
    // With no name, ICU would take the locale's.
    UConverter *decoder = *encoding ? ucnv_open(encoding, &status) : NULL;
    if (decoder)
        ucnv_setToUCallBack(decoder, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    else
        (void)fail_usage(error, "--encoding takes a name such as windows-1252, macintosh or Shift_JIS, not \"%s\"",
                         encoding);
    return decoder;
}

bool text_decode(text_decoder *decoder, const char *text, bytes *out, vast_error *error) {
    size_t size = strlen(text);
    UErrorCode status = size < INT32_MAX / 8 ? U_ZERO_ERROR : U_BUFFER_OVERFLOW_ERROR;
    RESERVE(*out, 4 * size + 1);
    out->count = (size_t)ucnv_toAlgorithmic(UCNV_UTF8, decoder, out->items, (int32_t)(4 * size + 1), text,
                                            (int32_t)size, &status);
    return status == U_ZERO_ERROR || fail(error, "it is not all in the encoding that --encoding names");
}

void text_decoder_close(text_decoder *decoder) {
    ucnv_close(decoder);
}

size_t text_drop_returns(char *text, size_t size) {
    char *end = text + size, *kept = size ? memchr(text, '\r', size) : NULL;
    if (!kept)
        return size;
    for (const char *next = kept; next < end; next++)
        if (*next != '\r' || next + 1 == end || next[1] != '\n')
            *kept++ = *next;
    return (size_t)(kept - text);
}

bool text_is_utf8(const char *text, size_t size) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(NULL, 0, NULL, text, (int32_t)size, &status);
    return status != U_INVALID_CHAR_FOUND;
}

static UErrorCode convert(FILE *in, text_decoder *from, FILE *out) {
    UErrorCode status = U_ZERO_ERROR;
    UConverter *to = ucnv_open("UTF-8", &status);
    UChar pivot[BLOCK], *pivot_start = pivot, *pivot_end = pivot;
    for (bool last = false; !last && U_SUCCESS(status);) {
        char given[BLOCK], made[4 * BLOCK], *made_end = made;
        const char *next = given;
        size_t size = fread(given, 1, sizeof given, in);
        last = size < sizeof given;
        ucnv_convertEx(to, from, &made_end, made + sizeof made, &next, given + size, pivot, &pivot_start, &pivot_end,
                       pivot + BLOCK, false, (UBool)last, &status);
        fwrite(made, 1, (size_t)(made_end - made), out);
    }
    ucnv_close(to);
    return status;
}

static FILE *copy_as_utf8(FILE *in, const char *file, const char *encoding, vast_error *error) {
    text_decoder *decoder = text_decoder_open(encoding, error);
    if (!decoder)
        return NULL;
    FILE *copy = tmpfile();
    bool ok =
        (copy || fail_on_file(error, "a temporary file")) &&
        (U_SUCCESS(convert(in, decoder, copy)) || fail(error, "%s is cut off, or is not all %s", file, encoding)) &&
        (!ferror(in) || fail_on_file(error, file)) &&
        ((fseek(copy, 0, SEEK_SET) == 0 && !ferror(copy)) || fail_on_file(error, "a temporary file"));
    text_decoder_close(decoder);
    if (copy && !ok)
        fclose(copy);
    return ok ? copy : NULL;
}

// Takes `in`, which may be NULL.
static FILE *open_as_utf8(FILE *in, const char *file, const char *encoding, vast_error *error) {
    if (!in) {
        error_set_from_errno(error, file);
        return NULL;
    }
    char start[LONGEST_MARK];
    int32_t size = (int32_t)fread(start, 1, sizeof start, in);
    const char *marked = ucnv_detectUnicodeSignature(start, size, NULL, &(UErrorCode){U_ZERO_ERROR});
    if (marked)
        encoding = marked;
    rewind(in);
    if (!encoding || strcmp(encoding, "UTF-8") == 0)
        return in;
    FILE *copy = copy_as_utf8(in, file, encoding, error);
    fclose(in);
    return copy;
}

FILE *text_open(const char *file, vast_error *error) {
    path real;
    return file_find(file, &real, error) ? open_as_utf8(fopen(real.text, "rb"), file, NULL, error) : NULL;
}

static ssize_t gzip_read(void *packed, char *out, size_t size) {
    int got = gzread(packed, out, (unsigned)size), status;
    gzerror(packed, &status);
    if (status != Z_OK && status != Z_ERRNO)
        errno = TEXT_DAMAGED;
    return status == Z_OK ? got : -1;
}

static int gzip_seek(void *packed, off64_t *offset, int from) {
    *offset = gzseek(packed, *offset, from);
    return *offset < 0 ? -1 : 0;
}

static int gzip_close(void *packed) {
    return gzclose(packed) == Z_OK ? 0 : EOF;
}

static FILE *open_unpacked(const char *file) {
    gzFile packed = gzopen(file, "rb");
    if (packed && !gzdirect(packed))
        return memory_granted(fopencookie(
            packed, "r", (cookie_io_functions_t){.read = gzip_read, .seek = gzip_seek, .close = gzip_close}));
    gzclose(packed);
    return fopen(file, "rb");
}

FILE *text_import(const char *file, const char *encoding, vast_error *error) {
    path real;
    return file_find(file, &real, error) ? open_as_utf8(open_unpacked(real.text), file, encoding, error) : NULL;
}

// Gives the length that is left, or −1 at a control character.
static int32_t settle_spaces(UChar *text, int32_t length) {
    int32_t kept = 0;
    for (int32_t i = 0; i < length; i++) {
        bool space = u_isUWhiteSpace(text[i]);
        if (!space && u_isISOControl(text[i]))
            return -1;
        if (!space || (kept && text[kept - 1] != ' '))
            text[kept++] = space ? (UChar)' ' : text[i];
    }
    return kept - (kept && text[kept - 1] == ' ');
}

bool text_name(const char *given, char *out, size_t size, vast_error *error) {
    UChar wide[LONGEST_NAME], composed[LONGEST_NAME];
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    u_strFromUTF8(wide, LONGEST_NAME, &length, given, -1, &status);
    if (status == U_INVALID_CHAR_FOUND)
        return fail(error, "a name is not UTF-8; save a table as \"CSV UTF-8\"");
    length = U_SUCCESS(status) ? settle_spaces(wide, length) : 0;
    if (length < 0)
        return fail(error, "a name has a control character in it");
    const UNormalizer2 *nfc = unorm2_getNFCInstance(&status);
    length = unorm2_normalize(nfc, wide, length, composed, LONGEST_NAME, &status);
    u_strToUTF8(out, (int32_t)size, &length, composed, length, &status);
    return (U_SUCCESS(status) && (size_t)length < size) || fail(error, "a name may have %zu bytes", size - 1);
}

void text_file_name(const char *given, char *out, size_t size) {
    if (text_name(given, out, size, &(vast_error){0}))
        return;
    snprintf(out, size, "%s", given);
    for (; *out; out++)
        *out = *out > ' ' && *out <= '~' ? *out : '_';
}

size_t text_bom_size(const void *text, size_t size) {
    static const char mark[] = "\xef\xbb\xbf";
    return size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}
