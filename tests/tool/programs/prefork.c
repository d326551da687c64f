/* Idle children that write titles over their arguments. Give it one long argument. Each prints how
 * often the runtime's thread has looked at it. */
#include "support.h"

#include <libgen.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words)
{
    CHECK(count == 2);
    for (int i = 0; i < 12; i++) {
        if (fork() != 0)
            continue;
        size_t room = (size_t)(strchr(words[1], '\0') - words[0]);
        memset(words[0], i % 2 ? ' ' : '\0', room);
        memcpy(words[0], "shop: <till> ", 13);
        words[0][13] = (char)('a' + i);
        struct rusage usage;
        CHECK(usleep(1500000) == 0 && getrusage(RUSAGE_SELF, &usage) == 0);
        printf("%ld\n", usage.ru_nvcsw);
        return 0;
    }
    CHECK(dirname(words[0])); /* which cuts the word, and makes no title */
    while (wait(NULL) > 0)
        continue;
}
