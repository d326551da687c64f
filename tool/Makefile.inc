# The mcount command. Its folders depend on each other one way:
#   command -> run, report, export -> load -> symbol, format -> model -> base

bin_PROGRAMS = mcount

# What needs no files, and so is also built into the unit tests and the fuzzers.
tool_core_sources = \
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
	tool/base/text.c \
	tool/base/text.h \
	tool/format/pprof_write.h \
	tool/model/build.c \
	tool/model/build.h \
	tool/model/profile.c \
	tool/model/profile.h \
	tool/model/summary.c \
	tool/model/summary.h \
	tool/model/tree.c \
	tool/model/tree.h

mcount_SOURCES = $(tool_core_sources) \
	tool/command/command.c \
	tool/command/command.h \
	tool/command/input.h \
	tool/main.c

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
