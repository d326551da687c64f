# The mcount command. Its folders depend on each other one way:
#   command -> top -> live -> run -> export -> report -> load -> symbol -> format -> model -> base

bin_PROGRAMS = mcount
dist_man1_MANS = man/mcount.1

# Bash looks for a command's completion under the command's own name.
completiondir = $(datadir)/bash-completion/completions
completion_DATA = tool/completion/mcount
CLEANFILES += $(completion_DATA)
EXTRA_DIST += tool/mcount.bash

tool/completion/mcount: $(srcdir)/tool/mcount.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat $< >$@

# What needs no files, and so is also built into the unit tests and the fuzzers.
tool_core_sources = \
	gmon/loadable.c \
	gmon/sample_types.c \
	gmon/statistics.c \
	tool/base/amount.c \
	tool/base/amount.h \
	tool/base/iberty.h \
	tool/base/keys.c \
	tool/base/keys.h \
	tool/base/memory.c \
	tool/base/memory.h \
	tool/base/message.c \
	tool/base/message.h \
	tool/base/output.c \
	tool/base/output.h \
	tool/base/shorten.c \
	tool/base/shorten.h \
	tool/base/status.c \
	tool/base/status.h \
	tool/base/text.c \
	tool/base/text.h \
	tool/format/gmon_read.c \
	tool/format/gmon_read.h \
	tool/format/gzip.c \
	tool/format/gzip.h \
	tool/format/limits.h \
	tool/format/file_type.c \
	tool/format/file_type.h \
	tool/format/namer.h \
	tool/format/pprof_count.c \
	tool/format/pprof_count.h \
	tool/format/pprof_file.c \
	tool/format/pprof_file.h \
	tool/format/pprof_read.c \
	tool/format/pprof_read.h \
	tool/format/pprof_stacks.c \
	tool/format/pprof_stacks.h \
	tool/format/pprof_write.c \
	tool/format/pprof_write.h \
	tool/model/build.c \
	tool/model/build.h \
	tool/model/footprint.c \
	tool/model/footprint.h \
	tool/model/narrow.c \
	tool/model/narrow.h \
	tool/model/periods.c \
	tool/model/periods.h \
	tool/model/processes.c \
	tool/model/processes.h \
	tool/model/profile.c \
	tool/model/profile.h \
	tool/model/runs.c \
	tool/model/runs.h \
	tool/model/sampling.c \
	tool/model/sampling.h \
	tool/model/summary.c \
	tool/model/summary.h \
	tool/model/tree.c \
	tool/model/tree.h \
	tool/model/waits.c \
	tool/model/waits.h

mcount_SOURCES = $(tool_core_sources) \
	tool/command/command.c \
	tool/command/command.h \
	tool/command/diff.c \
	tool/command/filter.c \
	tool/command/filter.h \
	tool/command/gprof.c \
	tool/command/input.c \
	tool/command/input.h \
	tool/command/merge.c \
	tool/command/overwrite.c \
	tool/command/overwrite.h \
	tool/command/pattern.c \
	tool/command/pattern.h \
	tool/command/pattern_syntax.c \
	tool/command/pattern_syntax.h \
	tool/command/record.c \
	tool/command/report.c \
	tool/command/run.c \
	tool/command/sources.c \
	tool/live/channel.c \
	tool/live/channel.h \
	tool/live/family.c \
	tool/live/family.h \
	tool/live/peers.c \
	tool/live/peers.h \
	tool/live/listeners.c \
	tool/live/listeners.h \
	tool/live/session.c \
	tool/live/session.h \
	tool/live/socket_files.c \
	tool/live/socket_files.h \
	tool/live/sockets.c \
	tool/live/sockets.h \
	tool/load/allocator.c \
	tool/load/allocator.h \
	tool/load/checkpoint.c \
	tool/load/checkpoint.h \
	tool/load/default.c \
	tool/load/default.h \
	tool/load/file.c \
	tool/load/file.h \
	tool/load/gmon.c \
	tool/load/gmon.h \
	tool/load/libraries.c \
	tool/load/libraries.h \
	tool/load/loader.c \
	tool/load/loader.h \
	tool/main.c \
	tool/report/callers.c \
	tool/report/callers.h \
	tool/report/diff.c \
	tool/report/diff.h \
	tool/report/diff_print.c \
	tool/report/diff_print.h \
	tool/report/data.c \
	tool/report/data.h \
	tool/report/gaps.c \
	tool/report/gaps.h \
	tool/report/gprof_input.c \
	tool/report/gprof_input.h \
	tool/report/headline.c \
	tool/report/headline.h \
	tool/report/json.c \
	tool/report/json.h \
	tool/report/matching.c \
	tool/report/matching.h \
	tool/report/namesakes.c \
	tool/report/namesakes.h \
	tool/report/peak.c \
	tool/report/peak.h \
	tool/report/remarks.c \
	tool/report/remarks.h \
	tool/report/diff_table.c \
	tool/report/diff_table.h \
	tool/report/table.c \
	tool/report/table.h \
	tool/report/text.c \
	tool/report/text.h \
	tool/report/trust.c \
	tool/report/trust.h \
	tool/report/view.c \
	tool/report/view.h \
	tool/run/job_time.c \
	tool/run/job_time.h \
	tool/run/child.c \
	tool/run/child.h \
	tool/run/collect.c \
	tool/run/collect.h \
	tool/run/folder.c \
	tool/run/folder.h \
	tool/run/status_files.c \
	tool/run/status_files.h \
	tool/run/preload.c \
	tool/run/preload.h \
	tool/run/recap.c \
	tool/run/recap.h \
	tool/run/repeat.c \
	tool/run/repeat.h \
	tool/run/waiting.c \
	tool/run/waiting.h \
	tool/run/group_signal.c \
	tool/run/group_signal.h \
	tool/symbol/binary.c \
	tool/symbol/binary.h \
	tool/symbol/code.c \
	tool/symbol/code.h \
	tool/symbol/debug_file.c \
	tool/symbol/debug_file.h \
	tool/symbol/debug_names.c \
	tool/symbol/debug_names.h \
	tool/symbol/demangle.c \
	tool/symbol/demangle.h \
	tool/symbol/emitted.c \
	tool/symbol/emitted.h \
	tool/symbol/source_map.c \
	tool/symbol/source_map.h \
	tool/symbol/extent.c \
	tool/symbol/extent.h \
	tool/symbol/symbolizer.c \
	tool/symbol/symbolizer.h \
	tool/symbol/symbols.c \
	tool/symbol/symbols.h \
	tool/symbol/unwind_index.c \
	tool/symbol/unwind_index.h

tool_schema = tool/format/profile.pb-c.c tool/format/profile.pb-c.h
nodist_mcount_SOURCES = $(tool_schema)
BUILT_SOURCES = $(tool_schema)
CLEANFILES += $(tool_schema)
EXTRA_DIST += tool/format/profile.proto

tool/format/%.pb-c.c tool/format/%.pb-c.h: $(srcdir)/tool/format/%.proto
	$(AM_V_GEN)$(MKDIR_P) tool/format && $(PROTOC_C) --proto_path=$(<D) --c_out=tool/format $<

tool_cppflags = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir) -I$(builddir)
mcount_CPPFLAGS = $(tool_cppflags) -DBINDIR='"$(bindir)"' -DLIBDIR='"$(libdir)"'
mcount_LDADD = gmon/gmon.$(OBJEXT) $(TOOL_LIBS)

include tool/export/Makefile.inc
include tool/top/Makefile.inc
