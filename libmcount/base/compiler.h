/* Short names for what the runtime asks of the compiler. */
#ifndef LIBMCOUNT_BASE_COMPILER_H
#define LIBMCOUNT_BASE_COMPILER_H

/* Everything else is hidden; libmcount/abi/exports lists the same names for the linker. */
#define EXPORT __attribute__((visibility("default")))

/* A variable shared between files, reached without the GOT: the hook may run before relocation. */
#define INTERNAL extern __attribute__((visibility("hidden")))

/* The other models call __tls_get_addr, which may allocate. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define RARE __attribute__((cold, noinline))

/* The stack pointer of the current function's caller. On RISC-V it equals the frame address, and
 * clang 14 lacks __builtin_dwarf_cfa there. */
#ifdef __riscv
#define CALLERS_STACK_POINTER() ((uintptr_t)__builtin_frame_address(0))
#else
#define CALLERS_STACK_POINTER() ((uintptr_t)__builtin_dwarf_cfa())
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A bool that can be EXCHANGEd: some CPUs do that to whole words only. */
typedef int flag;

/* Whoever LOADs a STOREd value also sees all that was written before it. */
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), (value), __ATOMIC_RELEASE)
#define FETCH_ADD(place, value) __atomic_fetch_add(&(place), (value), __ATOMIC_SEQ_CST)
#define EXCHANGE(place, value) __atomic_exchange_n(&(place), (value), __ATOMIC_SEQ_CST)
#define SWAP_IF(place, expected, value) __sync_bool_compare_and_swap(&(place), (expected), (value))
#define HANDLER_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST) /* for this thread's handlers */
#define FULL_FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)

#endif
