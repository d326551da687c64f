/* PCRE2 backtracks, which by itself takes exponential time for (a*)*b and cubic time for a.*b.*c.
 * So our callouts fail any attempt that reaches the same place in both the pattern and the text a
 * second time. That makes the work linear in the text. They also enforce the time limit. */
#include "tool/command/pattern.h"

#include "tool/base/memory.h"
#include "tool/command/pattern_syntax.h"

#include <stdint.h>
#include <string.h>
#include <time.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    ALLOWED_NS = 1000000000,
    ALLOWED_NS_FOR_EACH = 250,
    ALLOWED_NS_FOR_A_BYTE = 150, /* several times what a pattern with a few loops takes */
    STEPS_BETWEEN_CLOCKS = 512,
    BYTES_IN_A_STEP = 256,
    MOST_STACK_BYTES = 128 << 20,
};

enum { CALLOUT_GO_ON = 0, CALLOUT_BACKTRACK = 1 };

struct matcher {
    pcre2_match_context *context;
    pcre2_match_data *data;
    pcre2_jit_stack *stack;
    int64_t spent_ns, earned_ns, clock_ns;
    size_t steps; /* since the clock was read */
};

struct pattern {
    struct matcher *matcher;
    pcre2_code *code;
    bool has_references;
    uint32_t callouts;
    uint32_t *callout_at; /* each callout's number, by its end's offset in the translation */
    uint8_t *visited;     /* during a match: a bit for each place in the text and each callout */
};

static int64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool has_time_after(struct matcher *matcher, size_t steps)
{
    matcher->steps += steps;
    if (matcher->steps >= STEPS_BETWEEN_CLOCKS) {
        int64_t now = cpu_ns();
        matcher->spent_ns += now - matcher->clock_ns;
        matcher->clock_ns = now;
        matcher->steps = 0;
    }
    return matcher->spent_ns < ALLOWED_NS || matcher->spent_ns < matcher->earned_ns;
}

struct matcher *matcher_new(void)
{
    struct matcher *matcher = allocate(1, sizeof *matcher);
    *matcher = (struct matcher){
        .context = pcre2_match_context_create(NULL),
        .data = pcre2_match_data_create(1, NULL),
        .stack = pcre2_jit_stack_create(32 << 10, MOST_STACK_BYTES, NULL), /* NULL without a JIT */
        .clock_ns = cpu_ns(),
    };
    if (!matcher->context || !matcher->data)
        out_of_memory();
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pcre2_set_heap_limit(matcher->context, MOST_STACK_BYTES >> 10);
    pcre2_set_match_limit(matcher->context, UINT32_MAX);
    return matcher;
}

void matcher_free(struct matcher *matcher)
{
    pcre2_jit_stack_free(matcher->stack);
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    free(matcher);
}

void matcher_resume(struct matcher *matcher, size_t count)
{
    matcher->spent_ns -= (int64_t)count * ALLOWED_NS_FOR_EACH;
    matcher->clock_ns = cpu_ns();
}

void matcher_allow_for(struct matcher *matcher, const char *text)
{
    matcher->earned_ns += (int64_t)strlen(text) * ALLOWED_NS_FOR_A_BYTE;
}

static int number_callout(pcre2_callout_enumerate_block *callout, void *argument)
{
    struct pattern *pattern = argument;
    pattern->callout_at[callout->pattern_position] = pattern->callouts++;
    return 0;
}

struct pattern *pattern_new(struct matcher *matcher, const char *text, struct error *error)
{
    struct pattern pattern = {.matcher = matcher};
    char *translation = pattern_translate(text, &pattern.has_references, error);
    if (!translation)
        return NULL;
    int cause;
    PCRE2_SIZE place, length = strlen(translation);
    pattern.code = pcre2_compile((PCRE2_SPTR)translation, length,
                                 PCRE2_DOTALL | PCRE2_NO_AUTO_POSSESS, &cause, &place, NULL);
    free(translation);
    if (!pattern.code) {
        error_set(error, PATTERN_TOO_LARGE); /* a translation has no other faults */
        return NULL;
    }
    if (matcher->stack)
        pcre2_jit_compile(pattern.code, PCRE2_JIT_COMPLETE); /* or else it is interpreted */
    pattern.callout_at = allocate(length + 1, sizeof *pattern.callout_at);
    pcre2_callout_enumerate(pattern.code, number_callout, &pattern);
    struct pattern *result = memcpy(allocate(1, sizeof pattern), &pattern, sizeof pattern);
    if (has_time_after(matcher, STEPS_BETWEEN_CLOCKS))
        return result;
    error_set(error, "the patterns are too many or too large");
    pattern_free(result);
    return NULL;
}

void pattern_free(struct pattern *pattern)
{
    pcre2_code_free(pattern->code);
    free(pattern->callout_at);
    free(pattern);
}

static int on_callout(pcre2_callout_block *callout, void *argument)
{
    struct pattern *pattern = argument;
    if (!has_time_after(pattern->matcher, 1))
        return PCRE2_ERROR_CALLOUT;
    if (pattern->has_references)
        return CALLOUT_GO_ON;
    size_t bit = callout->current_position * pattern->callouts +
                 pattern->callout_at[callout->pattern_position];
    bool was_visited = pattern->visited[bit / 8] >> bit % 8 & 1;
    pattern->visited[bit / 8] |= 1 << bit % 8;
    return was_visited ? CALLOUT_BACKTRACK : CALLOUT_GO_ON;
}

bool pattern_find(struct pattern *pattern, const char *text, bool as_whole, bool *is_found,
                  struct error *error)
{
    struct matcher *matcher = pattern->matcher;
    size_t length = strlen(text);
    size_t bytes = (length / 8 + 1) * pattern->callouts;
    int result = PCRE2_ERROR_CALLOUT;
    if (bytes <= MOST_STACK_BYTES &&
        has_time_after(matcher, 1 + (length + bytes) / BYTES_IN_A_STEP)) {
        pattern->visited = allocate(bytes, 1);
        pcre2_set_callout(matcher->context, on_callout, pattern);
        result = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, 0,
                             as_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0, matcher->data,
                             matcher->context);
        free(pattern->visited);
    }
    *is_found = result >= 0;
    return *is_found || result == PCRE2_ERROR_NOMATCH ||
           FAIL(error, "too much work to match against these names; try it with %s",
                pattern->has_references ? "no back-reference" : "fewer repetitions or choices");
}
