// The example's own programs, run as children, and what they answer. Every wait keeps the relay going.
#ifndef TEST_COOP_PROGRAMS_H
#define TEST_COOP_PROGRAMS_H

#include "support/test.h"

#include <sys/types.h>

typedef struct program {
    const char *name;
    pid_t pid; // Zero once it has exited.
    bool may_exit;
    int input, output, status;
    uint16_t port;  // A server's.
    double saved_s; // The server's time at its last save.
    size_t size;
    char text[1 << 16]; // What it has printed, and has not been read.
} program;

typedef struct seen_thing {
    char kind[8], owner[16], state[8];
    vast_dvec3 at;
    double heading;
    int island;
} seen_thing;

typedef struct seen_tree {
    char id[64];
    double x, z;
} seen_tree;

// An answer to `look` or `trees`. Trees are the felled ones for the first and the standing ones for the second, by id.
typedef struct view {
    double time_s;
    size_t player_count, thing_count, tree_count;
    struct {
        char name[16], state[8];
        int logs;
    } players[16];
    seen_thing things[32];
    seen_tree trees[256];
} view;

// Each is killed if the test dies. The server listens on a free port, and keeps its save in the working folder.
void start_server(program *server, const char *save_every_s, const char *regrow_s, const char *timeout_s);
void start_client(program *client, const char *name, uint16_t port);
// Returns its status, as from `waitpid`.
int stop_program(program *p, int signal);
// Also fit for a cmocka teardown.
int kill_programs(void **state);

void tell(program *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
view read_view(program *p);
view look(program *p);
view trees_round(program *p, vast_dvec3 centre, double radius_m);

// NULL if there is none.
const seen_thing *thing_in(const view *v, const char *kind, const char *owner);
const seen_tree *tree_in(const view *v, const char *id);
bool have_same_trees(const view *a, const view *b);

// Lets a moment pass, or fails if the wait that began at `since_s` has been far too long.
void go_on_waiting(double since_s, const char *what, int line);
double now_s(void);

// Repeats the statement after it until the condition holds, which is tried first.
#define UNTIL(...) for (const double since_s = now_s(); !(__VA_ARGS__); go_on_waiting(since_s, #__VA_ARGS__, __LINE__))
#define AWAIT(...) UNTIL(__VA_ARGS__) continue

#endif
