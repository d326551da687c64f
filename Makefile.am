# The runtime is compiled once, and linked three ways:
#   libmcount.so.1        the shared library
#   libmcount-objects.a   one object, which the linker script libmcount.a adds to a static link
#   libmcount-stub.o      the hit path alone, which the script libmcount.so adds to each module
# libmcount-alloc.so is a library of wrappers, which needs libmcount.so.1.

archdir = $(srcdir)/libmcount/arch/$(ARCH)
AM_CPPFLAGS = -D_GNU_SOURCE -I. -I$(srcdir) -I$(archdir)
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
AM_CFLAGS = -std=gnu11 $(WARNINGS)

include_HEADERS = libmcount/mcount.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = mcount.pc
dist_man3_MANS = man/libmcount.3
cmakedir = $(libdir)/cmake/mcount
cmake_DATA = cmake/mcount-config.cmake cmake/mcount-config-version.cmake

# Not by configure, which would leave a variable in the paths.
$(cmake_DATA): cmake/%: $(srcdir)/cmake/%.in Makefile
	$(AM_V_GEN)$(MKDIR_P) cmake && sed -e 's|[@]libdir@|$(libdir)|' \
		-e 's|[@]includedir@|$(includedir)|' -e 's|[@]VERSION@|$(VERSION)|' $< >$@

# Automake builds the objects for these archives, which are not installed or otherwise used.
noinst_LIBRARIES = libcommon.a libvariants.a liballoc.a
ARFLAGS = cr
RANLIB = :

libcommon_a_SOURCES = \
	crt/annotation_api.c \
	crt/api.c \
	crt/background/background.c \
	crt/background/descriptors.c \
	crt/background/worker.c \
	crt/safe_read.c \
	crt/checkpoint.c \
	crt/thread_exit.c \
	crt/exit.c \
	crt/foreign.c \
	crt/fork.c \
	crt/glibc_api.c \
	crt/thread_start.c \
	crt/live/readers.c \
	crt/live/ancestry.c \
	crt/live/live.c \
	crt/live/reader.c \
	crt/live/search.c \
	crt/live/socket.c \
	crt/live/socket_file.c \
	crt/mlock.c \
	crt/missed.c \
	crt/next.c \
	crt/output/checkpoint_file.c \
	crt/output/command_line.c \
	crt/output/copies.c \
	crt/output/file.c \
	crt/output/names.c \
	crt/output/output.c \
	crt/output/run_files.c \
	crt/output/stale.c \
	crt/output/stamp.c \
	crt/profile.c \
	crt/rebind.c \
	crt/capabilities.c \
	crt/signal/delivery.c \
	crt/signal/disposition.c \
	crt/signal/virtual_mask.c \
	crt/signal/resend.c \
	crt/signal/stack.c \
	crt/start.c \
	crt/static_libc.c \
	crt/wrap/clone.c \
	crt/wrap/dlclose.c \
	crt/wrap/exec.c \
	crt/wrap/exit.c \
	crt/wrap/longjmp.c \
	crt/wrap/mlockall.c \
	crt/wrap/prctl.c \
	crt/wrap/signal.c \
	crt/wrap/suspend.c \
	crt/wrap/system.c \
	crt/wrap/thread.c \
	gmon/gmon.c \
	gmon/gzip.c \
	gmon/loadable.c \
	gmon/losses.c \
	gmon/pprof.c \
	gmon/sample_types.c \
	gmon/statistics.c \
	libmcount/arch/dispatch.c \
	libmcount/arch/stand_ins.c \
	libmcount/base/helper_thread.c \
	libmcount/base/proc_stat.c \
	libmcount/base/lock.c \
	libmcount/base/losses.c \
	libmcount/base/memory.c \
	libmcount/base/message.c \
	libmcount/base/own_stack.c \
	libmcount/base/pages.c \
	libmcount/base/run_status.c \
	libmcount/base/settings.c \
	libmcount/base/sys.c \
	libmcount/base/text.c \
	libmcount/base/timer.c \
	libmcount/clock/clocks.c \
	libmcount/clock/pace.c \
	libmcount/clock/permission.c \
	libmcount/clock/settlement.c \
	libmcount/clock/task_clock.c \
	libmcount/clock/tick_clock.c \
	libmcount/clock/weight.c \
	libmcount/code/areas.c \
	libmcount/code/call_site.c \
	libmcount/code/counters.c \
	libmcount/code/hazards.c \
	libmcount/code/patch.c \
	libmcount/code/review.c \
	libmcount/code/trampolines.c \
	libmcount/code/writing.c \
	libmcount/entry/annotations.c \
	libmcount/entry/holders.c \
	libmcount/entry/hook.c \
	libmcount/entry/libraries.c \
	libmcount/entry/loading.c \
	libmcount/entry/pause.c \
	libmcount/entry/recorder.c \
	libmcount/entry/sampler.c \
	libmcount/entry/watcher.c \
	libmcount/module/files.c \
	libmcount/module/generated.c \
	libmcount/module/image.c \
	libmcount/module/imports.c \
	libmcount/module/module.c \
	libmcount/module/path.c \
	libmcount/module/protection.c \
	libmcount/module/redirect.c \
	libmcount/module/symbols.c \
	libmcount/profile/delta.c \
	libmcount/profile/gmon_file.c \
	libmcount/profile/pprof_file.c \
	libmcount/profile/snapshot.c \
	libmcount/source/blocking.c \
	libmcount/source/calls.c \
	libmcount/source/cpu.c \
	libmcount/source/heap.c \
	libmcount/source/histogram.c \
	libmcount/source/source.c \
	libmcount/source/timed_stacks.c \
	libmcount/source/timeline.c \
	libmcount/source/waits.c \
	libmcount/stack/backtrace.c \
	libmcount/stack/context.c \
	libmcount/stack/names.c \
	libmcount/stack/nearest_call.c \
	libmcount/stack/shared_events.c \
	libmcount/stack/shared_stacks.c \
	libmcount/table/arc_cache.c \
	libmcount/table/arc_list.c \
	libmcount/table/arc_table.c \
	libmcount/table/block_map.c \
	libmcount/table/curve.c \
	libmcount/table/event_buffer.c \
	libmcount/table/name_table.c \
	libmcount/table/stack_table.c \
	libmcount/table/sums.c \
	libmcount/table/tally.c \
	libmcount/thread/board.c \
	libmcount/thread/futex.c \
	libmcount/thread/recording.c \
	libmcount/thread/shared_memory.c \
	libmcount/thread/stops.c \
	libmcount/thread/task.c \
	libmcount/thread/thread.c \
	libmcount/thread/thread_names.c \
	libmcount/unwind/bytes.c \
	libmcount/unwind/calls.c \
	libmcount/unwind/clock_polling.c \
	libmcount/unwind/eh_frame.c \
	libmcount/unwind/expression.c \
	libmcount/unwind/probe.c \
	libmcount/unwind/scan.c \
	libmcount/unwind/rules.c \
	libmcount/unwind/walk.c
if HAVE_DL_FIND_OBJECT
libcommon_a_SOURCES += libmcount/module/loader_find_object.c
else
libcommon_a_SOURCES += libmcount/module/loader_link_map.c
endif

libvariants_a_SOURCES = \
	crt/archive.c \
	crt/early.c \
	crt/wrap/c11_thread.c \
	crt/wrap/inner_names.c \
	crt/wrap/spawn.c \
	libmcount/base/own_library.c
shared_objects = $(filter-out crt/archive.$(OBJEXT),$(libvariants_a_OBJECTS))

liballoc_a_SOURCES = \
	libmcount/alloc/allocator.c \
	libmcount/alloc/exports.c \
	libmcount/alloc/log.c \
	libmcount/alloc/malloc.c \
	libmcount/alloc/new.c \
	libmcount/alloc/picker.c

# The CPU's folder has rules of its own, so that adding one changes no other file.
arch_files = $(wildcard $(archdir)/* $(srcdir)/libmcount/arch/*.* $(srcdir)/libmcount/abi/*.h)
arch_objects = $(patsubst %,arch-%.o,$(basename $(notdir $(filter $(archdir)/%.c %.S,$(arch_files)))))
common_objects = $(libcommon_a_OBJECTS) $(arch_objects)

arch-%.o: $(archdir)/%.S $(arch_files)
	$(AM_V_GEN)$(CCAS) $(AM_CPPFLAGS) $(CPPFLAGS) $(CCASFLAGS) -c -o $@ $<

arch-%.o: $(archdir)/%.c $(arch_files)
	$(AM_V_CC)$(COMPILE) -c -o $@ $<

libmcount-stub.o: $(archdir)/hook.S $(arch_files)
	$(AM_V_GEN)$(CCAS) -DHOOK_STUB $(AM_CPPFLAGS) $(CPPFLAGS) $(CCASFLAGS) -g0 -c -o $@ $<

$(common_objects) $(libvariants_a_OBJECTS) $(liballoc_a_OBJECTS): \
	override CFLAGS += -fPIC -fvisibility=hidden -U_FORTIFY_SOURCE $(RUNTIME_CFLAGS)

# The names of this CPU's system calls, as the C library's headers have them.
system-calls.inc: Makefile
	$(AM_V_GEN)echo '#include <sys/syscall.h>' | $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E - | \
		sed -n 's/^#define SYS_\([a-z0-9_]*\) .*/CALL(\1)/p' | sort >$@

$(filter %/task.$(OBJEXT),$(common_objects)): system-calls.inc

runtimedir = $(libdir)
runtime_DATA = libmcount.so.1 libmcount.so libmcount-stub.o libmcount.a libmcount-objects.a \
	libmcount-alloc.so
dist_runtime_DATA = libmcount/libmcount.specs

exported-names: $(srcdir)/libmcount/abi/exports $(archdir)/hooks
	$(AM_V_GEN)sed '/^#/d; /^$$/d' $^ >$@

libmcount.map: exported-names
	$(AM_V_GEN){ echo '{ global:'; sed 's/$$/;/' $<; echo 'local: *; };'; } >$@

# Bound at once, since the resolver of a lazy call would run on the hook's stack and registers.
# Stacks are walked through our own frames, and musl-gcc leaves out their index unless asked.
shared_flags = -Wl,-z,defs,-z,now,-z,nodelete,--eh-frame-hdr

libmcount.so.1: $(common_objects) $(shared_objects) libmcount.map
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -shared -static-libgcc -o $@ $(filter %.$(OBJEXT),$^) \
		$(LIBS) -Wl,-soname,$@,--version-script,libmcount.map $(shared_flags)

# It finds the runtime beside itself, wherever the two are moved.
lent_objects = $(patsubst %,libmcount/%.$(OBJEXT),base/memory base/own_library base/text \
	module/files module/image module/imports module/protection module/redirect module/symbols)
libmcount-alloc.so: $(liballoc_a_OBJECTS) $(lent_objects) libmcount.so.1
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -shared -static-libgcc -o $@ $^ $(LIBS) \
		-Wl,-soname,$@,-rpath,'$$ORIGIN',--enable-new-dtags $(shared_flags)

libmcount.so: $(srcdir)/libmcount/libmcount.ld
	$(AM_V_GEN)cat $< >$@

static_scripts = $(srcdir)/libmcount/libmcount-static.ld
if SEPARATE_LIBPTHREAD
static_scripts += $(srcdir)/libmcount/libmcount-pthread.ld
contested_names = dlclose pthread_create pthread_sigmask sigaction
endif

libmcount.a: $(static_scripts) libmcount-objects.a
	$(AM_V_GEN)cat $(static_scripts) >$@

# Our inner names become local. The compiler's helpers stay global: the linker merges their copies.
# libmcount-pthread.ld explains the contested names.
libmcount-objects.a: $(common_objects) crt/archive.$(OBJEXT) exported-names \
		$(srcdir)/libmcount/archive.ld
	$(AM_V_GEN)$(CC) -r -nostdlib -Wl,-T,$(filter %.ld,$^) -o libmcount-all.o \
		$(filter %.$(OBJEXT),$^) \
		$(foreach name,$(contested_names),-Wl,--defsym=__mcount_own_$(name)=$(name))
	$(AM_V_at)$(OBJCOPY) --wildcard --keep-global-symbols=exported-names \
		--keep-global-symbol='__mcount_own_*' --keep-global-symbol='__*.get_pc_thunk.*' libmcount-all.o
	$(AM_V_at)rm -f $@ && $(AR) crs $@ libmcount-all.o

CLEANFILES = $(runtime_DATA) $(cmake_DATA) exported-names libmcount.map libmcount-all.o arch-*.o \
	system-calls.inc
EXTRA_DIST = CHANGELOG.md CONTRIBUTING.md LICENSE README.md $(cmake_DATA:=.in) bench docs examples scripts \
	$(patsubst %/cpu.h,%,$(wildcard $(srcdir)/libmcount/arch/*/cpu.h)) \
	$(wildcard $(addprefix $(srcdir)/,libmcount/arch/*.inc gmon/*.def gmon/*.h crt/*.h crt/*/*.h)) \
	$(filter-out %.pb-c.h,$(wildcard $(addprefix $(srcdir)/,libmcount/*/*.h tool/*/*.h))) \
	libmcount/archive.ld libmcount/abi/exports libmcount/libmcount.ld \
	libmcount/libmcount-pthread.ld libmcount/libmcount-static.ld
EXTRA_DIST += .ci .clang-format .clang-tidy .gitignore .shellcheckrc

# By name, since a build of the packages leaves its own files in that folder.
EXTRA_DIST += $(addprefix debian/,changelog control copyright rules source/format \
	libmcount1.install libmcount1.lintian-overrides libmcount-dev.install \
	libmcount-dev.lintian-overrides mcount.install)

if TOOLS
include tool/Makefile.inc
endif
include tests/Makefile.inc
