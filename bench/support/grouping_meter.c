// The linker sends the library's own calls here, with --wrap.
#include "support/grouping_meter.h"
#include "support/meter.h"

#include <stdbool.h>
#include <vast/physics.h>

static meter_entry reporting, updating, applying, other;
static grouping totals;
static bool is_on, is_applying;

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses these names.
#define WRAP(name, entry, parameters, arguments, after)                                                                \
    vast_result __real_##name parameters;                                                                              \
    vast_result __wrap_##name parameters;                                                                              \
    vast_result __wrap_##name parameters {                                                                             \
        if (!is_on || is_applying)                                                                                     \
            return __real_##name arguments;                                                                            \
        meter_enter(&entry);                                                                                           \
        vast_result result = __real_##name arguments;                                                                  \
        meter_leave();                                                                                                 \
        after;                                                                                                         \
        return result;                                                                                                 \
    }

static void start_applying(const vast_island_events *events) {
    totals.events += events->count;
    totals.unapplied++;
    is_applying = true;
    meter_enter(&applying);
}

// clang-format off
WRAP(vast_islands_report, reporting,
     (vast_islands *s, vast_fixed time, const vast_island_report *reports, size_t count, vast_error *error),
     (s, time, reports, count, error), totals.reports += count)
WRAP(vast_islands_update, updating,
     (vast_islands *s, const vast_island_link *links, size_t count, double step_s, vast_island_events *events,
      vast_error *error),
     (s, links, count, step_s, events, error), start_applying(events))
WRAP(vast_islands_add, other, (vast_islands *s, const vast_island_body *body, vast_body_id *out, vast_error *error),
     (s, body, out, error), )
WRAP(vast_islands_remove, other, (vast_islands *s, vast_body_id body), (s, body), )
WRAP(vast_islands_set, other, (vast_islands *s, vast_body_id body, const vast_island_body *state, vast_error *error),
     (s, body, state, error), )
WRAP(vast_islands_get, other,
     (const vast_islands *s, vast_body_id body, vast_island_body *state, vast_island_id *island),
     (s, body, state, island), )
WRAP(vast_islands_origin, other, (const vast_islands *s, vast_island_id island, vast_origin *out), (s, island, out), )
WRAP(vast_islands_near, other,
     (const vast_islands *s, const vast_pos *pos, double reach_m, vast_body_id *bodies, size_t capacity, size_t *count,
      vast_error *error),
     (s, pos, reach_m, bodies, capacity, count, error), )
WRAP(vast_islands_sweep, other,
     (const vast_islands *s, const vast_sweep *sweep, vast_sweep_hit *hits, size_t capacity, size_t *count,
      vast_error *error),
     (s, sweep, hits, capacity, count, error), )
// clang-format on

// With no land, all that a regroup does after the update is to apply its events.
vast_result __real_vasti_regroup(vast_physics *physics, double step_s, vast_error *error);
vast_result __wrap_vasti_regroup(vast_physics *physics, double step_s, vast_error *error);
vast_result __wrap_vasti_regroup(vast_physics *physics, double step_s, vast_error *error) {
    vast_result result = __real_vasti_regroup(physics, step_s, error);
    if (is_applying) {
        meter_leave();
        totals.unapplied--;
        is_applying = false;
    }
    return result;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

void grouping_start(void) {
    // This sets the meter's clock.
    meter_start();
    meter_stop();
    reporting = updating = applying = other = (meter_entry){0};
    totals = (grouping){0};
    is_on = true;
}

grouping grouping_stop(void) {
    is_on = false;
    totals.report_s = reporting.spent_s;
    totals.update_s = updating.spent_s;
    totals.apply_s = applying.spent_s;
    totals.other_s = other.spent_s;
    return totals;
}
