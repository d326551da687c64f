#include "libmcount/code/trampolines.h"

#include "libmcount/arch/patching.h"
#include "libmcount/base/pages.h"
#include "libmcount/code/call_site.h"

/* Counter 0 is always 1, so a 0 there shows that the kernel has wiped them in a forked child. */
enum { FIRST_SITE = 1, MOST_SITES = 8000, COUNTERS_BYTES = MOST_SITES * sizeof(uint64_t) };
enum { AREA_BYTES = 64 << 10, SMALL_AREA_BYTES = 8 << 10, MOST_AREAS = 256 };

static struct site {
    struct arc arc;
    struct arch_trampoline trampoline;
    uintptr_t at;                 /* of the trampoline */
    const struct module *ends[2]; /* the caller's and the callee's */
    bool is_redirected;           /* or may be, in a child forked meanwhile */
} * sites;
static size_t site_count = FIRST_SITE;

/* Memory for trampolines, which must be near their sites. */
static struct area {
    uintptr_t start, next, end;
} areas[MOST_AREAS];
static size_t area_count;

static THREAD_LOCAL uint64_t *own_counters;

bool trampolines_start(void)
{
    sites = pages_get_inherited(MOST_SITES * sizeof *sites);
    return sites;
}

void trampolines_attach(struct thread *thread)
{
    uint64_t *counters = sites && !thread->counters ? pages_get_wiped(COUNTERS_BYTES) : NULL;
    if (counters) {
        counters[0] = 1;
        STORE(thread->counters, counters);
    }
    own_counters = thread->counters;
}

void trampolines_forget(struct thread *thread)
{
    if (!thread->counters)
        return;
    if (thread->counters[0] != 0)
        pages_clear(thread->counters, COUNTERS_BYTES);
    thread->counters[0] = 1;
}

/* NULL unless the file that the hook identified at this address is still there. */
static const struct module *still_at(uintptr_t address, struct image *image)
{
    const struct module *module = modules_at(address);
    bool is_there =
        module && modules_find(address, image) == module && image->bias == LOAD(module->bias);
    return is_there ? module : NULL;
}

/* Fills in all that can be read from the code. False unless the call is certain to lead straight to
 * that call of the hook. */
static bool read_site(struct site *site, struct image *image)
{
    struct arch_trampoline *trampoline = &site->trampoline;
    struct image callees;
    site->ends[0] = still_at(trampoline->site - 1, image);
    site->ends[1] = still_at(trampoline->hook_return - 1, &callees);
    if (!site->ends[0] || !site->ends[1] || !LOAD(site->ends[0]->is_profiled) ||
        !image_can_read(image, trampoline->site - BRANCH_BYTES, BRANCH_BYTES) ||
        !(trampoline->target = arch_read_direct_call(trampoline->site)))
        return false;
    trampoline->slot = code_slot_of(image, trampoline->target);
    trampoline->callee =
        trampoline->slot ? *(const uintptr_t *)trampoline->slot : trampoline->target;
    return trampoline->callee < trampoline->hook_return &&
           image_can_read(&callees, trampoline->callee,
                          trampoline->hook_return - trampoline->callee) &&
           arch_read_prologue(trampoline) && call_site_is_hooks(trampoline->hook_return);
}

/* The trampoline needs the module's PLT too, so all of the module must be in its reach. */
static bool is_near(uintptr_t start, struct code_range module)
{
    return start - module.low + ARCH_REACH_BYTES < 2UL * ARCH_REACH_BYTES &&
           start - module.high + ARCH_REACH_BYTES < 2UL * ARCH_REACH_BYTES;
}

/* At `wanted`; or with `may_move`, wherever the kernel has room that is near enough. */
static struct area *add_area(uintptr_t wanted, size_t size, struct code_range module, bool may_move)
{
    void *memory = area_count < MOST_AREAS ? pages_get_near(wanted, size) : NULL;
    uintptr_t start = (uintptr_t)memory;
    if (!memory || !is_near(start, module) || (start != wanted && !may_move)) {
        pages_put(memory, size);
        return NULL;
    }
    areas[area_count] = (struct area){start, start, start + size};
    STORE(area_count, area_count + 1);
    return &areas[area_count - 1];
}

/* A new area is asked for just below the module, since the heap grows above an executable. If that
 * place is taken the kernel chooses one, which is near enough for a library. */
static struct area *usual_area(struct code_range module)
{
    uintptr_t lowest = module.low;
    for (struct area *area = areas; area < areas + area_count; area++) {
        if (!is_near(area->start, module) || area->end - area->start != AREA_BYTES)
            continue;
        if (area->next + ARCH_TRAMPOLINE_BYTES <= area->end)
            return area;
        lowest = area->start < lowest ? area->start : lowest;
    }
    return add_area((lowest & -AREA_BYTES) - AREA_BYTES, AREA_BYTES, module, true);
}

/* For a call that cannot be changed to lead just anywhere. An executable at a low address has no
 * room below it, so there the trampoline goes as far above as it can. */
static struct area *area_of_its_own(const struct arch_trampoline *trampoline,
                                    struct code_range module)
{
    bool is_low = trampoline->target < ARCH_REACH_BYTES;
    for (uintptr_t step = 1; step <= 32; step++) {
        uintptr_t at = is_low
                           ? trampoline->target + ARCH_REACH_BYTES - step * ARCH_TRAMPOLINE_STRIDE
                           : trampoline->target - step * ARCH_TRAMPOLINE_STRIDE;
        struct area *area = add_area(at & -(SMALL_AREA_BYTES / 2), SMALL_AREA_BYTES, module, false);
        if (area) {
            area->next = at;
            return area;
        }
    }
    return NULL;
}

/* A site that was redirected before has its trampoline still, unless its code has changed. */
static struct site *find_earlier(struct site *site)
{
    for (struct site *old = sites + site_count - 1; old >= sites + FIRST_SITE; old--) {
        if (old->trampoline.site != site->trampoline.site ||
            old->trampoline.target != site->trampoline.target)
            continue;
        unsigned char code[ARCH_TRAMPOLINE_BYTES] = {0};
        site->at = old->at;
        arch_make_trampoline(&site->trampoline, site->at, &own_counters, (size_t)(old - sites),
                             code);
        size_t same = 0;
        while (same < site->trampoline.size && code[same] == ((const unsigned char *)old->at)[same])
            same++;
        if (same == old->trampoline.size && site->ends[0] == old->ends[0] &&
            site->ends[1] == old->ends[1])
            return old;
    }
    return NULL;
}

static int add(struct site *site, const struct image *image)
{
    struct area *area = site_count < MOST_SITES ? usual_area(image_extent(image)) : NULL;
    if (area && !arch_can_redirect(&site->trampoline, area->next))
        area = area_of_its_own(&site->trampoline, image_extent(image));
    if (!area)
        return -ENOENT;
    site->at = area->next;
    struct code_range room = {site->at, site->at + ARCH_TRAMPOLINE_BYTES};
    int result = code_allow_writing(NULL, room, true);
    if (result < 0)
        return result;
    arch_make_trampoline(&site->trampoline, site->at, &own_counters, site_count,
                         (unsigned char *)site->at);
    code_allow_writing(NULL, room, false);
    area->next = (site->at + site->trampoline.size + ARCH_TRAMPOLINE_ALIGNMENT - 1) &
                 -ARCH_TRAMPOLINE_ALIGNMENT;
    site->arc = (struct arc){site->trampoline.site, site->trampoline.hook_return, 0, 0};
    sites[site_count] = *site;
    STORE(site_count, site_count + 1);
    return 0;
}

static int point(struct site *site, const struct image *image, uintptr_t to)
{
    struct code_range call = {site->trampoline.site - BRANCH_BYTES, site->trampoline.site};
    int result = code_allow_writing(image, call, true);
    if (result < 0)
        return result;
    STORE(site->is_redirected, true);
    arch_redirect(&site->trampoline, to);
    STORE(site->is_redirected, to == site->at);
    code_allow_writing(image, call, false);
    return 0;
}

static bool leads_to_trampoline(const struct site *site)
{
    struct branch call = arch_call_before((const unsigned char *)site->trampoline.site);
    return call.kind == BRANCH_DIRECT && call.target == site->at;
}

/* The site whose trampoline holds this address, or NULL. */
static const struct site *site_of_trampoline(uintptr_t address)
{
    bool is_in_area = false;
    for (size_t i = 0; i < LOAD(area_count); i++)
        is_in_area |= address >= areas[i].start && address < areas[i].end;
    for (size_t i = FIRST_SITE; is_in_area && i < LOAD(site_count); i++)
        if (address - sites[i].at < sites[i].trampoline.size)
            return &sites[i];
    return NULL;
}

int trampolines_redirect(uintptr_t return_address, uintptr_t hook_return)
{
    struct image image;
    struct site found = {.trampoline = {.site = return_address, .hook_return = hook_return}};
    if (!read_site(&found, &image)) {
        const struct site *done =
            site_of_trampoline(found.trampoline.target); /* by another thread */
        return done && done->trampoline.hook_return == hook_return ? 0 : -ENOENT;
    }
    struct site *site = find_earlier(&found);
    int result = site ? 0 : add(&found, &image);
    site = site ? site : &sites[site_count - 1];
    return result < 0 ? result : point(site, &image, site->at);
}

int trampolines_undo(bool (*is_meant)(const struct module *module, const void *context),
                     const void *context, size_t *count)
{
    int refusal = 0;
    size_t before = *count;
    for (size_t i = FIRST_SITE; i < site_count; i++) {
        struct site *site = &sites[i];
        if (!site->is_redirected ||
            (is_meant && !is_meant(site->ends[0], context) && !is_meant(site->ends[1], context)))
            continue;
        /* Its library may have left without notice. */
        struct image image;
        bool is_there =
            modules_find(site->trampoline.site - 1, &image) == site->ends[0] &&
            image_can_read(&image, site->trampoline.site - BRANCH_BYTES, BRANCH_BYTES) &&
            leads_to_trampoline(site);
        int result = is_there ? point(site, &image, site->trampoline.target) : 0;
        site->is_redirected = result < 0;
        refusal = result < 0 ? result : refusal;
        ++*count;
    }
    if (*count > before)
        code_publish();
    return refusal;
}

void trampolines_visit(const struct module *module, const struct arc_visitor *visitor)
{
    for (size_t i = FIRST_SITE; i < LOAD(site_count); i++) {
        if (module && sites[i].ends[0] != module && sites[i].ends[1] != module)
            continue;
        sites[i].arc.count = 0;
        for (const struct thread *thread = threads_first(); thread; thread = thread->next)
            sites[i].arc.count += LOAD(thread->counters) ? LOAD(thread->counters[i]) : 0;
        visitor->visit(&sites[i].arc, visitor->context);
    }
}

uintptr_t trampolines_original_target(uintptr_t address)
{
    const struct site *site = site_of_trampoline(address);
    return site && address == site->at ? site->trampoline.target : address;
}

void trampolines_leave(ucontext_t *context)
{
    const struct site *site = site_of_trampoline(arch_interrupted_pc(context));
    if (site)
        arch_leave_trampoline(&site->trampoline, arch_interrupted_pc(context) - site->at, context);
}

/* A child that ran no fork handlers may have counted for some time, in counters that were wiped. */
void trampolines_after_fork(void)
{
    for (size_t i = FIRST_SITE; i < site_count; i++)
        sites[i].arc.taken = 0;
    if (thread_current())
        trampolines_forget(thread_current());
}
