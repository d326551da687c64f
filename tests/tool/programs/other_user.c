/* A server whose worker gives up root. */
#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

INTACT void work_as_nobody(void)
{
    BURN(0.3);
}

int main(void)
{
    enum { NOBODY = 65534 };
    int status = -1;
    if (fork() == 0) {
        CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
        work_as_nobody();
        return 0;
    }
    CHECK(wait(&status) > 0 && status == 0);
}
