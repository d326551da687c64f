#include "tool/report/callers.h"

#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/report/namesakes.h"
#include "tool/symbol/demangle.h"

#include <string.h>

char *callers_display_name(const struct function *function, const char *display_name)
{
    size_t length = strlen(function->name);
    if (!text_starts_with(function->system_name, "_Z") ||
        !text_starts_with(display_name, function->name) || display_name[length] != ' ')
        return copy_string(display_name);
    char *signature = demangle_with_parameters(function->system_name);
    bool adds_to_name = text_starts_with(signature, function->name);
    char *longer =
        format_string("%s%s", adds_to_name ? signature : function->name, display_name + length);
    free(signature);
    return longer;
}

/* Whether it is a compiler's clone of the function of that name, or was folded with that one. */
static bool is_related(const struct function *function, const char *name)
{
    const char *suffix = demangle_suffix(function->system_name, LANGUAGE_OTHER);
    for (const char *rest = function->name; rest;) {
        const char *part = rest;
        size_t length = text_take_part(&rest, FOLDED_SEPARATOR);
        size_t stem = strlen(name);
        if (stem > 0 && stem <= length && text_starts_with(part, name) &&
            (stem == length || (suffix[0] == '.' && strcmp(part + stem, suffix) == 0)))
            return true;
    }
    return false;
}

/* "pay(int) (shop.cpp:7)" also answers to "pay(int)" and to "pay (shop.cpp:7)". */
static bool is_called(const struct namesake *namesake, const char *name)
{
    const struct function *function = namesake->function;
    if (strcmp(function->name, name) == 0 || is_related(function, name) ||
        (name[0] && !strcmp(function->system_name, name)))
        return true;
    if (!text_starts_with(name, function->name))
        return false;
    char *display_name = callers_display_name(function, namesake->display_name);
    char *signature = demangle_with_parameters(function->system_name);
    bool is_same = !strcmp(name, namesake->display_name) || !strcmp(name, display_name) ||
                   !strcmp(name, signature);
    free(signature);
    free(display_name);
    return is_same;
}

/* The ways in which a part can be in a name, from the best to the worst. */
enum part_fit { AS_LAST_NAME, OUTSIDE_TEMPLATES, ANYWHERE, IN_ANY_CASE, PART_FITS };

static bool has_part(const char *name, const char *part, enum part_fit fit)
{
    if (fit >= ANYWHERE)
        return fit == ANYWHERE ? strstr(name, part) : strcasestr(name, part);
    char *plain = shorten_templates(name);
    size_t before = strlen(plain) - MIN(strlen(part), strlen(plain));
    bool has_it = fit == OUTSIDE_TEMPLATES
                      ? strstr(plain, part) != NULL
                      : before > 0 && plain[before - 1] == ':' && strcmp(plain + before, part) == 0;
    free(plain);
    return has_it;
}

/* Returns the profile's own string for the one name that `part` fits best, or NULL. */
static const char *find_by_part(const struct profile *profile, const char *part,
                                struct error *error)
{
    const char *first = NULL;
    const char *second = NULL;
    for (enum part_fit fit = 0; fit < PART_FITS && !first; fit++) {
        for (size_t i = 0; i < profile->functions.count; i++) {
            const char *name = profile->functions.items[i].name;
            if (name != first && has_part(name, part, fit))
                *(first ? &second : &first) = name;
        }
    }
    if (second)
        error_set(error, "more than one function has that in its name, such as %.200s and %.200s",
                  first, second);
    else if (!first)
        error_set(error, "no function in the profile has that in its name");
    return second ? NULL : first;
}

static void add_neighbours(struct view *view, const struct summary *summary, uint32_t function,
                           enum relation relation)
{
    size_t first = view->rows.count;
    bool wants_callers = relation == RELATION_CALLER;
    for (size_t i = 0; i < summary->edges.count; i++) {
        const struct edge *edge = &summary->edges.items[i];
        if ((wants_callers ? edge->callee : edge->caller) != function)
            continue;
        struct row *row = view_add_function(view, wants_callers ? edge->caller : edge->callee,
                                            (struct cost){0, edge->weight, edge->calls});
        row->relation = relation;
        row->callee = edge->callee;
    }
    view_arrange(view, first);
}

static void add_subject(struct view *view, const struct summary *summary, uint32_t function)
{
    add_neighbours(view, summary, function, RELATION_CALLER);
    view_add_function(view, function, summary->functions[function]);
    add_neighbours(view, summary, function, RELATION_CALLEE);
}

void callers_add_function(struct view *view, uint32_t function)
{
    struct summary summary = summary_of(view->profile, view->type);
    add_subject(view, &summary, function);
    summary_free(&summary);
}

/* Returns the functions that are meant, as the rows of a view. */
static struct view find_subjects(const struct view *view, const struct summary *summary,
                                 const char *name, struct error *error)
{
    const struct profile *profile = view->profile;
    struct view subjects = view_new(view->kind, profile, view->type);
    struct namesake *namesakes = namesakes_of(profile);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (is_called(&namesakes[i], name))
            view_add_function(&subjects, i, summary->functions[i]);
    namesakes_free(namesakes, profile->functions.count);
    const char *whole = subjects.rows.count ? NULL : find_by_part(profile, name, error);
    for (uint32_t i = 0; whole && i < profile->functions.count; i++)
        if (profile->functions.items[i].name == whole)
            view_add_function(&subjects, i, summary->functions[i]);
    subjects.order = ORDER_TOTAL;
    view_arrange(&subjects, 0);
    return subjects;
}

bool callers_add(struct view *view, const char *name, struct error *error)
{
    struct summary summary = summary_of(view->profile, view->type);
    struct view subjects = find_subjects(view, &summary, name, error);
    for (size_t i = 0; i < subjects.rows.count; i++)
        add_subject(view, &summary, subjects.rows.items[i].function);
    free(subjects.rows.items);
    summary_free(&summary);
    return subjects.rows.count > 0;
}
