/* C++'s operators new and delete, by their mangled names. Each goes on to the next definition, so
 * handlers, exceptions and replacements work as they would without us. The standard library's go
 * on to malloc, where they are logged; an allocator's own do not, and are logged here.
 *
 * In a C program they are withdrawn: see exports.h. A C++ program that needs only these from its
 * standard library may have been linked without it, as we offered them first. Then there is no next
 * definition, and we stand in for it. */
#include "libmcount/alloc/allocator.h"
#include "libmcount/alloc/log.h"
#include "libmcount/alloc/release.h"

#include <dlfcn.h>
#include <stdlib.h>

#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

static void *stand_in(size_t size, size_t alignment)
{
    void *block = NULL;
    size = size ? size : 1;
    if (alignment <= sizeof block)
        return malloc(size);
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void *find_from(const void *address, const char *name)
{
    Dl_info info;
    void *library = dladdr(address, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *function = library ? dlsym(library, name) : NULL;
    if (library)
        dlclose(library);
    return function;
}

/* The definition that the caller's library would have had. Only that one can throw. One operator
 * may end by jumping to another, whose caller then seems to be us. */
static void *find_for_caller(const void *caller, const char *name, const void *ours)
{
    static THREAD_LOCAL const void *last_found;
    void *function = find_from(caller, name);
    if (!function || function == ours)
        function = find_from(last_found, name);
    last_found = function;
    return function;
}

#define NEW(name, symbol, parameters, arguments, alignment, throws)                \
    EXPORT void *name parameters __asm__(symbol);                                  \
    void *name parameters                                                          \
    {                                                                              \
        ALLOCATOR_NEXT(function, name, symbol);                                    \
        size_t before = log_progress();                                            \
        void *block = function ? NULL : stand_in(size, alignment);                 \
        if (!function && !block)                                                   \
            function = find_for_caller(__builtin_return_address(0), symbol, name); \
        if (function)                                                              \
            block = function arguments;                                            \
        if (!block && (throws))                                                    \
            abort();                                                               \
        return log_allocated(block, size, before);                                 \
    }

/* clang-format off */
#define OPERATORS(kind, new_symbol, delete_symbol)                                                 \
    NEW(new_##kind, new_symbol SIZE, (size_t size), (size), 0, true)                               \
    NEW(new_##kind##_nothrow, new_symbol SIZE NOTHROW,                                             \
        (size_t size, const void *tag), (size, tag), 0, false)                                     \
    NEW(new_##kind##_aligned, new_symbol SIZE ALIGNED,                                             \
        (size_t size, size_t to), (size, to), to, true)                                            \
    NEW(new_##kind##_aligned_nothrow, new_symbol SIZE ALIGNED NOTHROW,                             \
        (size_t size, size_t to, const void *tag), (size, to, tag), to, false)                     \
    RELEASE(delete_##kind, delete_symbol, (void *block), (block))                                  \
    RELEASE(delete_##kind##_sized, delete_symbol SIZE, (void *block, size_t size), (block, size))  \
    RELEASE(delete_##kind##_nothrow, delete_symbol NOTHROW,                                        \
            (void *block, const void *tag), (block, tag))                                          \
    RELEASE(delete_##kind##_aligned, delete_symbol ALIGNED, (void *block, size_t to), (block, to)) \
    RELEASE(delete_##kind##_sized_aligned, delete_symbol SIZE ALIGNED,                             \
            (void *block, size_t size, size_t to), (block, size, to))                              \
    RELEASE(delete_##kind##_aligned_nothrow, delete_symbol ALIGNED NOTHROW,                        \
            (void *block, size_t to, const void *tag), (block, to, tag))

OPERATORS(object, "_Znw", "_ZdlPv")
OPERATORS(array, "_Zna", "_ZdaPv")
/* clang-format on */
