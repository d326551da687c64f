/* The names that people know functions by. */
#ifndef TOOL_SYMBOL_DEMANGLE_H
#define TOOL_SYMBOL_DEMANGLE_H

/* Returns, for free(), a C++ or Rust name without parameters or hash, and any other as it is. A
 * clone keeps its suffix: "_ZN4shop3payEi.cold" is "shop::pay.cold". */
char *demangle(const char *system_name) __attribute__((returns_nonnull));

#endif
