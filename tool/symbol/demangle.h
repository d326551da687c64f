/* The names that people know functions by. Each is returned for free(). */
#ifndef TOOL_SYMBOL_DEMANGLE_H
#define TOOL_SYMBOL_DEMANGLE_H

/* Returns a C++ or Rust name without parameters or hash, and any other as it is. A clone keeps its
 * suffix: "_ZN4shop3payEi.cold" is "shop::pay.cold". */
char *demangle(const char *system_name) __attribute__((returns_nonnull));

/* The same, but NULL for a mangled name that cannot be read: it may be too long, or be from a
 * compiler that is newer than the demangler. */
char *demangle_if_readable(const char *system_name);

/* The same as demangle(), with the parameters that tell C++ overloads apart. */
char *demangle_with_parameters(const char *system_name) __attribute__((returns_nonnull));

#endif
