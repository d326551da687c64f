# The views of a profile, and the comparison of two.

mcount_SOURCES += \
	tool/report/absence.c \
	tool/report/callers.c \
	tool/report/data.c \
	tool/report/diff.c \
	tool/report/diff_changes.c \
	tool/report/diff_noise.c \
	tool/report/diff_print.c \
	tool/report/diff_table.c \
	tool/report/gprof_input.c \
	tool/report/headline.c \
	tool/report/hookless.c \
	tool/report/json.c \
	tool/report/matching.c \
	tool/report/missing_data.c \
	tool/report/missing_names.c \
	tool/report/missing_stacks.c \
	tool/report/namesakes.c \
	tool/report/originals.c \
	tool/report/pairing.c \
	tool/report/peak.c \
	tool/report/remarks.c \
	tool/report/spans.c \
	tool/report/split_calls.c \
	tool/report/stems.c \
	tool/report/table.c \
	tool/report/text.c \
	tool/report/trust.c \
	tool/report/uncounted.c \
	tool/report/view.c \
	tool/report/views.c
