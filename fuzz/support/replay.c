// Gives a fuzzer each file that it is named, and then a fixed sequence of mutations of them.
#include "base/files.h"
#include "base/number.h"

#include <string.h>

enum { RUNS = 2000, MOST_MUTATIONS = 4, LONGEST_RUN = 32, LONGEST_NOISE = 64 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *count, char ***arguments);

static uint64_t sequence = 1;

static size_t below(size_t limit) {
    return limit ? (size_t)random_range(&sequence, 0, (double)limit) % limit : 0;
}

// Room for LONGEST_RUN more bytes is there.
static void mutate(bytes *input) {
    static const char notable[] = "\x00\x01\x7f\x80\xff"
                                  "09-.e\",;\n{}[]";
    size_t at = below(input->count), rest = input->count - at, run = below(rest < LONGEST_RUN ? rest : LONGEST_RUN) + 1;
    char *here = input->items + at;
    if (!rest)
        return;
    switch (below(10)) {
    case 0:
        input->count = at;
        break;
    case 1:
        memmove(here, here + run, rest - run);
        input->count -= run;
        break;
    case 2:
        memmove(here + run, here, rest);
        input->count += run;
        break;
    case 3:
        memmove(here, input->items + below(input->count - run + 1), run);
        break;
    case 4:
    case 5:
    case 6:
        *here = notable[below(sizeof notable - 1)];
        break;
    default:
        *here = (char)(*here ^ 1 << below(8));
    }
}

// In a block of just its size, so that a sanitizer sees a read past its end.
static void try_input(const bytes *input) {
    uint8_t *exact = memory_granted(malloc(input->count ? input->count : 1));
    memcpy(exact, input->items, input->count);
    LLVMFuzzerTestOneInput(exact, input->count);
    free(exact);
}

int main(int count, char **arguments) {
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&count, &arguments);
    int seeds = count - 1;
    bytes input = {0};
    vast_error error;
    for (int run = 0; run < seeds + RUNS; run++) {
        if (seeds && !file_read(arguments[1 + run % seeds], &input, &error)) {
            notice("%s", error.message);
            return EXIT_FAILURE;
        }
        RESERVE(input, input.count + LONGEST_NOISE + MOST_MUTATIONS * LONGEST_RUN);
        if (!seeds)
            input.count = below(LONGEST_NOISE);
        for (size_t i = 0; !seeds && i < input.count; i++)
            input.items[i] = (char)below(256);
        for (size_t left = run < seeds ? 0 : 1 + below(MOST_MUTATIONS); left; left--)
            mutate(&input);
        try_input(&input);
    }
    printf("%d runs from %d seeds\n", seeds + RUNS, seeds);
    free(input.items);
    return EXIT_SUCCESS;
}
