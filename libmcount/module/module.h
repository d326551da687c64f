/* Every file that the process has been seen to run code of, with or without the hook.
 *
 * A module outlives dlclose, and goes on if its file is opened again. Modules are never removed, so
 * any thread may find and add one with no lock. Context: anywhere, but for modules_start. Finding
 * and adding need some KiB of stack. */
#ifndef LIBMCOUNT_MODULE_MODULE_H
#define LIBMCOUNT_MODULE_MODULE_H

#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"
#include "libmcount/module/image.h"
#include "libmcount/table/arc_list.h"
#include "libmcount/table/stack.h"
#include "libmcount/table/tally.h"

enum { MODULE_SEGMENTS = 4, MODULE_BUILD_ID_BYTES = 64 };

struct code_segment {
    struct code_range code;
    uintptr_t file_offset; /* of its first page */
};

/* The run-time addresses of its whole pages. */
struct code_range segment_pages(const struct code_segment *segment, uintptr_t bias);

struct module {
    struct module *next; /* the executable is the first */

    /* Where it is loaded. entry/libraries.c keeps this for the files that arcs lead into. */
    struct code_range code;
    uintptr_t bias;
    bool is_placed;
    bool is_lasting;        /* it is never unloaded */
    bool reports_unloading; /* the runtime is told when it is unloaded */
    int checking_tid;       /* a thread that is asking the loader whether it is still there */
    struct arc_list arcs;

    /* What the file is. */
    uint32_t number;                 /* from 0 */
    frame_id first_frame;            /* of its code; 0 if frame ids have run out */
    struct code_range profiler_code; /* the part that is the runtime, or its hook */
    uintptr_t outside; /* stands for callers in other files, whose arcs gprof would drop; or 0 */
    struct code_segment segments[MODULE_SEGMENTS];
    size_t segment_count;
    uintptr_t first_bias; /* the one that its addresses are written with */
    uint64_t fingerprint;
    unsigned hazards; /* of code/hazards.h */
    struct sys_file file;
    size_t build_id_size;
    unsigned char build_id[MODULE_BUILD_ID_BYTES];
    const char *given_path, *name; /* as the loader first had it, and the end of that */
    const char *path;              /* absolute */
    _Alignas(8) uint64_t alias;    /* the hash of another path that has led to this file */

    /* Its gmon.out. */
    flag is_outdated; /* its hook is not supported, and the user has been told */
    bool is_profiled; /* its hook has run */
    bool was_written; /* by this process */
    bool is_saved;    /* the usual file has all that is in the tallies */
    unsigned ordinal; /* among the profiled libraries of its name, from 1; 0 until it is written */
    /* By link-time address. Entries are calls from other files, and have a frame for a caller. */
    struct tally calls, entries, samples;
};

/* Context: ordinary. */
void modules_start(void);

struct module *modules_executable(void);
size_t modules_page_bytes(void);

/* In hexadecimal. */
void module_add_build_id(struct text *text, const struct module *module);

/* In a static link, this is the executable. */
const struct module *modules_c_library(void);

/* Whether a run-time address is in the loader's first instructions, which have no unwind data. */
bool modules_is_loader_entry(uintptr_t address);

/* The kernel's library, which reads the clocks; or NULL. */
const struct module *modules_vdso(void);

/* Whether a run-time address is in the module's code, where it is placed. */
static inline bool module_holds(const struct module *module, uintptr_t address)
{
    return LOAD(module->is_placed) && code_range_holds(module->code, address - LOAD(module->bias));
}

/* The module that is placed at a run-time address, or NULL. It reads no file's memory. */
struct module *modules_at(uintptr_t address);

/* Whether this loaded file is the module's: the same build, by the same name, from the same path or
 * at least the same file. */
bool module_is(struct module *module, const struct image *image);

/* Returns the module of a loaded file, new if need be; NULL when memory is exhausted. */
struct module *modules_intern(const struct image *image);

/* The same for the file whose code is at a run-time address now. `image` is set to that file, or to
 * zeros if there is none. No thread may be unmapping that address. */
struct module *modules_find(uintptr_t address, struct image *image);

/* The same among files that are never unloaded, for any address. */
struct module *modules_find_lasting(uintptr_t address, struct image *image);

/* NULL if the frame is not code in a file. */
const struct module *modules_of_frame(frame_id frame);

/* Between link-time addresses and frames, which mean the same wherever the file is loaded. */
static inline frame_id module_frame(const struct module *module, uintptr_t address)
{
    return module->first_frame ? module->first_frame + (frame_id)(address - module->code.low)
                               : FRAME_UNKNOWN;
}

static inline uintptr_t module_address(const struct module *module, frame_id frame)
{
    return module->code.low + (frame - module->first_frame);
}

#endif
