// SQLite has an allocator of its own, which can refuse too.
#include "support/test.h"

#include <sqlite3.h>
#include <vast/store.h>

#define THEN(call) result = result == VAST_OK ? (call) : result

static sqlite3_mem_methods usual;
static size_t calls, refused_call;

static void *allocate(int size) {
    return ++calls == refused_call ? NULL : usual.xMalloc(size);
}

static void *reallocate(void *memory, int size) {
    return ++calls == refused_call ? NULL : usual.xRealloc(memory, size);
}

// SQLite gets by without some of what it asks for, so the work may succeed all the same.
static void sweep(vast_result (*work)(void)) {
    size_t failures = 0;
    enter_scratch_folder();
    if (!usual.xMalloc) {
        assert_int_equal(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &usual), SQLITE_OK);
        sqlite3_mem_methods ours = usual;
        ours.xMalloc = allocate;
        ours.xRealloc = reallocate;
        assert_int_equal(sqlite3_config(SQLITE_CONFIG_MALLOC, &ours), SQLITE_OK);
        assert_int_equal(sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 1), SQLITE_OK);
        assert_int_equal(sqlite3_initialize(), SQLITE_OK);
    }
    for (refused_call = 1;; refused_call++) {
        calls = 0;
        vast_result result = work();
        assert_int_equal(sqlite3_memory_used(), 0);
        if (result != VAST_OK && (result != VAST_ERR_MEMORY || calls < refused_call))
            fail_msg("with call %zu refused, the result is: %s", refused_call, vast_result_text(result));
        failures += result != VAST_OK;
        if (calls < refused_call)
            break;
    }
    assert_true(failures > 20);
}

static vast_result read_pack(void) {
    const vast_cell_key cave = vast_cell_key_named("cave");
    vast_pack *pack = NULL;
    vast_file file;
    vast_result result = vast_pack_open(NULL, VAST_SOURCE_DIR "/tests/samples/1/pack.vast", &pack, NULL);
    THEN(vast_pack_file(pack, &cave, "rooms.txt", &file, NULL));
    if (result == VAST_OK)
        assert_string_equal(file.bytes, "three rooms\n");
    vast_pack_close(pack);
    return result;
}

// The save is not started afresh each time, so every try also opens what the last one left.
static vast_result count_in_save(void) {
    static uint64_t confirmed;
    vast_save *save = NULL;
    vast_file item = {.bytes = &confirmed};
    vast_result result = vast_save_peek(NULL, VAST_SOURCE_DIR "/tests/samples/1/save.vsave", &save, NULL);
    vast_save_close(save);
    save = NULL;
    THEN(vast_save_open(NULL, "a.save", 1, &save, NULL));
    if (confirmed)
        THEN(vast_save_get(save, "count", &item, NULL));
    if (result == VAST_OK)
        assert_int_equal(*(const uint64_t *)item.bytes, confirmed);
    THEN(vast_save_commit(save, NULL, &(vast_file){"count", &(uint64_t){confirmed + 1}, sizeof confirmed}, 1, NULL));
    confirmed += result == VAST_OK;
    vast_save_close(save);
    return result;
}

TEST(each_refusal_in_reading_a_pack_is_reported_and_leaks_nothing) {
    sweep(read_pack);
}

TEST(each_refusal_in_saving_is_reported_and_leaks_and_loses_nothing) {
    sweep(count_in_save);
}

RUN_TESTS(CASE(each_refusal_in_reading_a_pack_is_reported_and_leaks_nothing),
          CASE(each_refusal_in_saving_is_reported_and_leaks_and_loses_nothing))
