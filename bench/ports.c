// The cull's vector kernels against its scalar ones, where this machine can only emulate: by time in WebAssembly under
// Node, and by instructions for NEON under qemu.
#include "support/bench.h"
#include "support/release.h"

#define RUNNER VAST_SOURCE_DIR "/bench/ports/run"

enum { RANGES, EXACT, KINDS };
enum { VECTOR, SCALAR, TWINS };
enum { MOST_ROUNDS = 5 };

typedef struct port {
    const char *name, *unit;
    size_t rounds;
    double exact_target; // Zero for none.
} port;

static bool run_twin(const port *p, int twin, double costs[KINDS], double *digest, vast_error *error) {
    char ranges[32], exact[32];
    snprintf(ranges, sizeof ranges, "ranges_%s", p->unit);
    snprintf(exact, sizeof exact, "exact_%s", p->unit);
    json_t *printed = printed_by((const char *[]){RUNNER, p->name, twin == VECTOR ? "vector" : "scalar", NULL});
    int status =
        json_unpack(printed, "{s:F, s:F, s:F}", ranges, &costs[RANGES], exact, &costs[EXACT], "digest", digest);
    json_decref(printed);
    return status == 0 || fail(error, "the cull did not run on %s", p->name);
}

static void report_kind(const port *p, const char *kind, double samples[TWINS][MOST_ROUNDS], double target) {
    double vector = percentile(samples[VECTOR], p->rounds, 0.5), scalar = percentile(samples[SCALAR], p->rounds, 0.5);
    char key[64];
    snprintf(key, sizeof key, "%s_%s_%s", p->name, kind, p->unit);
    report(key, vector);
    snprintf(key, sizeof key, "%s_scalar_%s_%s", p->name, kind, p->unit);
    report(key, scalar);
    snprintf(key, sizeof key, "%s_%s_vs_scalar", p->name, kind);
    if (target > 0)
        report_at_least(key, scalar / vector, target);
    else
        report(key, scalar / vector);
}

static bool race_twins(const port *p, vast_error *error) {
    double samples[KINDS][TWINS][MOST_ROUNDS];
    for (size_t round = 0; round < p->rounds; round++) {
        double costs[KINDS], digests[TWINS];
        for (int twin = 0; twin < TWINS; twin++) {
            TRY(run_twin(p, twin, costs, &digests[twin], error));
            samples[RANGES][twin][round] = costs[RANGES];
            samples[EXACT][twin][round] = costs[EXACT];
        }
        if (digests[VECTOR] != digests[SCALAR])
            return fail(error, "on %s the vector kernels list other plants than the scalar ones", p->name);
    }
    report_kind(p, "exact", samples[EXACT], p->exact_target);
    report_kind(p, "ranges", samples[RANGES], 0);
    return true;
}

static bool race_port(const port *p, vast_error *error) {
    json_t *built = printed_by((const char *[]){RUNNER, p->name, NULL});
    if (!built)
        return fail(error, "the build failed: see what %s %s says", RUNNER, p->name);
    const char *lacking = json_string_value(json_object_get(built, "lacks"));
    char text[128];
    snprintf(text, sizeof text, "skipped: this machine lacks %s", lacking ? lacking : "");
    if (lacking)
        report_text(p->name, text);
    bool ok = lacking || race_twins(p, error);
    json_decref(built);
    return ok;
}

bool bench_ports(vast_error *error) {
    return race_port(&(port){.name = "wasm", .unit = "us", .rounds = MOST_ROUNDS, .exact_target = 2.5}, error) &&
           race_port(&(port){.name = "arm", .unit = "instructions", .rounds = 1}, error);
}
