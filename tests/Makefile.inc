# `make check` runs the unit tests, and whole programs against an install staged in the build folder.
# `make check-runtime` runs only the second kind, which needs no Check and suits a cross build.
# `make check-extended` needs the other compilers and tools that `scripts/packages extended` lists.
# `make check-kernel GUEST=FOLDER` boots a kernel for a cross build: see tests/kernel/guest.test.

check_PROGRAMS = tests/unit/unit
tests_unit_unit_SHORTNAME = unit
tests_unit_unit_SOURCES = \
	gmon/gmon.c \
	libmcount/alloc/picker.c \
	libmcount/arch/dispatch.c \
	libmcount/base/settings.c \
	libmcount/base/text.c \
	libmcount/clock/pace.c \
	libmcount/clock/settlement.c \
	libmcount/clock/weight.c \
	libmcount/table/arc_cache.c \
	libmcount/table/arc_list.c \
	libmcount/table/arc_table.c \
	libmcount/table/block_map.c \
	libmcount/table/event_buffer.c \
	libmcount/table/name_table.c \
	libmcount/table/curve.c \
	libmcount/table/stack_table.c \
	libmcount/table/sums.c \
	libmcount/table/tally.c \
	libmcount/thread/thread_names.c \
	libmcount/unwind/bytes.c \
	libmcount/unwind/eh_frame.c \
	libmcount/unwind/expression.c \
	libmcount/unwind/probe.c \
	libmcount/unwind/rules.c \
	tests/unit/allocations.c \
	tests/unit/annotations.c \
	tests/unit/arc_cache.c \
	tests/unit/arc_table.c \
	tests/unit/clock.c \
	tests/unit/fakes.c \
	tests/unit/gmon.c \
	tests/unit/main.c \
	tests/unit/model.h \
	tests/unit/random.c \
	tests/unit/random.h \
	tests/unit/runner.c \
	tests/unit/runner.h \
	tests/unit/settings.c \
	tests/unit/curve.c \
	tests/unit/stack_table.c \
	tests/unit/suites.h \
	tests/unit/sums.c \
	tests/unit/tally.c \
	tests/unit/unwind.c \
	tests/unit/wait_account.c
check_flags = $(if $(shell pkg-config --libs check),$(shell pkg-config $1 check),\
	$(error the unit tests need Check and pkg-config: run scripts/packages test))
CHECK_CFLAGS = $(call check_flags,--cflags)
CHECK_LIBS = $(call check_flags,--libs)
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(SANITIZERS) $(CHECK_CFLAGS)
tests_unit_unit_LDADD = $(CHECK_LIBS)
# Automake would make them from LDADD, and so every build would ask for Check.
tests_unit_unit_DEPENDENCIES =

runtime_tests = \
	tests/runtime/binding.test \
	tests/runtime/children.test \
	tests/runtime/clocks.test \
	tests/runtime/control.test \
	tests/runtime/counts.test \
	tests/runtime/endings.test \
	tests/runtime/entries.test \
	tests/runtime/files.test \
	tests/runtime/flags.test \
	tests/runtime/footprint.test \
	tests/runtime/handlers.test \
	tests/runtime/harness.test \
	tests/runtime/header.test \
	tests/runtime/hook.test \
	tests/runtime/hosts.test \
	tests/runtime/libraries.test \
	tests/runtime/linking.test \
	tests/runtime/patch.test \
	tests/runtime/processes.test \
	tests/runtime/capabilities.test \
	tests/runtime/stress.test \
	tests/runtime/structure.test \
	tests/runtime/trampolines.test \
	tests/runtime/timing.test \
	tests/runtime/undisturbed.test
extended_tests = \
	tests/extended/docs.test \
	tests/extended/examples.test \
	tests/extended/languages.test \
	tests/extended/neighbours.test \
	tests/extended/package.test \
	tests/extended/rust.test \
	tests/extended/toolchains.test \
	tests/extended/tutorial.test

# These read their profiles with the command. A build without it may be given another's as READER.
pprof_tests = \
	tests/pprof/allocations.test \
	tests/pprof/annotations.test \
	tests/pprof/frames.test \
	tests/pprof/hazards.test \
	tests/pprof/live.test \
	tests/pprof/locks.test \
	tests/pprof/rotations.test \
	tests/pprof/stacks.test \
	tests/pprof/timeline.test \
	tests/pprof/waits.test

if TOOLS
include tests/tool/Makefile.inc
READER = $(abs_builddir)/stage$(bindir)/mcount
endif

TEST_CC = $(CC)
TESTS = $(check_PROGRAMS) $(runtime_tests) $(tool_tests)
if TOOLS
TESTS += $(pprof_tests)
endif
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
TEST_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export SOURCE='$(abs_srcdir)' BUILD='$(abs_builddir)' ARCH='$(ARCH)' \
	LIBDIR='$(abs_builddir)/stage$(libdir)' INCLUDEDIR='$(abs_builddir)/stage$(includedir)' \
	BINDIR='$(abs_builddir)/stage$(bindir)' READER='$(READER)' \
	CC='$(TEST_CC)' GPROF='$(GPROF)' EMULATOR='$(EMULATOR)';

check_DATA = stage
.PHONY: stage check-runtime check-extended check-kernel
stage: all
	$(AM_V_GEN)$(MAKE) -s install DESTDIR='$(abs_builddir)/stage' >/dev/null
	$(AM_V_at)rm -rf test-programs && mkdir test-programs

check-runtime: stage
	$(MAKE) check-TESTS check_PROGRAMS= TESTS='$(runtime_tests) $(if $(READER),$(pprof_tests))'

check-extended: stage
	$(MAKE) check-TESTS check_PROGRAMS= TESTS='$(extended_tests) $(tool_extended_tests)'

check-kernel: stage
	$(MAKE) check-TESTS check_PROGRAMS= TESTS=tests/kernel/guest.test

clean-local:
	rm -rf tests/kernel/*.log tests/kernel/*.trs
	rm -rf stage test-programs tests/extended/*.log tests/extended/*.trs tests/tool/*.log tests/tool/*.trs

EXTRA_DIST += $(runtime_tests) $(extended_tests) $(pprof_tests) tests/fixtures tests/graph.awk \
	tests/harness.sh tests/kernel tests/programs tests/release tests/server.sh tests/pprof/common.sh
