/* docs/formats.md lists the fields. */
#include "tool/annotate/listing.h"

#include "tool/report/json.h"

static json_t *with_cost(json_t *object, struct cost cost)
{
    json_object_set_new(object, "self", json_integer(cost.self));
    json_object_set_new(object, "total", json_integer(cost.total));
    json_object_set_new(object, "calls", json_integer(cost.calls));
    return object;
}

static json_t *name_of(const struct profile *profile, uint32_t function)
{
    return json_text(profile->functions.items[function].name);
}

static json_t *line_object(struct listings *listings, const struct line *line)
{
    json_t *callees = json_array();
    for (size_t i = 0; i < line->callees.count; i++)
        json_array_append_new(callees,
                              json_pack("{so sI sb}", "name",
                                        name_of(listings->profile, line->callees.items[i].function),
                                        "calls", (json_int_t)line->callees.items[i].calls,
                                        "is_tail_call", line->callees.items[i].is_tail_call));
    const char *text = listings_text(listings, line->function, line->file, line->number);
    return with_cost(json_pack("{so sI so so}", "file", json_text(line->file), "line",
                               (json_int_t)line->number, "text", json_text(text), "callees",
                               callees),
                     line->cost);
}

static json_t *line_list(struct listings *listings, const lines *list)
{
    json_t *own = json_array();
    json_t *inlined = NULL;
    for (const struct line *line = list->items; line < list->items + list->count; line++) {
        json_t *object = line_object(listings, line);
        if (line->depth == 0) {
            json_object_set_new(object, "inlined", inlined = json_array());
        } else {
            json_object_set_new(object, "name", name_of(listings->profile, line->function));
            json_object_set_new(object, "depth", json_integer(line->depth));
        }
        json_array_append_new(line->depth == 0 ? own : inlined, object);
    }
    return own;
}

static json_t *instruction_list(const struct profile *profile, const instructions *list)
{
    json_t *array = json_array();
    for (const struct instruction *one = list->items; one < list->items + list->count; one++) {
        const struct frame *own = &profile->frames.items[one->chain.frames[one->chain.depth - 1]];
        const struct frame *inner = &profile->frames.items[one->chain.frames[0]];
        json_t *inlined =
            inner == own
                ? json_null()
                : json_pack("{so so sI}", "name", name_of(profile, inner->function), "file",
                            json_text(inner->file), "line", (json_int_t)inner->line);
        json_array_append_new(
            array, with_cost(json_pack("{sI so sI so sb}", "address", (json_int_t)one->extent.low,
                                       "text", json_text(one->text), "line", (json_int_t)own->line,
                                       "inlined", inlined, "is_target", one->is_target),
                             one->cost));
    }
    return array;
}

void listings_print_json(struct listings *listings, FILE *out)
{
    const struct profile *profile = listings->profile;
    json_start();
    json_t *functions = json_array();
    for (size_t i = 0; i < listings->list.count; i++) {
        const struct listing *listing = &listings->list.items[i];
        const struct function *function = &profile->functions.items[listing->function];
        json_t *object = json_pack("{so so so sI}", "name", json_text(function->name), "module",
                                   json_text(profile_module_name(profile, function)), "file",
                                   json_text(function->file), "line", (json_int_t)function->line);
        with_cost(object, listing->cost);
        json_object_set_new(object, "lines", line_list(listings, &listing->lines));
        json_object_set_new(object, "instructions",
                            instruction_list(profile, &listing->instructions));
        json_array_append_new(functions, object);
    }
    json_t *whole = json_pack("{so so sI so}", "sample", json_text(listings->type->name), "unit",
                              json_text(listings->type->unit), "total",
                              (json_int_t)listings->type->total, "functions", functions);
    json_dumpf(whole, out, JSON_COMPACT);
    fputc('\n', out);
    json_decref(whole);
}
