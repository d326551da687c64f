/* A C program that opens heap.cpp as a library, and with it the only C++ runtime in the process. */
#include "support.h"

#include <dlfcn.h>

int main(void)
{
    void *library = dlopen("./libheap.so", RTLD_NOW | RTLD_LOCAL);
    CHECK(library);
    return ((int (*)(void))dlsym(library, "every_form"))();
}
