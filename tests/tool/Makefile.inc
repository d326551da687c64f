# The tests of the mcount command. The extended ones need the packages of that name.

tool_tests = \
	tests/tool/annotate.test \
	tests/tool/causes.test \
	tests/tool/diff.test \
	tests/tool/find.test \
	tests/tool/gate.test \
	tests/tool/input.test \
	tests/tool/killed.test \
	tests/tool/live.test \
	tests/tool/merge.test \
	tests/tool/mine.test \
	tests/tool/names.test \
	tests/tool/namesakes.test \
	tests/tool/peak.test \
	tests/tool/repeat.test \
	tests/tool/report.test \
	tests/tool/run.test \
	tests/tool/sampling.test \
	tests/tool/symbols.test \
	tests/tool/time.test \
	tests/tool/top.test \
	tests/tool/usage.test \
	tests/tool/waits.test
tool_extended_tests = tests/tool/foreign.test tests/tool/gvisor.test

EXTRA_DIST += $(tool_tests) $(tool_extended_tests) tests/tool/common.sh tests/tool/make_profile.py \
	tests/tool/live.sh tests/tool/live_peer.py tests/tool/make_gmon.py tests/tool/on_terminal.py \
	tests/tool/programs tests/fuzz

tool_tests += tests/tool/export.test tests/tool/export_trace.test
tool_extended_tests += tests/tool/export_firefox.test tests/tool/export_html.test \
	tests/tool/export_page.test tests/tool/export_readers.test
EXTRA_DIST += tests/browser tests/page tests/readers tests/tool/export.sh tests/tool/read_trace.py

check_PROGRAMS += tests/unit/tool/unit
tests_unit_tool_unit_SOURCES = $(tool_core_sources) \
	tool/command/pattern.c \
	tool/command/pattern_syntax.c \
	tests/unit/random.c \
	tests/unit/runner.c \
	tests/unit/tool/duration.c \
	tests/unit/tool/gmon_read.c \
	tests/unit/tool/main.c \
	tests/unit/tool/model.c \
	tests/unit/tool/pattern.c \
	tests/unit/tool/pprof.c \
	tests/unit/tool/random_profile.c \
	tests/unit/tool/suites.h \
	tests/unit/tool/text.c
nodist_tests_unit_tool_unit_SOURCES = $(tool_schema)
tests_unit_tool_unit_CPPFLAGS = $(tool_cppflags)
tests_unit_tool_unit_CFLAGS = $(AM_CFLAGS) $(SANITIZERS) $(CHECK_CFLAGS)
tests_unit_tool_unit_LDADD = $(CHECK_LIBS) $(TOOL_LIBS)
tests_unit_tool_unit_DEPENDENCIES =
