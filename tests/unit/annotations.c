/* The tables behind labels, markers and thread names. */
#include "libmcount/base/text.h"
#include "libmcount/table/event_buffer.h"
#include "libmcount/table/label_stack.h"
#include "libmcount/table/name_table.h"
#include "libmcount/thread/thread_names.h"
#include "tests/unit/suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

START_TEST(names_are_kept_once_until_the_table_is_full)
{
    static struct name_table table;
    static frame_id frames[NAME_TABLE_NAMES];
    name_table_start(&table);
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < NAME_TABLE_NAMES; i++) {
            char text[16];
            size_t length = (size_t)snprintf(text, sizeof text, "%u", i / 2);
            frame_id frame = name_table_intern(&table, i % 2, text, length);
            const struct name *name = &table.names[frame - FRAME_FIRST_NAME];
            if (frame < FRAME_FIRST_NAME || (round && frame != frames[i]) || name->site != i % 2 ||
                strcmp(name->text, text) != 0)
                ck_abort_msg("name %u in round %d", i, round);
            frames[i] = frame;
        }
        ck_assert_uint_eq(name_table_intern(&table, 0, "one more", 8), FRAME_NONE);
    }
}
END_TEST

START_TEST(sweep_frees_the_names_that_are_not_kept)
{
    static struct name_table table;
    name_table_start(&table);
    frame_id kept = name_table_intern(&table, 0, "kept", 4);
    frame_id met = name_table_intern(&table, 0, "met again", 9);
    for (frame_id site = 1, round = 0; round < 3; round++) {
        frame_id first = site;
        while (name_table_intern(&table, site, "passing", 7))
            site++;
        ck_assert_uint_eq(site - first, NAME_TABLE_NAMES - 2);
        slots_unmark_all(&table.slots);
        slots_keep(&table.slots, kept - FRAME_FIRST_NAME);
        ck_assert_uint_eq(name_table_intern(&table, 0, "met again", 9), met);
        name_table_sweep(&table);
        ck_assert_uint_eq(name_table_intern(&table, 0, "kept", 4), kept);
        ck_assert_str_eq(table.names[met - FRAME_FIRST_NAME].text, "met again");
    }
}
END_TEST

START_TEST(label_names_at_every_length_and_alignment)
{
    struct label label;
    struct label_stack stack = {&label, 1, 0};
    for (size_t length = 0; length < LABEL_NAME_BYTES + 20; length++) {
        for (size_t skip = 0; skip < 8; skip++) {
            _Alignas(8) char buffer[LABEL_NAME_BYTES + 32] = "";
            for (size_t i = 0; i < length; i++)
                buffer[skip + i] = (char)(i % 2 ? 1 : 0xc2 + i % 50);
            label_stack_push(&stack, buffer + skip, (struct pusher){0, 0}, 1, LABEL_PLAIN);
            size_t kept = text_length_within(label.name, LABEL_NAME_BYTES);
            if (kept != (length < LABEL_NAME_BYTES ? length : LABEL_NAME_BYTES) ||
                memcmp(label.name, buffer + skip, kept) != 0)
                ck_abort_msg("length %zu at %zu", length, skip);
            label_stack_pop(&stack);
        }
    }
}
END_TEST

START_TEST(label_depth_counts_past_the_capacity)
{
    struct label labels[2];
    struct label_stack stack = {labels, 2, 0};
    label_stack_pop(&stack);
    for (uintptr_t site = 1; site <= 5; site++)
        label_stack_push(&stack, "name", (struct pusher){0, 0}, site, LABEL_PLAIN);
    ck_assert_uint_eq(stack.depth, 5);
    label_stack_cut(&stack, 3);
    label_stack_cut(&stack, 4);
    label_stack_pop(&stack);
    ck_assert(stack.depth == 2 && labels[1].site == 2);
}
END_TEST

START_TEST(events_come_out_as_they_went_in)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz";
    static const frame_id frames[] = {1, 2, 3, 4, 5, 6};
    struct event_buffer buffer = {malloc(512), 512, 0, 0};
    uint64_t added = 0;
    uint64_t seen = 0;
    uint64_t refused = 0;
    random_seed(4);
    for (int round = 0; round < 2000; round++) {
        uint64_t position = 0;
        for (uint64_t left = 1 + random_below(10); left > 0; left--) {
            struct new_event event = {
                EVENT_INSTANT, added,      0, {frames, added % 7, 9, {{0}}}, letters, letters + 1,
                added % 5,     added % 23, 0};
            bool fits = event_buffer_add(&buffer, &event, &position);
            added += fits;
            refused += !fits;
        }
        ck_assert_uint_eq(event_buffer_at(&buffer, position)->time_ns, added - 1);
        for (const struct event *event;
             (event = event_buffer_next(&buffer, &buffer.first, buffer.end)); seen++)
            if (event->time_ns != seen || event->depth != seen % 7 || event->thread != 9 ||
                memcmp(event->frames, frames, event->depth * sizeof *frames) != 0 ||
                strlen(event_name(event)) != seen % 5 || strlen(event_text(event)) != seen % 23 ||
                strncmp(event_text(event), letters + 1, seen % 23) != 0)
                ck_abort_msg("event %llu", (unsigned long long)seen);
        ck_assert_ptr_null(event_buffer_at(&buffer, position));
    }
    ck_assert_uint_eq(seen, added);
    ck_assert_uint_gt(refused, 0);
}
END_TEST

START_TEST(threads_are_summed_once_numbers_run_out)
{
    for (int tid = 1; tid <= THREADS_NUMBERED; tid++)
        if (thread_names_at(thread_names_update(0, tid, "early"))->tid != tid)
            ck_abort_msg("thread %d", tid);
    ck_assert_uint_eq(thread_names_update(5, 5, "renamed"), 5);
    ck_assert_str_eq(thread_names_at(5)->name, "renamed");

    uint32_t pool = thread_names_update(0, 9000, "pool");
    ck_assert_int_eq(thread_names_at(pool)->tid, 0);
    ck_assert_uint_eq(thread_names_update(0, 9001, "pool"), pool);
    ck_assert_uint_ne(thread_names_update(pool, 9001, "other"), pool);
    ck_assert_str_eq(thread_names_at(pool)->name, "pool");

    uint32_t last = 0;
    for (int i = 0; i < 2 * THREAD_NAMES_SHARED; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        last = thread_names_update(0, 10000 + i, name);
    }
    ck_assert_uint_eq(last, THREAD_NUMBERS - 1);
    ck_assert_str_eq(thread_names_at(last)->name, "[other threads]");

    thread_names_unmark_all();
    thread_names_keep(5);
    thread_names_sweep();
    ck_assert_uint_eq(thread_names_update(5, 5, "renamed"), 5);
    ck_assert_int_eq(thread_names_at(thread_names_update(last, 20000, "late"))->tid, 20000);
    ck_assert_uint_ne(thread_names_update(1, 1, "early"), 1);
    ck_assert_str_eq(thread_names_at(thread_names_share(5))->name, "renamed");
}
END_TEST

TCase *annotations_tests(void)
{
    TCase *tests = tcase_create("annotations");
    tcase_add_test(tests, names_are_kept_once_until_the_table_is_full);
    tcase_add_test(tests, sweep_frees_the_names_that_are_not_kept);
    tcase_add_test(tests, label_names_at_every_length_and_alignment);
    tcase_add_test(tests, label_depth_counts_past_the_capacity);
    tcase_add_test(tests, events_come_out_as_they_went_in);
    tcase_add_test(tests, threads_are_summed_once_numbers_run_out);
    return tests;
}
