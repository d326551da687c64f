#include "tool/report/namesakes.h"

#include "tool/base/text.h"
#include "tool/symbol/demangle.h"

#include <inttypes.h>
#include <string.h>

/* In the order that they are tried. */
enum detail { NAME_ALONE, FILE_NAME, PARAMETERS, MODULE, WHOLE_PATH, EVERYTHING };

static char *with_place(const char *name, const char *module, const char *file, uint32_t line)
{
    const char *comma = module[0] && file[0] ? ", " : "";
    if (!module[0] && !file[0])
        return copy_string(name);
    if (!file[0] || line == 0)
        return format_string("%s (%s%s%s)", name, module, comma, file);
    return format_string("%s (%s%s%s:%" PRIu32 ")", name, module, comma, file, line);
}

static char *display_name_of(const struct namesake *namesake, enum detail detail)
{
    const struct function *function = namesake->function;
    bool has_parameters = (detail == PARAMETERS || detail == EVERYTHING) && function->line == 0 &&
                          text_starts_with(function->system_name, "_Z");
    char *name = has_parameters ? demangle_with_parameters(function->system_name)
                                : copy_string(function->name);
    const char *file = detail >= WHOLE_PATH ? function->file : text_file_name(function->file);
    char *display_name =
        with_place(name, detail == MODULE || detail == EVERYTHING ? namesake->module : "",
                   detail == NAME_ALONE ? "" : file, function->line);
    free(name);
    return display_name;
}

/* Gives a display name to each remaining function for which this much detail makes it unique. */
static void try_detail(struct namesake *list, size_t count, bool shows_modules, enum detail detail)
{
    struct keys seen = {0};
    size_t *uses = allocate(count, sizeof *uses);
    uint32_t *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        if (list[i].display_name)
            continue;
        char *display_name = display_name_of(&list[i], detail);
        char *key = format_string("%s\n%s", shows_modules ? list[i].module : "", display_name);
        numbers[i] = keys_add(&seen, key, strlen(key));
        uses[numbers[i]]++;
        free(key);
        free(display_name);
    }
    for (size_t i = 0; i < count; i++)
        if (!list[i].display_name && (uses[numbers[i]] == 1 || detail == EVERYTHING))
            list[i].display_name = display_name_of(&list[i], detail);
    free(numbers);
    free(uses);
    keys_free(&seen);
}

void namesakes_distinguish(struct namesake *list, size_t count, bool shows_modules)
{
    for (enum detail detail = NAME_ALONE; detail <= EVERYTHING; detail++)
        try_detail(list, count, shows_modules, detail);
}

struct namesake *namesakes_new(const struct profile *profile, bool shows_modules)
{
    struct namesake *list = allocate(profile->functions.count, sizeof *list);
    for (size_t i = 0; i < profile->functions.count; i++) {
        list[i].function = &profile->functions.items[i];
        list[i].module = profile_module_name(profile, list[i].function);
    }
    namesakes_distinguish(list, profile->functions.count, shows_modules);
    return list;
}

struct namesake *namesakes_of(const struct profile *profile)
{
    return namesakes_new(profile, true);
}

void namesakes_free(struct namesake *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(list[i].display_name);
    free(list);
}
