/* unseen WAY [COMMAND...]: processes whose start or end the runtime does not see in the usual way.
 */
#include "support.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <mcount.h>

void _mcleanup(void);

static void ignore(int number)
{
    (void)number;
}

int main(int count, char **words)
{
    CHECK(count > 1);
    if (strcmp(words[1], "spawn") == 0) {
        pid_t pid = 0;
        CHECK(posix_spawn(&pid, words[2], NULL, NULL, words + 2, environ) == 0);
        CHECK(wait(NULL) == pid);
        CHECK(posix_spawnp(NULL, words[2], NULL, NULL, words + 2, environ) == 0);
        CHECK(wait(NULL) > 0);
        return 0;
    }
    if (strcmp(words[1], "abort") == 0) {
        signal(SIGABRT, ignore);
        abort();
    }
    if (strcmp(words[1], "stop") == 0) {
        _mcleanup();
        if (fork() == 0)
            _exit(0);
        wait(NULL);
        execl("absent", "absent", NULL);
        return 0;
    }
    if (strcmp(words[1], "dump") == 0)
        CHECK(mcount_dump(NULL) == 0);
    syscall(SYS_exit_group, 0);
}
