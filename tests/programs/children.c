/* Starts other programs, which print the signals that they ignore and block. */
#include "scenario.h"

#include <spawn.h>
#include <sys/mman.h>
#include <wordexp.h>

/* It is not profiled, and the shell passes on what it has inherited. */
#define REPORT "exec grep -E '^Sig(Ign|Blk)' /proc/self/status"

static void by_system(void)
{
    CHECK(system(REPORT) == 0);
}

static void by_popen(void)
{
    FILE *stream = popen(REPORT, "r");
    CHECK(stream);
    for (char line[80]; fgets(line, sizeof line, stream);)
        printf("%s", line);
    CHECK(pclose(stream) == 0);
}

static void by_wordexp(void)
{
    wordexp_t words;
    CHECK(wordexp("\"$(" REPORT ")\"", &words, 0) == 0);
    puts(words.we_wordv[0]);
    wordfree(&words);
}

static void by_spawn(void)
{
    pid_t child = 0;
    const char *words[] = {"grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status", NULL};
    CHECK(posix_spawnp(&child, words[0], NULL, NULL, (char **)words, environ) == 0);
    CHECK(wait_for(child) == 0);
}

/* With each of the signals that the runtime keeps for itself ignored, and then blocked. */
static void try_each(void (*start)(void))
{
    static const int numbers[] = {SIGPROF, SIGURG, SIGSEGV, SIGABRT, SIGBUS, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        sigset_t one;
        set_handler(numbers[i], SIG_IGN, 0);
        start();
        set_handler(numbers[i], SIG_DFL, 0);
        sigemptyset(&one);
        sigaddset(&one, numbers[i]);
        CHECK(sigprocmask(SIG_BLOCK, &one, NULL) == 0);
        start();
        CHECK(sigprocmask(SIG_UNBLOCK, &one, NULL) == 0);
    }
}

SCENARIO(of_system)
{
    try_each(by_system);
}

SCENARIO(of_the_others)
{
    try_each(by_popen);
    try_each(by_wordexp);
    try_each(by_spawn);
}

SCENARIO(statuses_of_system)
{
    struct sigaction after;
    set_handler(SIGSEGV, SIG_IGN, 0);
    printf("%d\n", system(NULL) != 0);
    printf("%d\n", system("exit 3"));
    printf("%d\n", system("kill -INT $PPID; kill -QUIT $PPID; kill -INT $$"));
    CHECK(sigaction(SIGINT, NULL, &after) == 0 && after.sa_handler == SIG_DFL);
}

static void start_true(int number)
{
    const char *words[] = {"true", NULL};
    pid_t child = 0;
    CHECK(number == SIGUSR1);
    CHECK(posix_spawn(&child, "/bin/true", NULL, NULL, (char **)words, environ) == 0);
    CHECK(wait_for(child) == 0);
    execve("/bin/true", (char **)words, environ);
}

/* The stack has the size that SIGSTKSZ long had, and faults if more is used. */
SCENARIO(from_a_small_stack)
{
    enum { GUARD_BYTES = 64 << 10 };
    size_t size = 8192;
    char *memory = mmap(NULL, GUARD_BYTES + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(memory + GUARD_BYTES, size, PROT_READ | PROT_WRITE) == 0);
    CHECK(sigaltstack(&(stack_t){.ss_sp = memory + GUARD_BYTES, .ss_size = size}, NULL) == 0);
    set_handler(SIGUSR1, start_true, SA_ONSTACK);
    raise(SIGUSR1);
    CHECK(!"started");
}

static void *run_command(void *command)
{
    CHECK(system(command) == 0);
    return NULL;
}

SCENARIO(works_during_and_after_system)
{
    set_handler(SIGPROF, SIG_IGN, 0);
    pthread_t thread = start_thread(run_command, (void *)"until [ -e done ]; do sleep 0.01; done");
    burn(0.3);
    CHECK(fclose(fopen("done", "w")) == 0 && pthread_join(thread, NULL) == 0);
    burn(0.3);
}
