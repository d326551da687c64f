/* Makes the file "ready", and "interrupted" at each SIGINT. At SIGUSR1 it prints how many came. */
#include <signal.h>
#include <stdio.h>

static void touch(const char *path)
{
    FILE *file = fopen(path, "w");
    if (file)
        fclose(file);
}

int main(void)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGUSR1);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    touch("ready");
    int interrupts = 0;
    for (int number; (number = sigwaitinfo(&awaited, NULL)) != SIGUSR1;) {
        if (number == SIGINT) {
            interrupts++;
            touch("interrupted");
        }
    }
    printf("interrupts: %d\n", interrupts);
    return 0;
}
