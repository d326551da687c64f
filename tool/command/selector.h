/* Finds what the patterns of one filter option match in a profile. */
#ifndef TOOL_COMMAND_SELECTOR_H
#define TOOL_COMMAND_SELECTOR_H

#include "tool/command/command.h"
#include "tool/command/pattern.h"
#include "tool/model/profile.h"

#define MATCH_IS_EXACT "letter case and spaces count"

/* In the order that they are applied. */
enum filter_kind {
    FILTER_PROCESS,
    FILTER_THREAD,
    FILTER_SPAN,
    FILTER_LOCK,
    FILTER_FOCUS,
    FILTER_IGNORE,
    FILTER_HIDE
};

extern const struct selector_kind {
    const char *option, *no_match;
} selector_kinds[];

/* One pattern that the user gave to an option. */
struct term {
    const char *text;
    char *shown; /* short enough to leave room in a message */
    struct pattern *pattern;
    bool is_literal, is_number;
    bool has_matched;
};

/* One option, with all its patterns. */
struct selector {
    enum filter_kind kind;
    struct matcher *matcher;
    struct term *terms;
    size_t count;
    struct keys cache_keys; /* names (by address) and ids already tried; most recur */
    ARRAY(bool) cache;
};

/* A bad pattern is fatal. */
struct selector selector_new(enum filter_kind kind, const words *texts, struct matcher *matcher);
void selector_free(struct selector *selector);

/* Returns, for free(), whether each sample matches; or for FILTER_HIDE each frame. */
bool *selector_match(struct selector *selector, const struct profile *profile)
    __attribute__((returns_nonnull));

#endif
