/* mcount annotate: a function's lines and instructions, with their weight and calls. */
#include "tool/annotate/listing.h"
#include "tool/base/output.h"
#include "tool/command/filter.h"
#include "tool/command/input.h"
#include "tool/model/build.h"
#include "tool/report/callers.h"
#include "tool/report/table.h"

#include <string.h>

static void refuse_strangers(const struct profile *profile, struct loader *loader)
{
    const binary_list *named = &loader_binaries(loader)->named;
    for (size_t i = 0; i < named->count; i++) {
        bool is_used = false;
        for (uint32_t module = NO_MODULE + 1; module < profile->modules.count; module++)
            is_used |= binaries_is_named_for(named, i, profile, module);
        if (!is_used)
            fatal("--exe %s: not the build that was profiled: the profile has no module with its "
                  "build id",
                  named->items[i]->path);
    }
}

static void print_remarks(const struct remark_subject *subject, FILE *out)
{
    struct screen screen = screen_of(out);
    remarks list = {0};
    remarks_add(&list, subject);
    for (size_t i = 0; i < list.count; i++)
        screen_say(out, &screen, list.items[i].flags & REMARK_WARNS ? STYLE_YELLOW : STYLE_FAINT,
                   list.items[i].text);
    remarks_free(&list);
}

/* Returns false if some function of that name could not be listed. */
static bool list_functions(struct listings *listings, const char *name)
{
    struct error error;
    struct view view = view_new(&view_callers, listings->profile, listings->type);
    if (!callers_add(&view, name, &error))
        fatal("%s: %s", name, error.cause);
    bool is_whole = true;
    for (const struct row *row = view.rows.items; row < view.rows.items + view.rows.count; row++) {
        if (row->relation != RELATION_SELF ||
            listings_add(listings, row->function, row->cost, &error))
            continue;
        warn("cannot show %s: %s", row->name, error.cause);
        is_whole = false;
    }
    free(view.rows.items);
    return is_whole;
}

static int annotate(int count, char **arguments)
{
    static const char *const formats[] = {"text", "json", NULL};
    const char *format = formats[0];
    const char *sample = NULL;
    struct listings listings = {0};
    struct filter filter = {0};
    words folders = {0};
    words binaries = {0};
    const struct command_option options[] = {
        {"asm", 0, NULL, "show the instructions, among their lines",
         .flag = &listings.wants_instructions},
        {"all", 0, NULL, "fold no stretch of a long function", .flag = &listings.folds_nothing},
        {"format", 0, "FORMAT", "text (the default) or json", .value = &format},
        {"sample", 0, "TYPE", "cpu (the default), calls, wall, wait, alloc_space...",
         .value = &sample},
        OPTION_SOURCE(&folders),
        OPTIONS_FILTER(&filter),
        OPTION_EXE(&binaries),
        {0},
    };
    words operands = command_parse(&annotate_command, options, count, arguments);
    if (operands.count == 0 || !operands.items[0][0])
        command_misused(&annotate_command, "name a function of the report");
    bool is_text = command_choose("--format", format, formats) == 0;
    listings.folders = input_source_folders(&folders);

    struct profile *profile = listings.profile = profile_new();
    struct loader *loader = loader_new(profile);
    loader_seek_lines(loader);
    input_load_into(profile, loader, &(words){operands.items + 1, operands.count - 1, 0},
                    &binaries);
    refuse_strangers(profile, loader);
    listings.symbolizer = loader_symbolizer(loader);
    listings.type = input_type(profile, sample);
    struct remark_subject subject = {profile, listings.type, listings.type->total,
                                     filter_cuts_stacks(&filter), .shows_calls = true};
    filter_apply(&filter, profile, listings.type);
    bool is_whole = list_functions(&listings, operands.items[0]);
    if (profile_comment(profile, COMMENT_FOREIGN_CALLS))
        warn("lines have no calls, since glibc's runtime does not record their exact places; link "
             "with -lmcount");

    if (listings.list.count > 0) {
        FILE *out = output_open(NULL);
        (is_text ? listings_print_text : listings_print_json)(&listings, out);
        if (is_text)
            print_remarks(&subject, out);
        output_close(out);
    }
    listings_free(&listings);
    loader_free(loader);
    profile_free(profile);
    free(operands.items);
    free(folders.items);
    free(binaries.items);
    filter_free(&filter);
    return is_whole ? 0 : STATUS_TROUBLE;
}

const struct command annotate_command = {
    .name = "annotate",
    .summary = "show a function's lines or instructions, with their time and calls",
    .usage = "[OPTIONS] NAME [PROFILE...]",
    .description =
        "Shows the source of each function of that name. 'self' is spent on the line\n"
        "itself, and 'total' also in all that it calls. 'calls' is exactly how many calls\n"
        "the line made. Inlined code is shown under the line that called it. Part of a\n"
        "name will do, if only one name has it.\n\n"
        "Lines need a build with -g. --asm needs the binary and objdump, but no symbols.\n",
    .example = "mcount annotate --asm main",
    .run = annotate,
};
