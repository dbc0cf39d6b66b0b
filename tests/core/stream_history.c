// A streamer keeps much from one update to the next. Here it is held to a model that works everything out each time.
#include "support/test.h"

enum { SIDE = 8, LAYERS = 3, MOST_CELLS = 2 * SIDE * SIDE * SIDE, MOST_OBSERVERS = 12, MAX_LOADS = 5 };
#define RETRY_S 0.5

// Two levels of a tree that wraps, and a grid in 3D. Every size and position is exact in a double.
static const vast_cell_range ranges[LAYERS] = {{{0, 0, 0}, {2 * SIDE - 1, 0, 2 * SIDE - 1}},
                                               {{0, 0, 0}, {SIDE - 1, 0, SIDE - 1}},
                                               {{0, 0, 0}, {SIDE - 1, 3, SIDE - 1}}};
static const vast_stream_layer layers[LAYERS] = {
    {sizeof *layers, {.cell_m = {32, 0, 32}, .id = 1}, 0, 70, 86, 10, &ranges[0], {2 * SIDE}},
    {sizeof *layers, {.cell_m = {32, 0, 32}, .id = 1}, 1, 200, 280, 12, &ranges[1], {SIDE}},
    {sizeof *layers, {.cell_m = {48, 40, 64}, .id = 2}, 0, 90, 122, 25, &ranges[2]}};

typedef enum cell_state { ABSENT, LOADING, LOADED } cell_state;

typedef struct cell {
    vast_stream_task load;
    size_t layer;
    cell_state state;
    uint32_t pins, failures;
    uint64_t bytes;
    double retry_at_s, rank, parent_gap, order;
    bool wanted, has_claim, kept, over_budget, leaves;
} cell;

typedef struct model {
    vast_streamer *streamer;
    test_heap heap;
    uint64_t budget_bytes;
    double now_s;
    cell cells[MOST_CELLS];
    size_t cell_count;
    vast_observer observers[MOST_OBSERVERS];
    size_t observer_count;
} model;

static double gap_on_axis(double at, double index, double size, uint64_t wrap) {
    double to_centre = (index + 0.5) * size - at;
    return size > 0 ? fmax(fabs(wrap ? remainder(to_centre, (double)wrap * size) : to_centre) - size / 2, 0) : 0;
}

// The cell is taken the short way round from `at`, and measured from `at` plus `travel`.
static double distance_to(const cell *c, vast_dvec3 at, vast_dvec3 travel) {
    const vast_stream_layer *layer = &layers[c->layer];
    const vast_dvec3 size = layer->grid.cell_m;
    double times = 1 << layer->level, lap = (double)layer->wrap[0] * size.x * times,
           laps = lap > 0 ? floor((((double)c->load.key.x + 0.5) * size.x * times - at.x) / lap + 0.5) : 0,
           x = gap_on_axis(at.x + laps * lap + travel.x, (double)c->load.key.x, size.x * times, 0),
           y = gap_on_axis(at.y + travel.y, (double)c->load.key.y, size.y * times, 0),
           z = gap_on_axis(at.z + travel.z, (double)c->load.key.z, size.z * times, 0);
    return sqrt(x * x + y * y + z * z);
}

static double parent_gap_to(const cell *c, vast_dvec3 at) {
    const vast_stream_layer *layer = &layers[c->layer];
    double width = layer->grid.cell_m.x * (2 << layer->level);
    return fmax(gap_on_axis(at.x, floor((double)c->load.key.x / 2), width, layer->wrap[0] / 2),
                gap_on_axis(at.z, floor((double)c->load.key.z / 2), width, 0)) /
           width;
}

static void rank(const model *m, cell *c) {
    const vast_stream_layer *layer = &layers[c->layer];
    c->wanted = c->has_claim = c->kept = c->pins;
    c->rank = c->pins ? -2 : INFINITY;
    c->parent_gap = INFINITY;
    for (const vast_observer *o = m->observers; o < m->observers + m->observer_count; o++) {
        const vast_dvec3 at = vast_pos_to_metres(&o->pos);
        double distance = distance_to(c, at, (vast_dvec3){0});
        if (o->ignored_layers >> c->layer & 1 || distance > layer->unload_radius_m)
            continue;
        c->kept = true;
        c->wanted |= distance <= layer->load_radius_m;
        c->has_claim |= distance <= (3 * layer->load_radius_m + layer->unload_radius_m) / 4;
        c->rank = fmin(c->rank, distance + distance_to(c, at, o->velocity) / 2);
        c->parent_gap = fmin(c->parent_gap, layer->grid.id == 1 ? parent_gap_to(c, at) : INFINITY);
    }
}

// Cells are listed as ties go.
static int by_order(const void *first, const void *second) {
    const cell *a = *(const cell *const *)first, *b = *(const cell *const *)second;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order) : (a > b) - (a < b);
}

static bool may_start(const model *m, const cell *c) {
    return c->state == ABSENT && c->wanted && !c->over_budget && c->retry_at_s <= m->now_s;
}

static void fit_budget(model *m) {
    cell *sorted[MOST_CELLS];
    size_t count = 0;
    for (cell *c = m->cells; c < m->cells + m->cell_count; c++) {
        double advantage = c->state == ABSENT ? 1 : 0.8, gap = c->parent_gap * advantage;
        c->order = !c->has_claim ? INFINITY
                   : c->pins     ? -2
                   : gap < 1     ? gap - 1
                                 : c->rank * advantage + (c->state == ABSENT ? 2 : 0);
        if (may_start(m, c) || (c->state != ABSENT && !c->leaves))
            sorted[count++] = c;
    }
    qsort((void *)sorted, count, sizeof *sorted, by_order);
    for (uint64_t used = 0, i = 0; i < count; i++) {
        cell *c = sorted[i];
        c->over_budget = used + c->bytes > m->budget_bytes && !c->pins;
        c->leaves = c->over_budget && c->state != ABSENT;
        used += c->over_budget ? 0 : c->bytes;
    }
}

static cell *cell_of(model *m, const vast_cell_key *key) {
    for (cell *c = m->cells; c < m->cells + m->cell_count; c++)
        if (memcmp(&c->load.key, key, sizeof *key) == 0)
            return c;
    fail_msg("the streamer named a cell that does not exist");
}

static void check_tasks(model *m, vast_stream_tasks tasks) {
    size_t next = 0, loading = 0, count = 0;
    for (; next < tasks.count && tasks.items[next].kind != VAST_TASK_LOAD; next++) {
        cell *c = cell_of(m, &tasks.items[next].key);
        assert_true(c->leaves && tasks.items[next].ticket == c->load.ticket);
        assert_int_equal(tasks.items[next].kind, c->state == LOADED ? VAST_TASK_UNLOAD : VAST_TASK_CANCEL);
        assert_ptr_equal(tasks.items[next].data, c->state == LOADED ? c : NULL);
        c->leaves = false;
        c->state = ABSENT;
    }
    cell *sorted[MOST_CELLS];
    for (cell *c = m->cells; c < m->cells + m->cell_count; c++) {
        assert_false(c->leaves);
        loading += c->state == LOADING;
        c->order = c->rank;
        if (may_start(m, c))
            sorted[count++] = c;
    }
    qsort((void *)sorted, count, sizeof *sorted, by_order);
    assert_int_equal(tasks.count - next, count < MAX_LOADS - loading ? count : MAX_LOADS - loading);
    for (size_t i = 0; next < tasks.count; i++, next++) {
        assert_ptr_equal(cell_of(m, &tasks.items[next].key), sorted[i]);
        assert_true(tasks.items[next].kind == VAST_TASK_LOAD && tasks.items[next].failures == sorted[i]->failures);
        sorted[i]->load = tasks.items[next];
        sorted[i]->state = LOADING;
    }
}

static void check_update(model *m, double elapsed_s, vast_stream_tasks tasks) {
    m->now_s += elapsed_s;
    for (cell *c = m->cells; c < m->cells + m->cell_count; c++) {
        rank(m, c);
        c->leaves = c->state != ABSENT && !c->kept;
        c->over_budget &= c->has_claim && !c->wanted;
        if (c->leaves || (c->state == ABSENT && !c->wanted && !c->over_budget)) {
            c->failures = 0;
            c->retry_at_s = 0;
            c->bytes = layers[c->layer].cell_bytes;
        }
    }
    if (m->budget_bytes)
        fit_budget(m);
    check_tasks(m, tasks);
}

static vast_stream_status status_of(const model *m, const vast_observer *around, double radius_m) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_streamer_status(m->streamer, around, radius_m, &status, NULL));
    return status;
}

static void check_status(const model *m, const vast_observer *around, double radius_m) {
    vast_stream_status status = status_of(m, around, radius_m), truth = {.struct_size = sizeof truth};
    for (const cell *c = m->cells; c < m->cells + m->cell_count; c++) {
        if (around ? around->ignored_layers >> c->layer & 1 ||
                         distance_to(c, vast_pos_to_metres(&around->pos), (vast_dvec3){0}) >
                             fmin(radius_m, layers[c->layer].load_radius_m)
                   : c->state == ABSENT && !c->wanted)
            continue;
        ++*(c->state == LOADED ? &truth.loaded
            : c->failures      ? &truth.failed
            : c->over_budget   ? &truth.over_budget
                               : &truth.pending);
        truth.bytes += c->state == LOADED ? c->bytes : 0;
    }
    assert_memory_equal(&status, &truth, sizeof status);
}

static bool chance(uint64_t one_in) {
    return random_bits() % one_in == 0;
}

static double in_steps(double low, double high, double step) {
    return step * round(random_between(low, high) / step);
}

static vast_observer anywhere(void) {
    return (vast_observer){sizeof(vast_observer),
                           moved((vast_pos){0}, in_steps(-100, 600, 4), in_steps(-40, 200, 4), in_steps(-100, 600, 4)),
                           .ignored_layers = chance(4) ? random_bits() % 8 : 0};
}

// Under a budget a move of a thirty-second of a cell may wait for the next, so there every move is longer.
static void move_observers(model *m, uint64_t one_in) {
    const double step_m = m->budget_bytes ? 2 : 0.125;
    for (vast_observer *o = m->observers; o < m->observers + m->observer_count; o++) {
        double reach_m = (chance(8) ? 40 : 3) * step_m;
        if (chance(one_in))
            o->pos = moved(o->pos, in_steps(-reach_m, 2 * reach_m, step_m), in_steps(-reach_m, reach_m, step_m),
                           in_steps(-reach_m, reach_m, step_m));
        if (chance(8 * one_in))
            o->velocity = (vast_dvec3){in_steps(-40, 40, 8), in_steps(-8, 8, 8), in_steps(-40, 40, 8)};
        if (chance(60 * one_in))
            *o = anywhere();
    }
    if (m->observer_count < MOST_OBSERVERS && chance(m->observer_count < 2 ? 2 : 30)) {
        const vast_observer joining = m->observer_count && chance(3) ? m->observers[0] : anywhere();
        m->observers[m->observer_count++] = joining;
    } else if (m->observer_count && chance(40)) {
        memmove(m->observers, m->observers + 1, --m->observer_count * sizeof *m->observers);
    }
    for (size_t i = chance(3) ? m->observer_count : 0; i > 1; i--) {
        vast_observer *other = &m->observers[random_bits() % i], last = m->observers[i - 1];
        m->observers[i - 1] = *other;
        *other = last;
    }
}

static void report_and_pin(model *m) {
    for (cell *c = m->cells; c < m->cells + m->cell_count; c++) {
        if (c->state == LOADING && chance(12)) {
            assert_ok(vast_streamer_fail(m->streamer, &c->load));
            c->state = ABSENT;
            c->retry_at_s = m->now_s + RETRY_S * fmin(ldexp(1, (int)c->failures++), 64);
        } else if (c->state == LOADING && !chance(4)) {
            c->bytes = 5 + random_bits() % 30;
            assert_ok(vast_streamer_finish(m->streamer, &c->load, c->bytes, c));
            c->state = LOADED;
            c->failures = 0;
        } else if (c->pins && chance(30)) {
            assert_ok(vast_streamer_unpin(m->streamer, &c->load.key));
            c->pins--;
        }
    }
    cell *c = &m->cells[random_bits() % m->cell_count];
    if (chance(10)) {
        assert_ok(vast_streamer_pin(m->streamer, &c->load.key, NULL));
        c->pins++;
    }
}

// With other observers, of which the last is bad, or with the allocator refusing. It may then need no memory after all.
static void try_to_fail(model *m) {
    const vast_stream_status before = status_of(m, NULL, 0);
    vast_observer others[] = {anywhere(), anywhere(), anywhere()};
    vast_stream_tasks tasks;
    others[2].velocity.y = NAN;
    assert_int_equal(vast_streamer_update(m->streamer, others, COUNT(others), 9, &tasks, NULL), VAST_ERR_ARGUMENT);
    m->heap.refuse_call = m->heap.calls + 1 + random_bits() % 4;
    vast_result result = vast_streamer_update(m->streamer, m->observers, m->observer_count, 0.25, &tasks, NULL);
    m->heap.refuse_call = 0;
    if (result == VAST_OK) {
        check_update(m, 0.25, tasks);
        return;
    }
    const vast_stream_status after = status_of(m, NULL, 0);
    assert_int_equal(result, VAST_ERR_MEMORY);
    assert_memory_equal(&before, &after, sizeof before);
    move_observers(m, 1);
}

static void list_cells(model *m, size_t layer) {
    const int64_t *max = ranges[layer].max;
    for (int64_t z = 0; z <= max[2]; z++)
        for (int64_t y = 0; y <= max[1]; y++)
            for (int64_t x = 0; x <= max[0]; x++)
                m->cells[m->cell_count++] =
                    (cell){.load.key = {layers[layer].grid.id, (uint32_t)layers[layer].level, x, y, z},
                           .layer = layer,
                           .bytes = layers[layer].cell_bytes};
}

static void play(uint64_t budget_bytes, uint64_t moves_one_in, int updates) {
    static model m;
    m = (model){.budget_bytes = budget_bytes};
    list_cells(&m, 1);
    list_cells(&m, 0);
    list_cells(&m, 2);
    const vast_host host = test_host(&m.heap);
    const vast_streamer_desc desc = {sizeof desc, &host, layers, LAYERS, budget_bytes, MAX_LOADS, .retry_s = RETRY_S};
    assert_ok(vast_streamer_create(&desc, &m.streamer, NULL));
    for (int i = 0; i < updates; i++) {
        vast_stream_tasks tasks;
        const double elapsed_s = in_steps(0, 0.25, 0.125);
        move_observers(&m, moves_one_in);
        if (i < 20 || chance(10))
            try_to_fail(&m);
        assert_ok(vast_streamer_update(m.streamer, m.observers, m.observer_count, elapsed_s, &tasks, NULL));
        check_update(&m, elapsed_s, tasks);
        check_status(&m, NULL, 0);
        if (m.observer_count)
            check_status(&m, m.observers, random_between(0, 250));
        if (i / 50 % 4 != 3)
            report_and_pin(&m);
    }
    vast_streamer_destroy(m.streamer);
    assert_int_equal(m.heap.live_bytes, 0);
}

TEST(every_update_gives_the_tasks_of_one_from_scratch) {
    play(0, 1, 600);
    play(0, 8, 600);
}

TEST(under_a_budget_too) {
    play(1500, 1, 400);
    play(2500, 8, 600);
}

TEST(an_update_that_runs_out_of_memory_changes_nothing) {
    for (int i = 0; i < 30; i++)
        play(i % 2 ? 300 : 0, 1, 10);
}

RUN_TESTS(CASE(every_update_gives_the_tasks_of_one_from_scratch), CASE(under_a_budget_too),
          CASE(an_update_that_runs_out_of_memory_changes_nothing))
