# The runtime is compiled once, and linked three ways:
#   libmcount.so.1     the shared library
#   libmcount.a        one object, so that a static link takes all of it or none
#   libmcount-stub.o   the hit path alone, which the linker script libmcount.so adds to each module

archdir = $(srcdir)/libmcount/arch/$(ARCH)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(archdir)
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
AM_CFLAGS = -std=gnu11 $(WARNINGS)

include_HEADERS = libmcount/mcount.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = mcount.pc

# Automake builds the objects for these archives, which are not installed or otherwise used.
noinst_LIBRARIES = libcommon.a libvariants.a
ARFLAGS = cr
RANLIB = :

libcommon_a_SOURCES = \
	crt/api.c \
	crt/exit.c \
	crt/exit.h \
	crt/fork.c \
	crt/fork.h \
	crt/glibc_api.c \
	crt/interval.c \
	crt/interval.h \
	crt/libc.h \
	crt/next.c \
	crt/next.h \
	crt/output/file.c \
	crt/output/file.h \
	crt/output/names.c \
	crt/output/names.h \
	crt/output/output.c \
	crt/output/output.h \
	crt/output/stale.c \
	crt/output/stale.h \
	crt/output/stamp.c \
	crt/output/stamp.h \
	crt/peer.c \
	crt/peer.h \
	crt/profile.c \
	crt/profile.h \
	crt/signal/delivery.c \
	crt/signal/delivery.h \
	crt/signal/disposition.c \
	crt/signal/disposition.h \
	crt/signal/held.c \
	crt/signal/held.h \
	crt/signal/stack.c \
	crt/signal/stack.h \
	crt/start.c \
	crt/start.h \
	crt/static_libc.c \
	crt/static_libc.h \
	crt/wrap/dlclose.c \
	crt/wrap/exec.c \
	crt/wrap/exit.c \
	crt/wrap/signal.c \
	crt/wrap/thread.c \
	crt/wrap/wrap.h \
	gmon/gmon.c \
	gmon/gmon.h \
	libmcount/arch/abi.h \
	libmcount/arch/arch.h \
	libmcount/base/compiler.h \
	libmcount/base/lock.c \
	libmcount/base/lock.h \
	libmcount/base/losses.c \
	libmcount/base/losses.h \
	libmcount/base/mask.h \
	libmcount/base/memory.c \
	libmcount/base/message.c \
	libmcount/base/message.h \
	libmcount/base/pages.c \
	libmcount/base/pages.h \
	libmcount/base/settings.c \
	libmcount/base/settings.h \
	libmcount/base/sys.c \
	libmcount/base/sys.h \
	libmcount/base/text.c \
	libmcount/base/text.h \
	libmcount/module/image.c \
	libmcount/module/image.h \
	libmcount/module/loader.h \
	libmcount/module/module.c \
	libmcount/module/module.h \
	libmcount/record/gate.c \
	libmcount/record/gate.h \
	libmcount/record/hook.c \
	libmcount/record/hook.h \
	libmcount/record/libraries.c \
	libmcount/record/libraries.h \
	libmcount/record/recorder.c \
	libmcount/record/recorder.h \
	libmcount/record/sampler.c \
	libmcount/record/sampler.h \
	libmcount/record/snapshot.c \
	libmcount/record/snapshot.h \
	libmcount/table/arc.h \
	libmcount/table/arc_cache.c \
	libmcount/table/arc_cache.h \
	libmcount/table/arc_table.c \
	libmcount/table/arc_table.h \
	libmcount/table/tally.c \
	libmcount/table/tally.h \
	libmcount/thread/store.c \
	libmcount/thread/store.h \
	libmcount/thread/thread.c \
	libmcount/thread/thread.h \
	libmcount/thread/timer.c \
	libmcount/thread/timer.h
if HAVE_DL_FIND_OBJECT
libcommon_a_SOURCES += libmcount/module/loader_find_object.c
else
libcommon_a_SOURCES += libmcount/module/loader_link_map.c
endif

libvariants_a_SOURCES = crt/archive.c crt/wrap/daemon.c

# The CPU's folder has rules of its own, so that adding one changes no other file.
arch_files = $(wildcard $(archdir)/* $(srcdir)/libmcount/arch/*.*)
common_objects = $(libcommon_a_OBJECTS) arch-hook.o arch-miss.o

arch-%.o: $(archdir)/%.S $(arch_files)
	$(AM_V_GEN)$(CCAS) $(AM_CPPFLAGS) $(CPPFLAGS) $(CCASFLAGS) -c -o $@ $<

arch-%.o: $(archdir)/%.c $(arch_files)
	$(AM_V_CC)$(COMPILE) -c -o $@ $<

libmcount-stub.o: $(archdir)/hook.S $(arch_files)
	$(AM_V_GEN)$(CCAS) -DHOOK_STUB $(AM_CPPFLAGS) $(CPPFLAGS) $(CCASFLAGS) -g0 -c -o $@ $<

$(common_objects) $(libvariants_a_OBJECTS): \
	override CFLAGS += -fPIC -fvisibility=hidden -U_FORTIFY_SOURCE $(RUNTIME_CFLAGS)

runtimedir = $(libdir)
runtime_DATA = libmcount.so.1 libmcount.so libmcount-stub.o libmcount.a

exported-names: $(srcdir)/libmcount/exports $(archdir)/hooks
	$(AM_V_GEN)sed '/^#/d; /^$$/d' $^ >$@

libmcount.map: exported-names
	$(AM_V_GEN){ echo '{ global:'; sed 's/$$/;/' $<; echo 'local: *; };'; } >$@

# Bound at once, since the resolver of a lazy call would run on the hook's stack and registers.
libmcount.so.1: $(common_objects) crt/wrap/daemon.$(OBJEXT) libmcount.map
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -shared -static-libgcc -o $@ $(filter %.$(OBJEXT),$^) \
		$(LIBS) -Wl,-soname,$@,--version-script,libmcount.map,-z,defs,-z,now,-z,nodelete

libmcount.so: $(srcdir)/libmcount/libmcount.ld
	$(AM_V_GEN)cat $< >$@

# Our inner names become local. The compiler's helpers stay global: the linker merges their copies.
libmcount.a: $(common_objects) crt/archive.$(OBJEXT) exported-names
	$(AM_V_GEN)$(CC) -r -nostdlib -o libmcount-all.o $(filter %.$(OBJEXT),$^)
	$(AM_V_at)$(OBJCOPY) --wildcard --keep-global-symbols=exported-names \
		--keep-global-symbol='__*.get_pc_thunk.*' libmcount-all.o
	$(AM_V_at)rm -f $@ && $(AR) crs $@ libmcount-all.o

CLEANFILES = $(runtime_DATA) exported-names libmcount.map libmcount-all.o arch-*.o
EXTRA_DIST = LICENSE README.md bench docs examples scripts \
	libmcount/arch libmcount/exports libmcount/libmcount.ld

if TOOLS
include tool/Makefile.inc
endif
include tests/Makefile.inc
