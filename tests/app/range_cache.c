// A pack that is read in ranges from a mock of a host.
#include "app/support/mock_host.h"

enum { SMALL_FILES = 200, SMALL_BYTES = 6000, LARGE_BYTES = 3 << 20 };

static unsigned char noise[LARGE_BYTES];
static mock_host host;
static vast_error error;

static vast_cell_key cell_at(int64_t x) {
    return (vast_cell_key){VAST_GRID_PLANTS, .x = x};
}

// Cell 0 has a large file, and the others small ones.
static size_t size_in(int64_t x) {
    return x ? SMALL_BYTES : LARGE_BYTES;
}

static void start(size_t most_bytes) {
    vast_pack_writer *writer;
    enter_scratch_folder();
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (unsigned char)random_bits();
    assert_ok(vast_pack_writer_create(NULL, "a.vast", &writer, NULL));
    for (int64_t x = 0; x <= SMALL_FILES; x++) {
        const vast_cell_key cell = cell_at(x);
        assert_ok(vast_pack_writer_files(writer, &cell,
                                         &(vast_cell_files){"", &(vast_file){"f", noise + x, size_in(x)}, 1}, NULL));
    }
    const vast_pack_info info = {sizeof info, .layout = &(vast_layout){.struct_size = sizeof(vast_layout)}};
    assert_ok(vast_pack_writer_commit(writer, &info, NULL));
    vast_pack_writer_destroy(writer);
    mock_host_start(&host, "a.vast", most_bytes);
}

static void pass_a_frame(void) {
    assert_true(host.now_s < 1000);
    mock_host_listen(&host, 0.1);
    mock_host_answer(&host);
}

static void assert_passing(void) {
    assert_true(error.code == VAST_ERR_NOT_READY || (error.code == VAST_ERR_IO && host.failing_share > 0));
}

static vast_pack *open_in_time(void) {
    vast_pack *pack;
    for (; !range_cache_open(host.cache, &pack, &error); pass_a_frame())
        assert_passing();
    return pack;
}

static bool read_cell(vast_pack *pack, int64_t x) {
    const vast_cell_key cell = cell_at(x);
    vast_file file;
    TRY_VAST(vast_pack_file(pack, &cell, "f", &file, &error));
    assert_int_equal(file.size, size_in(x));
    assert_memory_equal(file.bytes, noise + x, file.size);
    return true;
}

static void read_in_time(vast_pack *pack, int64_t x) {
    for (; !read_cell(pack, x); pass_a_frame())
        assert_passing();
}

static void stop(vast_pack *pack) {
    vast_pack_close(pack);
    mock_host_stop(&host);
}

TEST(a_small_record_costs_few_bytes_and_a_large_one_few_round_trips) {
    start(0);
    vast_pack *pack = open_in_time();
    read_in_time(pack, 100);
    assert_true(range_cache_figures(host.cache).fetched_bytes < host.size / 10);
    host.round_trips = 0;
    read_in_time(pack, 0);
    assert_in_range(host.round_trips, 1, 8);
    for (int64_t x = 0; x <= SMALL_FILES; x++)
        read_in_time(pack, x);
    range_figures figures = range_cache_figures(host.cache);
    assert_true(figures.pack_bytes == host.size && figures.fetched_bytes <= host.size);
    stop(pack);
}

TEST(everything_comes_from_a_host_that_is_slow_and_often_fails) {
    start(0);
    host.failing_share = host.late_share = 0.5;
    vast_pack *pack = open_in_time();
    for (int64_t x = 0; x <= SMALL_FILES; x++)
        read_in_time(pack, x * 37 % (SMALL_FILES + 1));
    stop(pack);
}

TEST(it_keeps_to_its_bound_yet_reads_a_record_that_is_larger) {
    enum { MOST_BYTES = 256 << 10 };
    start(MOST_BYTES);
    vast_pack *pack = open_in_time();
    read_in_time(pack, 0);
    for (int64_t x = 1; x <= SMALL_FILES; x++) {
        read_in_time(pack, x);
        mock_host_listen(&host, 2);
        assert_true(x < 10 || range_cache_figures(host.cache).held_bytes <= MOST_BYTES);
    }
    read_in_time(pack, 0);
    stop(pack);
}

TEST(a_missing_pack_gives_its_message_and_is_asked_for_ever_more_seldom) {
    start(0);
    host.outage = "404 Not Found";
    vast_pack *pack;
    while (!range_cache_open(host.cache, &pack, &error) && error.code == VAST_ERR_NOT_READY)
        pass_a_frame();
    assert_true(error.code == VAST_ERR_IO && host.now_s < 1.5 && !range_cache_figures(host.cache).waiting);
    assert_string_equal(error.message, "404 Not Found");
    for (; host.now_s < 60; pass_a_frame())
        assert_false(range_cache_open(host.cache, &pack, &error));
    assert_in_range(range_cache_figures(host.cache).requests, 10, 20);
    host.outage = NULL;
    mock_host_answer(&host);
    mock_host_listen(&host, 5);
    stop(open_in_time());
}

TEST(a_host_with_no_ranges_is_asked_once) {
    start(1 << 20);
    host.has_no_ranges = true;
    vast_pack *pack = open_in_time();
    for (int64_t x = 0; x <= SMALL_FILES; x++, pass_a_frame())
        assert_true(read_cell(pack, x));
    assert_int_equal(range_cache_figures(host.cache).requests, 1);
    stop(pack);
}

// Answers each fetch so, until the read gives up.
static void assert_refused(vast_pack *pack, int64_t x, int size_change, int pack_size_change, const char *message) {
    while (!read_cell(pack, x) && error.code == VAST_ERR_NOT_READY) {
        mock_host_listen(&host, 0.1);
        for (; host.asked.count; host.asked.count--) {
            mock_fetch f = host.asked.items[host.asked.count - 1];
            range_cache_arrived(host.cache, f.offset, noise, f.size + size_change, host.size + pack_size_change);
        }
    }
    assert_int_equal(error.code, VAST_ERR_IO);
    assert_contains(error.message, message);
    mock_host_listen(&host, 5);
    read_in_time(pack, x);
}

TEST(an_answer_that_is_short_long_or_of_another_pack_is_a_failure_and_is_not_kept) {
    start(0);
    vast_pack *pack = open_in_time();
    range_cache_arrived(host.cache, 1 << 20, noise, 1 << 14, host.size);
    assert_refused(pack, 20, -1, 0, "range");
    assert_refused(pack, 60, 1, 0, "range");
    assert_refused(pack, 100, 0, 1024, "changed");
    read_in_time(pack, 0);
    stop(pack);
}

TEST(a_pack_that_is_cut_off_empty_or_no_pack_is_refused) {
    const size_t sizes[] = {0, 100, 20000, LARGE_BYTES};
    for (size_t i = 0; i <= COUNT(sizes); i++) {
        vast_pack *pack;
        start(0);
        if (i < COUNT(sizes))
            host.size = sizes[i];
        else
            memcpy(host.bytes, "<!doctype html>", 15); // NOLINT(bugprone-not-null-terminated-result)
        while (!range_cache_open(host.cache, &pack, &error) && error.code == VAST_ERR_NOT_READY)
            pass_a_frame();
        assert_int_equal(error.code, VAST_ERR_CORRUPT);
        stop(NULL);
    }
}

RUN_TESTS(CASE(a_small_record_costs_few_bytes_and_a_large_one_few_round_trips),
          CASE(everything_comes_from_a_host_that_is_slow_and_often_fails),
          CASE(it_keeps_to_its_bound_yet_reads_a_record_that_is_larger),
          CASE(a_missing_pack_gives_its_message_and_is_asked_for_ever_more_seldom),
          CASE(a_host_with_no_ranges_is_asked_once),
          CASE(an_answer_that_is_short_long_or_of_another_pack_is_a_failure_and_is_not_kept),
          CASE(a_pack_that_is_cut_off_empty_or_no_pack_is_refused))
