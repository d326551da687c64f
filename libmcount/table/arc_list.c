#include "libmcount/table/arc_list.h"

#include "libmcount/base/pages.h"

enum { FIRST_LENGTH = 512 };

/* NULL if its part is missing, and `may_add` is false or there is no memory. */
static struct arc **place_of(struct arc_list *list, size_t number, bool may_add)
{
    size_t part = 0;
    size_t length = FIRST_LENGTH;
    for (; number >= length; part++, length *= 2)
        number -= length;
    if (part >= COUNT_OF(list->parts))
        return NULL;
    size_t bytes = length * sizeof(struct arc *);
    struct arc **fresh = may_add && !LOAD(list->parts[part]) ? pages_get_for_arcs(bytes) : NULL;
    if (fresh && !SWAP_IF(list->parts[part], NULL, fresh))
        pages_put(fresh, bytes);
    return LOAD(list->parts[part]) ? &list->parts[part][number] : NULL;
}

void arc_list_add(struct arc_list *list, struct arc *arc)
{
    struct arc **place = place_of(list, FETCH_ADD(list->length, 1), true);
    if (place)
        STORE(*place, arc);
    else
        STORE(list->lacks_some, true);
}

bool arc_list_empty(struct arc_list *list, const struct arc_visitor *visitor)
{
    bool was_whole = !LOAD(list->lacks_some);
    STORE(list->lacks_some, false);
    for (size_t i = 0, length = EXCHANGE(list->length, 0); i < length; i++) {
        struct arc **place = place_of(list, i, false);
        if (place && LOAD(*place))
            visitor->visit(LOAD(*place), visitor->context);
    }
    return was_whole;
}
