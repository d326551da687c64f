#include "libmcount/alloc/allocator.h"

#include "libmcount/alloc/exports.h"
#include "libmcount/module/files.h"
#include "libmcount/module/imports.h"

#include <dlfcn.h>
#include <errno.h>

_Alignas(max_align_t) char allocator_early_memory[16 << 10];

static size_t early_used;
static THREAD_LOCAL volatile bool is_looking_up;

static void *allocate_early(size_t size)
{
    if (size > sizeof allocator_early_memory)
        return NULL;
    size += _Alignof(max_align_t) - size % _Alignof(max_align_t);
    size_t start = FETCH_ADD(early_used, size);
    return start + size <= sizeof allocator_early_memory ? allocator_early_memory + start : NULL;
}

/* Sizes are not kept, so all that may be the block's is copied. */
void *allocator_move_early(void *block, size_t size)
{
    size_t most = (size_t)(allocator_early_memory + sizeof allocator_early_memory - (char *)block);
    volatile char *moved = allocator.malloc(size);
    for (size_t i = size < most ? size : most; moved && i > 0; i--)
        moved[i - 1] = ((const char *)block)[i - 1];
    return (void *)moved;
}

/* The C library may come before us. */
static void *find_next(const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);
    if (function)
        return function;
    dlerror(); /* the message is not the program's to read */
    return files_c_function(name);
}

/* False if the calling thread is in the middle of this. */
static bool look_up(void)
{
    if (is_looking_up)
        return false;
    is_looking_up = true;
    int errno_before = errno;
    imports_bind();
    exports_withdraw_unused(); /* dlopen allocates before it binds, so this is early enough */
    struct allocator found = {find_next("malloc"), find_next("calloc"), find_next("realloc"),
                              find_next("free")};
    STORE(allocator.free, found.free);
    STORE(allocator.realloc, found.realloc);
    STORE(allocator.calloc, found.calloc);
    STORE(allocator.malloc, found.malloc);
    errno = errno_before;
    is_looking_up = false;
    return true;
}

static void *first_malloc(size_t size)
{
    return look_up() ? allocator.malloc(size) : allocate_early(size);
}

static void *first_calloc(size_t count, size_t size)
{
    size_t bytes;
    if (look_up())
        return allocator.calloc(count, size);
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : allocate_early(bytes);
}

static void *first_realloc(void *block, size_t size)
{
    if (look_up())
        return allocator.realloc(block, size);
    return block ? NULL : allocate_early(size);
}

static void first_free(void *block)
{
    if (look_up())
        allocator.free(block);
}

struct allocator allocator = {first_malloc, first_calloc, first_realloc, first_free};

void *allocator_find(struct allocator_function *known)
{
    static char missing;
    void *address = LOAD(known->address);
    if (!address) {
        int errno_before = errno;
        imports_bind();
        address = find_next(known->name);
        address = address ? address : &missing;
        STORE(known->address, address);
        errno = errno_before;
    }
    return address == &missing ? NULL : address;
}

/* The linker defines these around the section. */
INTERNAL struct allocator_function __start_allocator_functions[], __stop_allocator_functions[];

void allocator_find_all(void)
{
    for (struct allocator_function *known = __start_allocator_functions;
         known < __stop_allocator_functions; known++)
        allocator_find(known);
    look_up();
}
