/* The names that people know functions by. Each is returned for free(). */
#ifndef TOOL_SYMBOL_DEMANGLE_H
#define TOOL_SYMBOL_DEMANGLE_H

/* Most mangled names show their language. Ada's and some of Fortran's could as well be C's. */
enum language { LANGUAGE_OTHER, LANGUAGE_FORTRAN, LANGUAGE_ADA };

/* Returns a C++, Rust, D or Fortran name without parameters or hash, and any other as it is. A
 * clone keeps its suffix: "_ZN4shop3payEi.isra.0" is "shop::pay.isra.0". */
char *demangle(const char *system_name) __attribute__((returns_nonnull));

/* The same, but NULL for a mangled name that cannot be read: it may be too long, or be from a
 * compiler that is newer than the demangler. */
char *demangle_if_readable(const char *system_name, enum language language);

/* The same as demangle(), with the parameters that tell C++ overloads apart. */
char *demangle_with_parameters(const char *system_name) __attribute__((returns_nonnull));

/* The end of a symbol's name that marks a clone, such as ".isra.0"; or "". */
const char *demangle_suffix(const char *system_name, enum language language);

#endif
