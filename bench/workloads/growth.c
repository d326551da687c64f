/* growth WHAT COUNT: a job with so many different stacks, threads or modules. A stack is taken by
 * allocating a block. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH = 20 };

static void *allocate(void *unused)
{
    void *volatile block = malloc(1);
    free(block);
    return unused;
}

static void descend(long path, int depth)
{
    if (depth == 0)
        allocate(NULL);
    else if (path % 2) /* each branch is a call site of its own */
        descend((path - 1) / 2, depth - 1);
    else
        descend(path / 2, depth - 1);
    __asm__ volatile("");
}

/* The library is this file again, under many names. */
void in_module(void *(*callback)(void *))
{
    callback(NULL);
    __asm__ volatile("");
}

static void use_module(long number)
{
    char name[40];
    snprintf(name, sizeof name, "./modules/lib%ld.so", number);
    void *library = dlopen(name, RTLD_NOW);
    if (!library)
        abort();
    ((void (*)(void *(*)(void *)))dlsym(library, "in_module"))(allocate);
}

int main(int count, char **words)
{
    for (long i = 0; count == 3 && i < strtol(words[2], NULL, 10); i++) {
        pthread_t thread;
        if (strcmp(words[1], "stacks") == 0)
            descend(i, DEPTH);
        else if (strcmp(words[1], "modules") == 0)
            use_module(i);
        else if (pthread_create(&thread, NULL, allocate, NULL) || pthread_join(thread, NULL))
            abort();
    }
    return 0;
}
