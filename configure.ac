AC_PREREQ([2.69])
AC_INIT([libmcount],
    m4_esyscmd_s([sed -n 's/^#define MCOUNT_VERSION_[A-Z]* //p' libmcount/mcount.h | paste -s -d .]))
dnl Only a file that is included counts as a source of configure, for make and for autoconf's cache.
m4_divert_text([KILL], [m4_include([libmcount/mcount.h])])
AC_CONFIG_SRCDIR([libmcount/mcount.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects nostdinc -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([libmcount runs on Linux only, not on $host_os])])

AC_PROG_CC
AC_PROG_CPP
AM_PROG_AS
AC_PROG_AWK
AC_CHECK_TOOL([AR], [ar])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$AR" || test -z "$OBJCOPY"],
      [AC_MSG_ERROR([ar and objcopy for $host are needed: install its binutils])])

dnl The compiler decides, not the triplet: CC="gcc -m32" and clang's --target change the CPU too.
dnl Each folder's cpu.h stops with an #error on a CPU or ABI that is not its own.
AC_MSG_CHECKING([which folder of libmcount/arch fits the compiler])
ARCH=
supported=
for header in "$srcdir"/libmcount/arch/*/cpu.h; do
    folder=`AS_DIRNAME(["$header"])`
    folder=`basename "$folder"`
    supported="$supported $folder"
    $CC $CPPFLAGS $CFLAGS -E "$header" >/dev/null 2>&AS_MESSAGE_LOG_FD && ARCH=$folder
done
AC_MSG_RESULT([${ARCH:-none}])
AS_IF([test -z "$ARCH"],
      [AC_MSG_ERROR([libmcount has no hook for the CPU or ABI that $CC builds for. It has:$supported])])
AC_SUBST([ARCH])

dnl GLIBC_BEFORE(MINOR VERSION, IF SO): musl is not.
AC_DEFUN([GLIBC_BEFORE], [AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <limits.h>
#if !defined __GLIBC__ || __GLIBC__ > 2 || __GLIBC_MINOR__ >= $1
#error
#endif]])], [$2])])
GLIBC_BEFORE([28], [AC_MSG_ERROR([libmcount needs glibc 2.28 or later, and $CC builds for an older one])])
GLIBC_BEFORE([34], [libpthread_is_separate=yes])
AM_CONDITIONAL([SEPARATE_LIBPTHREAD], [test "$libpthread_is_separate" = yes])

dnl These follow the user's CFLAGS: the hook runs before there is a thread pointer for a stack
dnl protector, may not call itself, and is linked by a plain `ld -r`. Stacks are walked through it,
dnl also in a program that has no index to its unwind data.
RUNTIME_CFLAGS=
saved_CFLAGS=$CFLAGS
for flag in -fno-builtin -fno-stack-protector -fno-lto -fno-tree-loop-distribute-patterns \
    -fno-instrument-functions -fasynchronous-unwind-tables -fno-omit-frame-pointer; do
    CFLAGS="$saved_CFLAGS -Werror $flag"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM], [RUNTIME_CFLAGS="$RUNTIME_CFLAGS $flag"])
done
CFLAGS=$saved_CFLAGS
RUNTIME_CFLAGS="$RUNTIME_CFLAGS `cat "$srcdir/libmcount/arch/$ARCH/cflags"`"
AC_SUBST([RUNTIME_CFLAGS])
AS_CASE([" $CFLAGS "], [*" -pg "*|*" -p "*],
        [AC_MSG_ERROR([the runtime itself cannot be built with -pg: take it out of CFLAGS])])

AC_SEARCH_LIBS([dlsym], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_CHECK_FUNC([_dl_find_object])
AM_CONDITIONAL([HAVE_DL_FIND_OBJECT], [test "$ac_cv_func__dl_find_object" = yes])

AC_ARG_ENABLE([tools],
    [AS_HELP_STRING([--disable-tools], [build the runtime only, with a C compiler alone])])
AM_CONDITIONAL([TOOLS], [test "$enable_tools" != no])

dnl TOOL_LIBRARY(LIBRARY, FUNCTION, HEADERS, DEBIAN PACKAGE): one of the headers is enough.
AC_DEFUN([TOOL_LIBRARY], [
    found=no
    for header in $3; do
        AC_CHECK_HEADER([$header], [found=yes; break], [], [#include <stddef.h>
#define PCRE2_CODE_UNIT_WIDTH 8])
    done
    AC_CHECK_LIB([$1], [$2], [TOOL_LIBS="-l$1 $TOOL_LIBS"], [found=no])
    AS_IF([test $found = no], [missing="$missing lib$1 (Debian: $4),"])])
TOOL_LIBS="-ldl -lm"
AS_IF([test "$enable_tools" != no], [
    missing=
    TOOL_LIBRARY([z], [inflate], [zlib.h], [zlib1g-dev])
    TOOL_LIBRARY([lzma], [lzma_stream_buffer_decode], [lzma.h], [liblzma-dev])
    TOOL_LIBRARY([zstd], [ZSTD_decompress], [zstd.h], [libzstd-dev])
    TOOL_LIBRARY([elf], [elf_begin], [gelf.h], [libelf-dev])
    TOOL_LIBRARY([dw], [dwarf_begin_elf], [elfutils/libdw.h], [libdw-dev])
    dnl It is opened at run time.
    AC_CHECK_HEADER([elfutils/debuginfod.h], [],
        [missing="$missing libdebuginfod (Debian: libdebuginfod-dev),"])
    TOOL_LIBRARY([iberty], [rust_demangle], [libiberty/demangle.h demangle.h], [libiberty-dev])
    TOOL_LIBRARY([jansson], [json_dumpf], [jansson.h], [libjansson-dev])
    TOOL_LIBRARY([pcre2-8], [pcre2_compile_8], [pcre2.h], [libpcre2-dev])
    TOOL_LIBRARY([protobuf-c], [protobuf_c_version], [protobuf-c/protobuf-c.h], [libprotobuf-c-dev])
    dnl Some systems keep a part of ncurses in a second library, which -lncursesw does not bring.
    AC_CHECK_LIB([ncursesw], [tigetstr], [:],
        [AC_CHECK_LIB([tinfow], [tigetstr], [TOOL_LIBS="-ltinfow $TOOL_LIBS"],
            [AC_CHECK_LIB([tinfo], [tigetstr], [TOOL_LIBS="-ltinfo $TOOL_LIBS"])])])
    TOOL_LIBRARY([ncursesw], [newterm], [ncursesw/curses.h curses.h], [libncurses-dev])
    AC_CHECK_PROGS([PROTOC_C], [protoc-c protoc])
    AS_IF([test -z "$PROTOC_C"], [missing="$missing protoc-c (Debian: protobuf-c-compiler),"])
    AS_IF([test -n "$missing"],
          [AC_MSG_ERROR([the mcount command needs$missing which cannot be found.
Install what is missing, or build the runtime alone with --disable-tools.])])])
AC_SUBST([TOOL_LIBS])

dnl Only `make check` needs these.
AC_CHECK_TOOL([GPROF], [gprof], [gprof])
AC_ARG_VAR([EMULATOR], [the command that runs test programs built for another CPU])

AC_CONFIG_FILES([Makefile mcount.pc])
AC_OUTPUT
