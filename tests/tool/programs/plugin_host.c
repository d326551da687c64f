/* plugin_host STEP...: does these to plugin.so, whose `entry` it calls. Built with -DPLUGIN=NAME,
 * it is that library, and NAME is a static function that takes the time. */
#include "support.h"

#ifdef PLUGIN
static INTACT void PLUGIN(void)
{
    FOR_SECONDS (0.05)
        REPEAT (100000)
            KEEP();
}

void entry(void)
{
    PLUGIN();
    KEEP();
}
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

static void *open_in_memory(void)
{
    char path[40];
    int copy = memfd_create("plugin", 0);
    CHECK(sendfile(copy, open("plugin.so", O_RDONLY), NULL, 1 << 30) > 0);
    CHECK(snprintf(path, sizeof path, "/proc/self/fd/%d", copy) > 0);
    void *library = dlopen(path, RTLD_NOW);
    close(copy);
    return library;
}

int main(int count, char **words)
{
    void *library = NULL;
    for (char **step = words + 1; step < words + count; step++) {
        if (strcmp(*step, "open") == 0)
            CHECK((library = dlopen("./plugin.so", RTLD_NOW)));
        else if (strcmp(*step, "memfd") == 0)
            CHECK((library = open_in_memory()));
        else if (strcmp(*step, "call") == 0)
            ((void (*)(void))dlsym(library, "entry"))();
        else if (strcmp(*step, "close") == 0)
            CHECK(library && dlclose(library) == 0);
        else if (strcmp(*step, "replace") == 0)
            CHECK(rename("other.so", "plugin.so") == 0);
        else if (strcmp(*step, "wait") == 0)
            CHECK(printf("%d\n", getpid()) > 0 && fflush(stdout) == 0 && getchar() == '\n');
        else /* any other word is a file to delete */
            CHECK(unlink(*step) == 0);
    }
}
#endif
