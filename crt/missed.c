#include "crt/missed.h"

#include "crt/libc.h"
#include "gmon/loadable.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/message.h"
#include "libmcount/base/text.h"
#include "libmcount/module/files.h"
#include "libmcount/module/symbols.h"
#include "libmcount/source/heap.h"
#include "libmcount/thread/recording.h"
#include "libmcount/thread/thread.h"

static bool hook_is_doubted;
static const struct r_debug *last_early_list; /* the namespaces up to it are LD_AUDIT's */

enum kind { CALLS = 1, ALLOCATIONS };

/* Once the table is full, further files are reported every time. */
static bool is_first_report(const struct link_map *file, enum kind kind)
{
    static uintptr_t told[64];
    uintptr_t hash = (uintptr_t)hash_bytes(kind, file->l_name, text_length(file->l_name)) | 1;
    for (size_t i = 0; i < COUNT_OF(told); i++) {
        if (SWAP_IF(told[i], 0, hash))
            return true;
        if (LOAD(told[i]) == hash)
            return false;
    }
    return true;
}

/* The file whose function the reference is bound to; NULL if it is not bound yet. */
static const struct link_map *provider_of(const struct reference *reference)
{
    const struct link_map *file = files_defining(files_head(reference->file), reference->name);
    while (file && (uintptr_t)symbols_address(file, reference->name) != *reference->slot)
        file = files_defining(file->l_next, reference->name);
    return file;
}

static void check_hook(const struct reference *reference, void *unused)
{
    (void)unused;
    const struct link_map *provider =
        symbols_is_hook(reference->name) ? provider_of(reference) : NULL;
    if (provider && files_is_c_library(provider) && is_first_report(reference->file, CALLS))
        message("not recorded: the calls in %s, which is bound to the C library's hook; link it "
                "with -lmcount",
                reference->file->l_name);
}

static bool is_allocating(const char *name)
{
    return text_equal(name, "malloc") || text_equal(name, "calloc") || text_equal(name, "realloc");
}

/* An allocator that is first in the search order is reported once, by missed_allocator. */
static void check_allocator(const struct reference *reference, void *unused)
{
    (void)unused;
    const struct link_map *provider =
        is_allocating(reference->name) ? provider_of(reference) : NULL;
    if (provider && !text_ends_with(provider->l_name, ALLOCATION_LOG_FILE) &&
        provider != files_defining(files_executable(), reference->name) &&
        is_first_report(reference->file, ALLOCATIONS))
        message("not recorded: the allocations of %s, which is bound straight to the allocator in "
                "%s; open it without RTLD_DEEPBIND",
                reference->file->l_name, provider->l_name);
}

/* Checks `file` and those after it. If a list is given, it stops when that begins to change. */
static void check_from(const struct link_map *file, const struct r_debug *list)
{
    const struct link_map *head = files_head(file);
    bool in_other_namespace = head != files_executable();
    bool logs_heap = heap_mean_bytes() > 0;
    if (in_other_namespace && logs_heap && is_first_report(head, ALLOCATIONS))
        message("not recorded: the allocations of %s, which has a C library of its own; open it "
                "with dlopen and not dlmopen",
                head->l_name);
    if (!in_other_namespace && !hook_is_doubted && !logs_heap)
        return;
    for (; file && (!list || LOAD(list->r_state) == RT_CONSISTENT); file = file->l_next) {
        if (in_other_namespace || hook_is_doubted)
            symbols_visit_references(file, check_hook, NULL);
        if (!in_other_namespace && logs_heap)
            symbols_visit_references(file, check_allocator, NULL);
    }
}

void missed_start(bool doubts_hook)
{
    hook_is_doubted = doubts_hook;
    for (const struct r_debug *list = NULL;
         !files_in_other_namespace() && (list = files_next_list(list));)
        last_early_list = list;
}

/* A callback of dl_iterate_phdr, used only to hold the loader's lock during the check. */
static int check_handle(struct dl_phdr_info *info, size_t size, void *handle)
{
    (void)info;
    (void)size;
    check_from(handle, NULL);
    return 1;
}

/* glibc's handle is the file's entry. musl has neither RTLD_DEEPBIND nor dlmopen. */
void missed_before_dlclose(void *handle)
{
    if (LIBC_IS_GLIBC && handle)
        dl_iterate_phdr(check_handle, handle);
}

static void check_list(const struct r_debug *list)
{
    const struct link_map *head = LOAD(list->r_map);
    if (head && LOAD(list->r_state) == RT_CONSISTENT)
        check_from(head, list);
}

static int check_lists(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)info;
    (void)size;
    (void)unused;
    const struct r_debug *own = LIBC_IS_GLIBC ? files_next_list(NULL) : NULL;
    if (!own)
        return 1;
    check_list(own);
    const struct r_debug *list = last_early_list ? last_early_list : own;
    while ((list = files_next_list(list)))
        check_list(list);
    return 1;
}

/* With other threads, the lists need the loader's lock: even a failing dlopen unloads files. */
static bool has_had_one_thread(void)
{
    return !threads_first() || (threads_first() == thread_current() && !threads_first()->next);
}

void missed_at_exit(void)
{
    if (!has_had_one_thread())
        dl_iterate_phdr(check_lists, NULL);
}

/* Takes no loader lock: this may be a signal handler, or a child forked while it was held. */
void missed_at_end(void)
{
    if (has_had_one_thread() && recording_pin_libraries()) {
        check_lists(NULL, 0, NULL);
        recording_unpin_libraries();
    }
}

void missed_allocator(const char *path)
{
    message("not recorded: allocations, because %s comes before " ALLOCATION_LOG_FILE
            "; put " ALLOCATION_LOG_FILE " first in LD_PRELOAD",
            path);
}
