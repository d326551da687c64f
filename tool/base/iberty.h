/* libiberty's headers, which distributions put in different places. */
#ifndef TOOL_BASE_IBERTY_H
#define TOOL_BASE_IBERTY_H

#define HAVE_DECL_BASENAME 1

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#include <libiberty/hashtab.h>
#include <libiberty/objalloc.h>
#else
#include <demangle.h>
#include <hashtab.h>
#include <objalloc.h>
#endif

#endif
