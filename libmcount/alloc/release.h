/* Wrappers for the functions that free a block by another name than free. */
#ifndef LIBMCOUNT_ALLOC_RELEASE_H
#define LIBMCOUNT_ALLOC_RELEASE_H

#include "libmcount/alloc/allocator.h"
#include "libmcount/alloc/log.h"

#include <stdlib.h>

/* Defines `symbol`, whose first parameter is `block`. Without a next definition it uses free. */
#define RELEASE(name, symbol, parameters, arguments)       \
    EXPORT void name parameters __asm__(symbol);           \
    void name parameters                                   \
    {                                                      \
        ALLOCATOR_NEXT(function, name, symbol);            \
        if (log_may_hold(block))                           \
            log_release(block, &(struct heap_receipt){0}); \
        if (function)                                      \
            function arguments;                            \
        else                                               \
            free(block);                                   \
    }

#endif
