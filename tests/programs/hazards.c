/* Places where a stack is hard or unsafe to walk. x86-64 only. */
#include "scenario.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, SPINS = 2000000 };

static char *unreadable_page(void)
{
    char *page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(page != MAP_FAILED);
    return page;
}

/* Each counts %rdi down. The first has unwind data that leads to the address in %rsi; the second
 * has none, and that address for both its stack and frame pointers. */
void lying(long spins, const void *address);
void stackless(long spins, const void *address);
__asm__(".text\n"
        ".type lying, @function; lying: .cfi_startproc; .cfi_def_cfa %rsi, 8\n"
        "1: dec %rdi; jnz 1b; ret\n"
        ".cfi_endproc; .size lying, . - lying\n"
        ".type stackless, @function; stackless: mov %rsp, %rax; mov %rbp, %rdx\n"
        "mov %rsi, %rsp; mov %rsi, %rbp\n"
        "1: dec %rdi; jnz 1b\n"
        "mov %rax, %rsp; mov %rdx, %rbp; ret\n"
        ".size stackless, . - stackless");

SCENARIO(bad_pointers)
{
    /* A frame record that is its own caller, for ever. */
    const void *circle[2] = {circle, (const char *)stackless + 8};
    const void *addresses[] = {NULL, unreadable_page(), (void *)-8L, (void *)1, circle};
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
        FOR_SECONDS (0.05)
            lying(SPINS, addresses[i]);
        FOR_SECONDS (0.05)
            stackless(SPINS, addresses[i]);
    }
}

static int scramble(struct dl_phdr_info *info, size_t size, void *state)
{
    (void)size;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        if (segment->p_type != PT_GNU_EH_FRAME)
            continue;
        /* The entries follow the index. */
        unsigned char *data = (void *)(info->dlpi_addr + segment->p_vaddr);
        size_t before = (uintptr_t)data % PAGE;
        size_t length = (segment->p_memsz + before + PAGE - 1) / PAGE * PAGE - before;
        CHECK(mprotect(data - before, before + length, PROT_READ | PROT_WRITE) == 0);
        REPEAT (40)
            data[rand_r(state) % length] = (unsigned char)rand_r(state);
    }
    return 1;
}

SCENARIO(corrupt_unwind_data)
{
    unsigned seed = (unsigned)number_argument(0);
    dl_iterate_phdr(scramble, &seed);
    burn(0.03);
    _exit(0);
}

SCENARIO(generated_code)
{
    /* push %rbp; mov %rsp, %rbp; 1: dec %rdi; jnz 1b; pop %rbp; ret */
    static const char framed[] = "\x55\x48\x89\xe5\x48\xff\xcf\x75\xfb\x5d\xc3";
    char *page = unreadable_page();
    CHECK(mprotect(page, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
    memcpy(page, framed, sizeof framed);
    memcpy(page + 64, "\x48\xff\xcf\x75\xfb\xc3", 7); /* the loop alone */
    FOR_SECONDS (0.2)
        ((void (*)(long))page)(SPINS);
    FOR_SECONDS (0.2)
        ((void (*)(long))(page + 64))(SPINS);
}

void coroutine(void)
{
    burn(0.3);
    KEEP();
}

SCENARIO(on_a_coroutine)
{
    enum { STACK_BYTES = 8 * PAGE };
    static ucontext_t outer, inner;
    char *memory = mmap(NULL, STACK_BYTES + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(memory, STACK_BYTES, PROT_READ | PROT_WRITE) == 0);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = memory, .ss_size = STACK_BYTES};
    inner.uc_link = &outer;
    makecontext(&inner, coroutine, 0);
    swapcontext(&outer, &inner);
}

static atomic_int is_over;

void *load(void *name)
{
    while (!is_over) {
        void *library = dlopen(name, RTLD_NOW);
        CHECK(library);
        ((int (*)(long, void *))dlsym(library, "library_work"))(1000, NULL);
        CHECK(dlclose(library) == 0);
    }
    return NULL;
}

static int hold_loader(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)info, (void)size, (void)unused;
    burn(0.001);
    return 1;
}

void *allocate_and_fork(void *unused)
{
    while (!is_over) {
        REPEAT (1000) {
            void *volatile block = malloc(1 + (size_t)repeat_ * 100);
            free(block);
        }
        dl_iterate_phdr(hold_loader, NULL);
        pid_t child = fork();
        if (child == 0) {
            free(calloc(1, 1 << 20));
            burn(0.005);
            _exit(0);
        }
        CHECK(wait_for(child) == 0);
    }
    return unused;
}

SCENARIO(among_locks)
{
    pthread_t threads[] = {start_thread(load, arguments[0]), start_thread(load, arguments[1]),
                           start_thread(allocate_and_fork, NULL)};
    sleep(2);
    is_over = 1;
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        pthread_join(threads[i], NULL);
}

static void *volatile stray;

void *spin_over_stray_pointer(void *code)
{
    while (!is_over)
        ((void (*)(long, void *))code)(100000, stray);
    return NULL;
}

/* The word on top of the stack leads into a library that comes and goes. */
SCENARIO(stray_pointer)
{
    /* push %rsi; 1: dec %rdi; jnz 1b; pop %rsi; ret */
    static const char code[] = "\x56\x48\xff\xcf\x75\xfb\x5e\xc3";
    char *page = unreadable_page();
    CHECK(mprotect(page, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
    pthread_t spinner = start_thread(spin_over_stray_pointer, memcpy(page, code, sizeof code));
    FOR_SECONDS (1.5) {
        void *library = dlopen(arguments[0], RTLD_NOW);
        CHECK(library);
        stray = (char *)dlsym(library, "library_work") + 1;
        CHECK(dlclose(library) == 0);
    }
    is_over = 1;
    pthread_join(spinner, NULL);
}
