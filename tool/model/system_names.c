#include "tool/model/system_names.h"

#include "tool/base/text.h"

#include <fnmatch.h>
#include <string.h>

static bool matches_any(const char *text, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns;
}

/* The patterns are the shell's, but * also matches a slash. */
#define MATCHES(text, ...) matches_any(text, (const char *const[]){__VA_ARGS__, NULL})

/* Whether the first `length` bytes of `text` are one of the words. */
static bool is_among(const char *text, size_t length, const char *words)
{
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == length && strncmp(words, text, length) == 0)
            return true;
    }
    return false;
}

bool system_has_module(const struct module *module)
{
    static const char runtimes[] =
        "ld ld64 libc libm libmvec libdl librt libpthread libresolv libgcc_s libatomic libunwind "
        "libstdc++ libc++ libc++abi libgfortran libquadmath libgomp libomp libiomp5 libasan "
        "liblsan libtsan libubsan libmcount libmcount-alloc linux-gate linux-vdso";
    const char *name = module->name;
    if (!MATCHES(name, "*.so", "*.so[. ]*"))
        return MATCHES(module->path, "\\[v*]", "\\[kernel*");
    return is_among(name, strcspn(name, "."), runtimes) ||
           MATCHES(name, "ld-linux*", "ld-musl*", "ld-2.*", "lib[cm]-2.*", "libpthread-2.*",
                   "libstd-*", "libclang_rt.*") ||
           MATCHES(module->path, "/lib/*", "/lib32/*", "/lib64/*", "/libx32/*", "/usr/lib*/*",
                   "/usr/*-linux-*/lib*/*", "*/sysroot/lib*/*", "*/sysroot/usr/lib*/*");
}

bool system_has_file(const char *path)
{
    bool is_header =
        MATCHES(path, "/usr/include/*", "/usr/lib*/include/*", "/usr/*-linux-*/include/*",
                "*sysroot*/usr/include/*", "/nix/store/*/include/*", "*/include/c++/*",
                "*/lib*/gcc*/*/include/*", "*/lib*/clang/*/include/*", "*/include/mcount.h");
    bool is_runtime = MATCHES(path, "*/libstdc++-v3/*", "*/libgcc/*", "*/glibc-2.*/*",
                              "sysdeps/*.S", "*/sysdeps/*.S", "*/musl-1.*/*");
    return is_header || is_runtime ||
           MATCHES(path, "/rustc/*", "/rust/deps/*", "/usr/src/rustc-*", "*/lib/rustlib/src/*",
                   "*cargo/registry/*", "*/registry/src/index.crates.io-*");
}

/* Whether a Rust path or type starts with a crate that is not part of the standard library. */
static bool is_of_other_crate(const char *path)
{
    static const char standard[] = "std core alloc hashbrown std_detect compiler_builtins "
                                   "panic_unwind panic_abort __rustc";
    path += strspn(path, "<&");
    if (text_starts_with(path, "mut ") || text_starts_with(path, "dyn "))
        path += strlen("mut ");
    size_t length = strcspn(path, ":<>[( ");
    return path[length] == ':' && !is_among(path, length, standard);
}

/* A method is named <TYPE>::NAME or <TYPE as TRAIT>::NAME. The crate of either may have it. */
static bool is_rusts_own(const char *name)
{
    size_t depth = 0;
    for (const char *c = name; *c && (*c == '<' || depth > 0); c++) {
        if (depth == 1 && text_starts_with(c, " as ") && is_of_other_crate(c + strlen(" as ")))
            return false;
        depth += *c == '<';
        depth -= *c == '>' && c[-1] != '-';
    }
    return strstr(name, "::") && !is_of_other_crate(name);
}

bool system_has_function(const struct function *function)
{
    const char *name = function->name;
    if (MATCHES(function->system_name, "_R*", "_ZN*17h????????????????E*"))
        return is_rusts_own(name);
    bool is_cxx = MATCHES(name, "std::*", "__gnu_cxx::*", "__cxxabiv1::*", "__pstl::*",
                          "operator new*", "operator delete*");
    bool is_rust = MATCHES(name, "__rust_*", "__rdl_*", "rust_begin_unwind", "rust_panic*");
    bool is_start = MATCHES(name, "_start", "_start_c", "_init", "_fini", "__libc_csu_*",
                            "frame_dummy", "__do_global_?tors_aux", "*register_tm_clones");
    bool is_libgcc = MATCHES(name, "__x86[._]*", "__aeabi_*", "__aarch64_*", "__riscv_*") ||
                     (MATCHES(name, "__*[sdtx][ifc][234]") && !strchr(name + 2, '_'));
    /* Only a gmon.out names the hook. Other profiles have [profiler]. */
    bool is_hook = MATCHES(name, "mcount", "_mcount", "__fentry__", "__gnu_mcount_nc");
    return is_hook || is_cxx || is_rust || is_start || is_libgcc || MATCHES(name, "*@plt");
}

bool system_is_inside_libc(const char *name)
{
    return name[0] == '_' && MATCHES(name, "__libc_start_*", "_IO_*", "_int_malloc", "_int_free",
                                     "__mem*_*", "__str[clnr]*_*");
}

bool system_has_static_function(const struct function *function)
{
    static const char common[] = "clone clone3 malloc calloc realloc free memcpy memmove memset "
                                 "memcmp strlen strcmp qsort qsort_r sin cos tan atan atan2 exp "
                                 "exp2 log log2 log10 pow sqrt fmod hypot";
    const char *name = function->name;
    /* C reserves such names, but Fortran's modules and C++'s initialisers get them too. */
    bool is_reserved = MATCHES(name, "_[_A-Z]*", "_int_*", "_dl_*", "_gfortran_*", "GOMP_*") &&
                       !MATCHES(name, "__*_MOD_*", "_GLOBAL__*", "_Z*");
    /* The linker names the object's file where a distribution has stripped the source's name. */
    return is_reserved || MATCHES(function->file, "*.o") || is_among(name, strlen(name), common);
}
