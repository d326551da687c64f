#include "tool/top/caption.h"

#include "tool/base/amount.h"
#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/report/headline.h"
#include "tool/report/remarks.h"

#include <string.h>

enum { NARROWEST_COMMAND = 8 };

/* Frees both texts. */
static char *join(char *start, const char *between, char *end)
{
    char *text = format_string("%s%s%s", start, between, end);
    free(start);
    free(end);
    return text;
}

static char *title_of(const struct monitor *monitor, size_t columns)
{
    char clock[16] = "";
    struct tm parts;
    time_t when = monitor->profile ? monitor->time : time(NULL);
    if (localtime_r(&when, &parts))
        strftime(clock, sizeof clock, "%T", &parts);
    char *start = format_string("%s  pid %d  ", clock, session_pid(monitor->session));
    char *command = text_printable(session_command(monitor->session));
    size_t room =
        columns > strlen(start) + NARROWEST_COMMAND ? columns - strlen(start) : NARROWEST_COMMAND;
    char *title = join(start, "", shorten_command(command, room));
    free(command);
    return title;
}

static char *figures_of(const struct monitor *monitor, const struct sample_type *shown)
{
    static const enum type_id others[] = {TYPE_CPU, TYPE_CALLS, TYPE_WAIT, TYPE_ALLOC_SPACE,
                                          TYPE_INUSE_SPACE};
    const struct profile *profile = monitor->profile;
    char *text =
        format_string("In %s", amount_format((double)profile->duration_ns, UNIT_NANOSECONDS).text);
    if (monitor->process_count > 1)
        text = join(text, ", ", format_string("%zu processes", monitor->process_count));
    text = join(text, ": ", headline_total(shown));
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const struct sample_type *type = profile_find_type(profile, others[i]);
        if (type && type != shown && type->total > 0)
            text = join(text, ", ", headline_total(type));
    }
    return text;
}

static void add_remarks(remarks *list, const struct monitor *monitor,
                        const struct sample_type *type)
{
    struct remark_subject subject = {
        monitor->profile, type,
        .whole_total = monitor->whole_totals[type - monitor->profile->types.items],
        .has_cut_stacks = monitor->is_mine, .is_brief = true};
    /* Remarks on an idle interval's CPU time would only be noise. */
    (monitor->is_idle && type->id == TYPE_CPU ? remarks_add_losses : remarks_add)(list, &subject);
    if (monitor->is_idle)
        REMARK(list, "idle", 0, "Idle: no samples of CPU time and no calls in this interval.");
    for (size_t i = 0; !monitor->is_idle && i < monitor->remarks.count; i++) {
        const struct remark *remark = &monitor->remarks.items[i];
        remarks_put(list, remark->code, remark->flags, copy_string(remark->text));
    }
}

struct caption caption_of(const struct monitor *monitor, size_t columns)
{
    const struct profile *profile = monitor->profile;
    const struct sample_type *type = monitor_type(monitor);
    struct caption caption = {.title = title_of(monitor, columns)};
    if (type) {
        caption.figures = figures_of(monitor, type);
        add_remarks(&caption.remarks, monitor, type);
    } else if (profile) {
        caption.figures = copy_string("No process answered in this interval.");
        remarks_add_losses(&caption.remarks, &(struct remark_subject){.profile = profile});
    } else {
        caption.figures = format_string(
            "Recording the first %s...",
            amount_format((double)monitor->options->interval_ns, UNIT_NANOSECONDS).text);
    }
    return caption;
}

void caption_free(struct caption *caption)
{
    free(caption->title);
    free(caption->figures);
    remarks_free(&caption->remarks);
}
