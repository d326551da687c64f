/* Walks a thread's stack, by unwind data where there is some and by frame pointers
 * elsewhere. It takes no lock, and checks all that it reads, so it may run at any instruction.
 * docs/architecture.md says why it is not libgcc's or libunwind's. Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_WALK_H
#define LIBMCOUNT_UNWIND_WALK_H

#include "libmcount/module/module.h"
#include "libmcount/thread/task.h"
#include "libmcount/unwind/probe.h"
#include "libmcount/unwind/rules.h"

struct walk_frame {
    frame_id id;                 /* FRAME_GENERATED for code in no file */
    uintptr_t address;           /* at run time */
    const struct module *module; /* or NULL */
    uintptr_t bias;
    uintptr_t low, high; /* its part of the stack; the same if the walk ends here */
    uintptr_t caller;    /* its return address, or 0 */
};

enum walk_result { WALK_ON, WALK_AT_ROOT, WALK_LOST };

/* The frame that a walk has come to. */
struct walk_place {
    uintptr_t pc, registers[ARCH_REGISTERS]; /* 0 if unknown */
    bool was_interrupted;                    /* so `pc` is not a return address */
    bool follows_records;                    /* the last step was by the frame pointer */
};

/* Zero is ready for use. Keep it from one walk to the next: it caches the rules it has found. */
struct walk {
    struct walk_place at;
    uintptr_t callers_registers[ARCH_REGISTERS];
    bool has_guessed;
    /* The user sets this if no library can be unmapped during the walk. A live frame's cannot, but
     * a guess may lead anywhere. */
    bool files_stay;
    struct probe probe;

    const struct module *module; /* of the last address that was looked up */
    struct image image;
    struct eh_frame tables;

    struct rules_scratch scratch;
    struct known_rules {
        frame_id frame;
        enum unwind_data data;
        struct rules rules;
    } known[127];
};

void walk_from_signal(struct walk *walk, const ucontext_t *context);

/* Starts in the function that uses it, which must not return before the walk is over. That function
 * is made to save every register, so the walk finds them all in its frame. */
#define WALK_FROM_HERE(walk) \
    (__builtin_unwind_init(), walk_from_caller((walk), (uintptr_t)__builtin_frame_address(0)))

void walk_from_caller(struct walk *walk, uintptr_t frame_pointer);

/* Starts in another thread, of which little is known. Such a walk never guesses:
 * see unwind/scan.c. `page` is room for PROBE_PAGE_BYTES. */
void walk_from_outside(struct walk *walk, const struct task_place *place, uintptr_t *page);

static inline bool walk_is_from_outside(const struct walk *walk)
{
    return walk->probe.copy;
}

/* An address within the instruction that the next frame stands at. */
static inline uintptr_t walk_address(const struct walk *walk)
{
    return walk->at.was_interrupted ? walk->at.pc : walk->at.pc - 1;
}

/* The rules for leaving that frame, or NULL. They last until the walk is next used. */
const struct rules *walk_rules(struct walk *walk);

void walk_open_tables(struct eh_frame *tables, const struct image *image);

/* Describes the next frame outwards. With any result but WALK_ON it is the last. */
enum walk_result walk_next(struct walk *walk, struct walk_frame *frame);

/* walk_next, for a walk that walk_from_outside began; see scan.c. */
enum walk_result scan_next(struct walk *walk, struct walk_frame *frame);

#endif
