#include "libmcount/module/module.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"

#include <sys/auxv.h>

enum { ARENA_BYTES = 16 << 10 };

static struct module executable;
static struct placement executable_placement;

/* The first arena is static, so that a process out of memory still knows its libraries. */
static _Alignas(max_align_t) char first_arena[ARENA_BYTES];
static struct arena {
    char *next;
    size_t left;
} arena;

static void *allocate(size_t size)
{
    size += -size % _Alignof(max_align_t);
    if (size > arena.left) {
        char *fresh = size <= ARENA_BYTES ? pages_get_inherited(ARENA_BYTES) : NULL;
        if (!fresh)
            return NULL;
        arena.next = fresh;
        STORE(arena.left, ARENA_BYTES); /* in this order, for a child forked meanwhile */
    }
    STORE(arena.left, arena.left - size);
    char *memory = arena.next;
    STORE(arena.next, memory + size);
    return memory;
}

static void describe(struct module *module, const struct image *image, uintptr_t first_function)
{
    module->fingerprint = image_fingerprint(image);
    module->code = image_code(image);
    module->outside = code_range_holds(module->code, first_function) ? first_function : 0;
    tally_reserve(&module->samples);
}

void modules_start(void)
{
    arena = (struct arena){first_arena, sizeof first_arena};
    struct image executable_image = image_of_executable();
    executable.path = executable.name = "";
    uintptr_t entry = arch_code_address(getauxval(AT_ENTRY)) - executable_image.bias;
    if (!code_range_holds(image_code(&executable_image), entry))
        entry = image_initialiser(&executable_image);
    describe(&executable, &executable_image, entry);
    mappings_start(&executable_image);
    executable.mapping = mappings_executable();
    executable_placement.bias = executable_image.bias;
    executable_placement.module = &executable;
}

struct module *modules_executable(void)
{
    return &executable;
}

struct placement *modules_placements(void)
{
    return &executable_placement;
}

bool placement_holds(const struct placement *placement, uintptr_t address)
{
    const struct module *module = LOAD(placement->module);
    return module && code_range_holds(module->code, address - LOAD(placement->bias));
}

/* The same build, by the same name, from the same path or at least the same file. */
static bool module_is(const struct module *module, const struct image *image)
{
    struct sys_file file;
    if (!text_equal(module->name, text_file_name(image->path)) ||
        module->fingerprint != image_fingerprint(image))
        return false;
    return text_equal(module->path, image->path) ||
           (sys_describe(image->path, 0, &file) == 0 && sys_same_file(&file, &module->file));
}

bool placement_is(const struct placement *placement, const struct image *image)
{
    const struct module *module = LOAD(placement->module);
    return module && LOAD(placement->bias) == image->bias && module_is(module, image);
}

struct placement *modules_at(uintptr_t address)
{
    struct placement *placement = &executable_placement;
    while (placement && !placement_holds(placement, address))
        placement = LOAD(placement->next);
    return placement;
}

struct placement *modules_displaced_by(const struct image *image)
{
    struct code_range code = image_code(image);
    for (struct placement *old = executable_placement.next; old; old = old->next)
        if (old->module && old->bias + old->module->code.low < image->bias + code.high &&
            image->bias + code.low < old->bias + old->module->code.high &&
            !placement_is(old, image))
            return old;
    return NULL;
}

static struct module *intern_module(const struct image *image)
{
    struct module *last = &executable;
    unsigned namesakes = 0;
    for (; last->next; last = last->next) {
        if (module_is(last->next, image))
            return last->next;
        namesakes += text_equal(last->next->name, text_file_name(image->path));
    }

    size_t path_size = text_length(image->path) + 1;
    struct module *module = allocate(sizeof *module + path_size);
    if (!module)
        return NULL;
    struct text path = text_in((char *)(module + 1), path_size);
    text_add(&path, "%s", image->path);
    module->path = path.data;
    module->name = text_file_name(module->path);
    module->ordinal = namesakes + 1;
    module->profiled = true;
    sys_describe(module->path, 0, &module->file);
    describe(module, image, image_initialiser(image));
    module->mapping = mappings_intern(image);
    STORE(last->next, module);
    return module;
}

struct placement *modules_place(const struct image *image)
{
    struct placement *last = &executable_placement;
    struct placement *vacant = NULL;
    for (; last->next; last = last->next) {
        if (placement_is(last->next, image))
            return last->next;
        if (!last->next->module)
            vacant = last->next;
    }
    struct module *module = intern_module(image);
    if (module && !vacant && (vacant = allocate(sizeof *vacant)))
        STORE(last->next, vacant);
    if (!module || !vacant)
        return NULL;
    STORE(vacant->bias, image->bias);
    STORE(vacant->module, module);
    return vacant;
}

void modules_unplace(struct placement *placement)
{
    STORE(placement->module, NULL);
}
