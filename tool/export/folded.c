/* Folded stacks: "outer;inner WEIGHT". The format has no escapes, so some names have to change. */
#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/export/export.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

struct line {
    const char *stack;
    int64_t weight;
};

static char *folded_name(const char *name)
{
    char *text = text_printable(*name ? name : "?");
    for (char *c = text; (c = strchr(c, ';'));)
        *c = ':';
    return text;
}

/* flamegraph.pl takes "step 2 100" for a comparison of the weights 2 and 100. */
static void guard_ending(char *stack)
{
    char *space = strrchr(stack, ' ');
    if (space && isdigit((unsigned char)space[1]) && !space[1 + strspn(space + 1, "0123456789.")])
        *space = '_';
}

/* `names` is a cache, by function. */
static char *join(const struct profile *profile, struct stack stack, bool is_bottom_up,
                  char **names)
{
    size_t length = 0;
    for (size_t i = 0; i < stack.depth; i++) {
        uint32_t function = profile->frames.items[stack.frames[i]].function;
        if (!names[function])
            names[function] = folded_name(profile->functions.items[function].name);
        length += strlen(names[function]) + 1;
    }
    char *text = allocate(length + 1, 1);
    char *end = text;
    for (size_t i = stack.depth; i-- > 0;) {
        uint32_t frame = stack.frames[is_bottom_up ? stack.depth - 1 - i : i];
        end = stpcpy(stpcpy(end, names[profile->frames.items[frame].function]), i ? ";" : "");
    }
    guard_ending(text);
    return text;
}

static int by_stack(const void *left, const void *right)
{
    return strcmp(((const struct line *)left)->stack, ((const struct line *)right)->stack);
}

void export_folded(const struct export_request *request, FILE *out)
{
    const struct profile *profile = request->profile;
    int64_t *weights = profile_stack_weights(profile, request->type);
    char **names = allocate(profile->functions.count, sizeof *names);
    struct line *lines = allocate(profile_stack_count(profile), sizeof *lines);
    struct keys texts = {0};
    for (uint32_t s = 0; s < profile_stack_count(profile); s++) {
        if (!weights[s])
            continue;
        char *text = join(profile, profile_stack(profile, s), request->is_bottom_up, names);
        uint32_t number = keys_add(&texts, text, strlen(text));
        lines[number].stack = keys_get(&texts, number);
        amount_add(&lines[number].weight, weights[s]);
        free(text);
    }

    sort(lines, texts.list.count, sizeof *lines, by_stack);
    for (size_t i = 0; i < texts.list.count; i++)
        fprintf(out, "%s %" PRId64 "\n", lines[i].stack, lines[i].weight);

    for (size_t i = 0; i < profile->functions.count; i++)
        free(names[i]);
    keys_free(&texts);
    free(lines);
    free(names);
    free(weights);
}
