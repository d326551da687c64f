#include "tool/report/json.h"

#include "tool/base/memory.h"
#include "tool/base/text.h"

static void *allocate_bytes(size_t size)
{
    return reallocate(NULL, size, 1);
}

void json_start(void)
{
    json_set_alloc_funcs(allocate_bytes, free);
}

json_t *json_text(const char *bytes)
{
    char *text = text_utf8(bytes);
    json_t *string = json_string(text);
    free(text);
    return string;
}

json_t *json_optional(int64_t number)
{
    return number < 0 ? json_null() : json_integer(number);
}

json_t *json_table(const char *const *columns)
{
    json_t *table = json_object();
    for (; *columns; columns++)
        json_object_set_new(table, *columns, json_array());
    json_object_set_new(table, "length", json_integer(0));
    return table;
}

/* Jansson keeps an object's members in the order of their arrival. */
int64_t json_add_row(json_t *table, json_t *const *cells)
{
    void *member = json_object_iter(table);
    for (; json_is_array(json_object_iter_value(member));
         member = json_object_iter_next(table, member))
        json_array_append_new(json_object_iter_value(member), *cells++);
    json_t *length = json_object_iter_value(member);
    int64_t row = json_integer_value(length);
    json_integer_set(length, row + 1);
    return row;
}
