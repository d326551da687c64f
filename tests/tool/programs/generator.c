/* generator [DEPTH [wait]]: spends 0.2 s in x86-64 code that it has made. "outer" calls itself
 * DEPTH times, then "bare", which keeps no frame pointer, and that calls spin. The text of the file
 * `map` becomes its perf map, with each @ and the digit after it replaced by the address of that
 * piece of code. It prints the map's path. With "wait" it starts after a line on standard input. */
#include "support.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECE_BYTES = 64 };

void spin(void)
{
    FOR_SECONDS (0.2)
        REPEAT (100000)
            KEEP();
}

static void write_map(const char *page)
{
    char path[40];
    CHECK(snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid()) > 0);
    unlink(path);
    FILE *in = fopen("map", "r");
    FILE *out = in ? fopen(path, "w") : NULL;
    for (int c; out && (c = getc(in)) != EOF;)
        if (c == '@')
            CHECK(fprintf(out, "%lx", (long)page + (long)PIECE_BYTES * (getc(in) - '0')) > 0);
        else
            CHECK(putc(c, out) == c);
    CHECK(!in || (fclose(in) == 0 && out && fclose(out) == 0));
    CHECK(puts(path) >= 0 && fflush(stdout) == 0);
}

int main(int count, char **words)
{
    /* push %rbp; mov %rsp, %rbp; dec %rdi; js 1f; call outer; jmp 2f; 1: call *%rdx; 2: leave; ret
     */
    static const char outer[] =
        "\x55\x48\x89\xe5\x48\xff\xcf\x78\x07\xe8\xf2\xff\xff\xff\xeb\x02\xff\xd2\xc9\xc3";
    /* sub $8, %rsp; call *%rsi; add $8, %rsp; ret */
    static const char bare[] = "\x48\x83\xec\x08\xff\xd6\x48\x83\xc4\x08\xc3";
    char *page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(page != MAP_FAILED);
    memcpy(page, outer, sizeof outer);
    memcpy(page + PIECE_BYTES, bare, sizeof bare);
    write_map(page);
    CHECK(count < 3 || getchar() == '\n');
    ((void (*)(long, void (*)(void), char *))page)(count > 1 ? strtol(words[1], NULL, 10) : 0, spin,
                                                   page + PIECE_BYTES);
    KEEP();
}
