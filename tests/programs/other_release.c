/* Seems to hold the libmcount.a of another release. Calling any of its functions would crash. */
#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>

__attribute__((used)) static const size_t runtime_api[16] = {72};

__asm__(".pushsection .note.libmcount, \"a\", %note\n"
        ".balign 4\n"
        ".long 10, 4, 1\n"
        ".asciz \"libmcount\"\n"
        ".balign 4\n"
        ".long runtime_api - .\n"
        ".popsection");

int main(int count, char **arguments)
{
    (void)count;
    int (*work)(long, void (*)(void)) =
        (int (*)(long, void (*)(void)))dlsym(dlopen(arguments[1], RTLD_NOW), "library_work");
    void (*mark)(const char *, const char *) =
        (void (*)(const char *, const char *))dlsym(RTLD_DEFAULT, "mcount_mark");
    int (*dump)(const char *) = (int (*)(const char *))dlsym(RTLD_DEFAULT, "mcount_dump");
    work(100, NULL);
    mark("name", NULL);
    return dump(NULL) == -1 && errno == ENOTSUP ? 0 : 1;
}
