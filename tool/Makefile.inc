# The mcount command. Its folders depend on each other one way:
#   command -> top -> live -> run -> export -> annotate -> report -> load -> symbol -> format -> model -> base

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
	gmon/losses.c \
	gmon/sample_types.c \
	gmon/statistics.c \
	tool/base/amount.c \
	tool/base/duration.c \
	tool/base/keys.c \
	tool/base/memory.c \
	tool/base/message.c \
	tool/base/output.c \
	tool/base/shorten.c \
	tool/base/status.c \
	tool/base/text.c \
	tool/format/gmon_read.c \
	tool/format/gzip.c \
	tool/format/file_type.c \
	tool/format/pprof_count.c \
	tool/format/pprof_file.c \
	tool/format/pprof_read.c \
	tool/format/pprof_stacks.c \
	tool/format/pprof_write.c \
	tool/model/build.c \
	tool/model/footprint.c \
	tool/model/idle.c \
	tool/model/locks.c \
	tool/model/mine.c \
	tool/model/moments.c \
	tool/model/narrow.c \
	tool/model/periods.c \
	tool/model/processes.c \
	tool/model/profile.c \
	tool/model/runs.c \
	tool/model/sampling.c \
	tool/model/summary.c \
	tool/model/system_names.c \
	tool/model/time_axis.c \
	tool/model/tree.c \
	tool/model/waits.c

mcount_SOURCES = $(tool_core_sources) \
	tool/base/subprocess.c \
	tool/command/command.c \
	tool/command/diff.c \
	tool/command/filter.c \
	tool/command/gprof.c \
	tool/command/input.c \
	tool/command/merge.c \
	tool/command/overwrite.c \
	tool/command/pattern.c \
	tool/command/pattern_syntax.c \
	tool/command/selector.c \
	tool/command/time_filter.c \
	tool/command/record.c \
	tool/command/report.c \
	tool/command/run.c \
	tool/command/sources.c \
	tool/live/channel.c \
	tool/live/family.c \
	tool/live/gather.c \
	tool/live/peers.c \
	tool/live/listeners.c \
	tool/live/session.c \
	tool/live/socket_files.c \
	tool/live/sockets.c \
	tool/main.c \
	tool/run/job_time.c \
	tool/run/child.c \
	tool/run/collect.c \
	tool/run/folder.c \
	tool/run/status_files.c \
	tool/run/preload.c \
	tool/run/recap.c \
	tool/run/repeat.c \
	tool/run/waiting.c \
	tool/run/group_signal.c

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

# The version reaches them on the command line, where make would not see it change.
$(mcount_OBJECTS): $(srcdir)/libmcount/mcount.h

include tool/annotate/Makefile.inc
include tool/export/Makefile.inc
include tool/load/Makefile.inc
include tool/report/Makefile.inc
include tool/symbol/Makefile.inc
include tool/top/Makefile.inc
