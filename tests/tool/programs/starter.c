/* starter WAY PROGRAM: starts a program by that function. With less, it prints its LD_PRELOAD. */
#include "support.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int execveat(int folder, const char *path, char *const arguments[], char *const environment[],
             int flags) __attribute__((weak));

int main(int count, char **words)
{
    if (count < 3) {
        const char *list = getenv("LD_PRELOAD");
        printf("LD_PRELOAD is %s\n", list ? list : "unset");
        return 0;
    }
    const char *way = words[1];
    char **command = words + 2;
    if (strcmp(way, "execv") == 0)
        execv(*command, command);
    if (strcmp(way, "execvp") == 0)
        execvp(*command, command);
    if (strcmp(way, "fexecve") == 0)
        fexecve(open(*command, O_PATH), command, environ);
    if (strcmp(way, "execveat") == 0)
        execveat(open(".", O_PATH), *command, command, environ, 0);
    if (strcmp(way, "posix_spawn") == 0)
        CHECK(posix_spawn(NULL, *command, NULL, NULL, command, environ) == 0);
    if (strcmp(way, "posix_spawnp") == 0)
        CHECK(posix_spawnp(NULL, *command, NULL, NULL, command, environ) == 0);
    int status = -1;
    CHECK(wait(&status) > 0 && status == 0);
}
