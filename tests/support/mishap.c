// The kernel holds up each such call of the work's threads, and asks one more thread of that process what to do.
#include "support/mishap.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_UNSUPPORTED = 77 };

static const struct {
    unsigned number;
    bool changes, needs_room;
} calls[] = {
    {SYS_write, true, true},     {SYS_writev, true, true},     {SYS_pwrite64, true, true},
    {SYS_openat, true, true},    {SYS_mkdirat, true, true},    {SYS_renameat2, true, true},
    {SYS_fallocate, true, true}, {SYS_ftruncate, true, false}, {SYS_unlinkat, true, false},
    {SYS_fsync, false, true},    {SYS_fdatasync, false, true}, {SYS_syncfs, false, true},
#ifdef SYS_renameat
    {SYS_renameat, true, true},
#endif
#ifdef SYS_rename
    {SYS_rename, true, true},    {SYS_mkdir, true, true},      {SYS_unlink, true, false},
    {SYS_rmdir, true, false},
#endif
};

typedef struct watch {
    mishap kind;
    size_t step;
    mishap_outcome *outcome;
    sem_t ready;
    int listener;
} watch;

static size_t place_of(const struct seccomp_data *call) {
    size_t i = 0;
    while (calls[i].number != (unsigned)call->nr)
        i++;
    return i;
}

static bool counts(mishap kind, const struct seccomp_data *call) {
    if (call->nr == SYS_openat && !(call->args[2] & (O_CREAT | O_TRUNC)))
        return false;
    if ((call->nr == SYS_write || call->nr == SYS_writev) && call->args[0] <= STDERR_FILENO)
        return false;
    return kind == MISHAP_KILL ? calls[place_of(call)].changes : calls[place_of(call)].needs_room;
}

static void *answer_calls(void *user) {
    watch *w = user;
    sem_wait(&w->ready);
    for (size_t seen = 0;;) {
        struct seccomp_notif call = {0};
        if (ioctl(w->listener, SECCOMP_IOCTL_NOTIF_RECV, &call))
            continue;
        bool strike = false;
        if (counts(w->kind, &call.data)) {
            strike = w->kind == MISHAP_FULL_DISK ? seen >= w->step : seen == w->step;
            seen++;
        }
        w->outcome->struck |= strike;
        if (strike && w->kind == MISHAP_KILL)
            raise(SIGKILL);
        // A sync is slow, and changes nothing that another process could see.
        bool made = !strike && calls[place_of(&call.data)].changes;
        struct seccomp_notif_resp answer = {
            .id = call.id, .error = strike ? -ENOSPC : 0, .flags = made ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0};
        ioctl(w->listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
    return NULL;
}

static int hold_calls(void) {
    struct sock_filter code[COUNT(calls) + 3] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    for (size_t i = 0; i < COUNT(calls); i++)
        code[i + 1] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i].number, COUNT(calls) - i, 0);
    code[COUNT(calls) + 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    code[COUNT(calls) + 2] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                        &(struct sock_fprog){COUNT(code), code});
}

static _Noreturn void be_the_child(watch *w, int (*work)(void *user), void *user) {
    // cmocka would catch a crash, and run the remaining tests in this process too.
    const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < COUNT(crashes); i++)
        signal(crashes[i], SIG_DFL);
    pthread_t answerer;
    dup2(open("mishap.err", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO);
    if (sem_init(&w->ready, 0, 0) || pthread_create(&answerer, NULL, answer_calls, w))
        _exit(EXIT_FAILURE);
    w->listener = hold_calls();
    if (w->listener < 0)
        _exit(EXIT_UNSUPPORTED);
    sem_post(&w->ready);
    w->outcome->result = work(user);
    w->outcome->finished = true;
    _exit(EXIT_SUCCESS);
}

mishap_outcome run_with_mishap(mishap kind, size_t step, int (*work)(void *user), void *user) {
    mishap_outcome *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(shared != MAP_FAILED);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        be_the_child(&(watch){kind, step, shared, .listener = -1}, work, user);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    mishap_outcome outcome = *shared;
    munmap(shared, sizeof *shared);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_UNSUPPORTED)
        skip();
    bool killed = kind == MISHAP_KILL && outcome.struck && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (!outcome.finished && !killed)
        fail_msg("the work crashed, with status %#x, after mishap %d at step %zu", status, kind, step);
    return outcome;
}
