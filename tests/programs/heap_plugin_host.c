/* A C program that uses two builds of heap_plugin.cpp in turn. Given an argument, it closes them
 * and does it again, with each in the other's place. With IN_CONSTRUCTOR it is a library that uses
 * them before main. */
#include "support.h"

#include <dlfcn.h>

static void *find(void *plugin, const char *name)
{
    void *function = dlsym(plugin, name);
    CHECK(function);
    return function;
}

static void use_plugins(const char *first, const char *second)
{
    void *plugins[] = {dlopen(first, RTLD_NOW | RTLD_LOCAL),
                       dlopen(second, RTLD_LAZY | RTLD_LOCAL)};
    CHECK(plugins[0] && plugins[1]);
    REPEAT (6) {
        void *plugin = plugins[repeat_ % 2];
        void (*destroy)(void *) = find(plugin, "destroy");
        destroy(((void *(*)(void))find(plugin, "make_inline"))());
        void *block = ((void *(*)(void))find(plugin, "make"))();
        if (repeat_ > 0)
            destroy(block);
    }
    REPEAT (2) {
        ((void (*)(void))find(plugins[repeat_], "print_counts"))();
        CHECK(dlclose(plugins[repeat_]) == 0);
    }
}

#ifdef IN_CONSTRUCTOR
__attribute__((constructor)) static void construct(void)
{
    use_plugins("./libone.so", "./libtwo.so");
}
#else
int main(int argc, char **argv)
{
    (void)argv;
    use_plugins("./libone.so", "./libtwo.so");
    if (argc > 1)
        use_plugins("./libtwo.so", "./libone.so");
    return 0;
}
#endif
