/* MCOUNT_PATCH: takes busy calls of the hook out of the code during a pause, and puts them back.
 *
 * No list of sites is needed: during a pause every call reaches the slow path, with its address.
 * Calls are taken out only while a pause is the gate's one reason. Context: anywhere, but for
 * patch_start. */
#ifndef LIBMCOUNT_CODE_PATCH_H
#define LIBMCOUNT_CODE_PATCH_H

#include <stdbool.h>
#include <stdint.h>

/* Without it the rest changes no code. It says so if that cannot be done here. Context: ordinary.
 */
void patch_start(void);

/* A call from `site`, the hook's return address, was left uncounted. */
void patch_note_call(uintptr_t site);

/* Puts every call back, in all threads' eyes: to end a pause, or before a library is unmapped. */
void patch_undo(bool lifts_pause);

#endif
