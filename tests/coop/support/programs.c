#include "coop/support/programs.h"
#include "coop/support/relay.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static const double PATIENCE_S = 90, MOMENT_S = 0.02;

static program *running[8];

static void pump(void) {
    poll(NULL, 0, 2);
    relay_pump();
    for (size_t i = 0; i < COUNT(running); i++) {
        program *p = running[i];
        const ssize_t got = p ? read(p->output, p->text + p->size, sizeof p->text - 1 - p->size) : -1;
        if (got > 0)
            p->text[p->size += (size_t)got] = 0;
        if (got == 0 && waitpid(p->pid, &p->status, WNOHANG) == p->pid) {
            close(p->input);
            close(p->output);
            p->pid = 0;
            running[i] = NULL;
            if (!p->may_exit)
                fail_msg("%s has exited, with status %#x", p->name, p->status);
        }
    }
}

void go_on_waiting(double since_s, const char *what, int line) {
    if (now_s() - since_s > PATIENCE_S)
        fail_msg("line %d: gave up waiting for %s", line, what);
    for (const double from_s = now_s(); now_s() - from_s < MOMENT_S;)
        pump();
}

// Takes the next line that it has printed.
static void read_line(program *p, char line[256]) {
    for (const double since_s = now_s(); !strchr(p->text, '\n'); pump())
        if (!p->pid || now_s() - since_s > PATIENCE_S)
            fail_msg("%s %s", p->name, p->pid ? "does not answer" : "has exited");
    const size_t length = strcspn(p->text, "\n");
    snprintf(line, 256, "%.*s", (int)length, p->text);
    p->size -= length + 1;
    memmove(p->text, p->text + length + 1, p->size + 1);
}

static void start(program *p, const char *name, const char *const *words) {
    int input[2], output[2];
    size_t slot = 0;
    while (running[slot])
        slot++;
    signal(SIGPIPE, SIG_IGN);
    assert_int_equal(pipe2(input, O_CLOEXEC), 0);
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    *p = (program){.name = name, .pid = fork(), .input = input[1], .output = output[0]};
    assert_true(p->pid >= 0);
    if (p->pid == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execv(words[0], (char *const *)words);
        _exit(127);
    }
    running[slot] = p;
    close(input[0]);
    close(output[1]);
    fcntl(p->output, F_SETFL, O_NONBLOCK);
}

void start_server(program *server, const char *save_every_s, const char *regrow_s, const char *timeout_s) {
    char line[256];
    start(server, "the server",
          (const char *[]){COOP_SERVER, "--port", "0", "--save-every", save_every_s, "--regrow", regrow_s, "--timeout",
                           timeout_s, NULL});
    read_line(server, line);
    assert_int_equal(sscanf(line, "listening on 127.0.0.1 port %hu", &server->port), 1);
}

void start_client(program *client, const char *name, uint16_t port) {
    char number[8];
    snprintf(number, sizeof number, "%u", port);
    start(client, name, (const char *[]){COOP_CLIENT, name, "127.0.0.1", number, NULL});
}

int stop_program(program *p, int signal) {
    assert_true(p->pid > 0);
    p->may_exit = true;
    kill(p->pid, signal);
    AWAIT(!p->pid);
    return p->status;
}

int kill_programs(void **state) {
    (void)state;
    relay_close();
    for (size_t i = 0; i < COUNT(running); i++)
        if (running[i])
            running[i]->may_exit = true;
    for (size_t i = 0; i < COUNT(running); i++)
        if (running[i])
            stop_program(running[i], SIGKILL);
    return 0;
}

void tell(program *p, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text - 1, format, arguments);
    va_end(arguments);
    text[length] = '\n';
    if (!p->pid || write(p->input, text, (size_t)length + 1) != length + 1)
        fail_msg("%s has exited", p->name);
}

static int by_id(const void *a, const void *b) {
    return strcmp(((const seen_tree *)a)->id, ((const seen_tree *)b)->id);
}

view read_view(program *p) {
    view v = {0};
    char line[256];
    for (read_line(p, line); strcmp(line, "end") != 0; read_line(p, line)) {
        assert_true(v.player_count < COUNT(v.players) && v.thing_count < COUNT(v.things) &&
                    v.tree_count < COUNT(v.trees));
        seen_thing *thing = &v.things[v.thing_count];
        seen_tree *tree = &v.trees[v.tree_count];
        sscanf(line, "time %lf", &v.time_s);
        sscanf(line, "saved at %lf", &p->saved_s);
        v.player_count += sscanf(line, "player %15s %7s logs %d", v.players[v.player_count].name,
                                 v.players[v.player_count].state, &v.players[v.player_count].logs) == 3;
        v.thing_count +=
            sscanf(line, "%7s %15s %7s at %lf %lf %lf heading %lf island %d", thing->kind, thing->owner, thing->state,
                   &thing->at.x, &thing->at.y, &thing->at.z, &thing->heading, &thing->island) >= 7;
        v.tree_count += sscanf(line, "felled %63s", tree->id) == 1 ||
                        sscanf(line, "tree %63s at %lf %lf", tree->id, &tree->x, &tree->z) == 3;
    }
    qsort(v.trees, v.tree_count, sizeof *v.trees, by_id);
    return v;
}

view look(program *p) {
    tell(p, "look");
    return read_view(p);
}

view trees_round(program *p, vast_dvec3 centre, double radius_m) {
    tell(p, "trees %.3f %.3f %g", centre.x, centre.z, radius_m);
    return read_view(p);
}

const seen_thing *thing_in(const view *v, const char *kind, const char *owner) {
    for (const seen_thing *thing = v->things; thing < v->things + v->thing_count; thing++)
        if (strcmp(thing->kind, kind) == 0 && strcmp(thing->owner, owner) == 0)
            return thing;
    return NULL;
}

const seen_tree *tree_in(const view *v, const char *id) {
    for (const seen_tree *tree = v->trees; tree < v->trees + v->tree_count; tree++)
        if (strcmp(tree->id, id) == 0)
            return tree;
    return NULL;
}

bool have_same_trees(const view *a, const view *b) {
    for (size_t i = 0; i < a->tree_count; i++)
        if (strcmp(a->trees[i].id, b->trees[i].id) != 0)
            return false;
    return a->tree_count == b->tree_count;
}
