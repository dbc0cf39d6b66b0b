#include "base/desc.h"

#include <string.h>

enum { SIZE_FIELD = sizeof(uint64_t), LARGEST_DESC = 4096 };

static uint64_t stated_size(const void *desc) {
    uint64_t size;
    memcpy(&size, desc, sizeof size);
    return size;
}

vast_result vasti_desc_check(const void *theirs, const char *type, vast_error *error) {
    uint64_t stated = stated_size(theirs);
    if (stated < SIZE_FIELD || stated > LARGEST_DESC)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "set struct_size to sizeof(%s); it is %llu", type,
                          (unsigned long long)stated);
    return VAST_OK;
}

vast_result vasti_desc_read(void *ours, size_t size, const void *theirs, size_t index, const char *type,
                            vast_error *error) {
    memset(ours, 0, size);
    if (theirs) {
        VASTI_TRY(vasti_desc_check(theirs, type, error));
        uint64_t stated = stated_size(theirs);
        const unsigned char *bytes = (const unsigned char *)theirs + index * (size_t)stated;
        for (size_t i = size; i < stated; i++)
            if (bytes[i])
                return vasti_fail(error, VAST_ERR_VERSION, "%s sets a field that this version of vast lacks", type);
        memcpy(ours, bytes, stated < size ? (size_t)stated : size);
    }
    uint64_t own = size;
    memcpy(ours, &own, sizeof own);
    return VAST_OK;
}

void vasti_desc_write(void *theirs, const void *ours, size_t size) {
    uint64_t stated = stated_size(theirs);
    size_t common = stated < size ? (size_t)stated : size;
    if (common > SIZE_FIELD)
        memcpy((char *)theirs + SIZE_FIELD, (const char *)ours + SIZE_FIELD, common - SIZE_FIELD);
}
