/* Reads a loaded file's dynamic section. `section` is NULL if it has none. Context: anywhere. */
#ifndef LIBMCOUNT_MODULE_DYNAMIC_H
#define LIBMCOUNT_MODULE_DYNAMIC_H

#include <link.h>
#include <stdint.h>

/* The value of the first entry with this tag, or 0. */
static inline uintptr_t dynamic_value(const ElfW(Dyn) *section, long tag)
{
    for (; section && section->d_tag != DT_NULL; section++)
        if (section->d_tag == tag)
            return section->d_un.d_val;
    return 0;
}

/* The same for an address, at run time; or NULL. Some loaders have added the bias already, so the
 * right reading is the one that lies nearer to the section itself. */
static inline void *dynamic_table(const ElfW(Dyn) *section, long tag, uintptr_t bias)
{
    uintptr_t plain = dynamic_value(section, tag);
    uintptr_t biased = plain + bias;
    uintptr_t own = (uintptr_t)section;
    int has_bias =
        (plain > own ? plain - own : own - plain) < (biased > own ? biased - own : own - biased);
    return (void *)(!plain || has_bias ? plain : biased);
}

#endif
