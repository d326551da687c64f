#include "tool/run/preload.h"

#include "gmon/loadable.h"
#include "tool/base/text.h"
#include "tool/symbol/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SELF "/proc/self/exe"

bool preload_can_name(const char *path)
{
    return !strpbrk(path, " :$");
}

/* Applies the relative path from BINDIR to LIBDIR to `own_folder`, for a moved installation. */
static char *relocated_libdir(const char *own_folder)
{
    const char *from = BINDIR "/";
    const char *to = LIBDIR "/";
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            common = i + 1;
    size_t length = strlen(own_folder);
    for (const char *c = from + common; *c; c++) {
        if (*c != '/' && c[1] == '/') {
            const char *slash = memrchr(own_folder, '/', length);
            length = slash ? (size_t)(slash - own_folder) : 0;
        }
    }
    return format_string("%.*s/%s", (int)length, own_folder, to + common);
}

/* Returns the folder with the runtime, ending in a slash. In a build tree it is our own. */
static char *find_libraries(void)
{
    char *self = realpath(SELF, NULL);
    if (self)
        *strrchr(self, '/') = '\0';
    char *places[] = {relocated_libdir(self ? self : BINDIR),
                      format_string("%s/", self ? self : BINDIR), format_string("%s/", LIBDIR)};
    char *found = NULL;
    for (size_t i = 0; i < sizeof places / sizeof(char *); i++) {
        char *path = format_string("%s" RUNTIME_FILE, places[i]);
        if (!found && access(path, R_OK) == 0)
            found = copy_string(places[i]);
        free(path);
    }
    if (!found)
        fatal("cannot find " RUNTIME_FILE " in %s or " LIBDIR, places[0]);
    for (size_t i = 0; i < sizeof places / sizeof(char *); i++)
        free(places[i]);
    free(self);
    return found;
}

static void prepend(const char *variable, const char *item)
{
    const char *old = getenv(variable);
    char *value = old && old[0] ? format_string("%s:%s", item, old) : copy_string(item);
    if (setenv(variable, value, 1) < 0)
        out_of_memory();
    free(value);
}

static void prepend_library(const char *libraries, const char *name, const char *folder)
{
    char *path = format_string("%s%s", libraries, name);
    char *link = format_string("%s/.%s", folder, name);
    if (access(path, R_OK) < 0 || (!preload_can_name(path) && symlink(path, link) < 0))
        fatal("%s: %s", path, strerror(errno));
    prepend("LD_PRELOAD", preload_can_name(path) ? path : link);
    free(link);
    free(path);
}

void preload_runtime(const char *folder, bool with_allocations)
{
    char *libraries = find_libraries();
    prepend_library(libraries, RUNTIME_FILE, folder);
    if (with_allocations)
        prepend_library(libraries, ALLOCATION_LOG_FILE, folder);
    free(libraries);
    /* AddressSanitizer refuses to start when its library is not the first. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return copy_string(name);
    const char *next = getenv("PATH");
    for (next = next ? next : "/bin:/usr/bin";; next++) {
        int length = (int)strcspn(next, ":");
        char *path = format_string("%.*s%s%s", length, next, length ? "/" : "", name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
        free(path);
        next += length;
        if (!*next)
            return NULL;
    }
}

static bool contains_text(const struct binary *binary, const char *text)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(binary->elf, &size);
    return bytes && memmem(bytes, size, text, strlen(text));
}

static long read_start(const char *path, void *data, size_t size)
{
    struct stat status;
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int fd = is_regular ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return fd;
    long result = read(fd, data, size);
    close(fd);
    return result;
}

bool preload_is_refused(const char *name)
{
    char *path = find_program(name);
    bool is_refused = path && loadable_obstacle(path, read_start) != LOAD_NO_OBSTACLE;
    free(path);
    return is_refused;
}

/* The dynamic loader, run as a program, has no interpreter either, but obeys LD_PRELOAD. */
static bool is_static(const struct binary *binary)
{
    return !binary->has_interpreter && !text_starts_with(text_file_name(binary->path), "ld-");
}

static const char *obstacle_in(const struct binary *binary)
{
    struct stat status;
    if (stat(binary->path, &status) == 0 &&
        (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
         ((status.st_mode & S_ISGID) && status.st_gid != getgid())))
        return "it is set-uid or set-gid, and so ignores a profiler; run a copy without that bit";
    if (is_static(binary) &&
        !contains_text(binary, "MCOUNT_PPROF")) /* the runtime is not linked in */
        return "it is linked statically, so the runtime cannot be preloaded; link it with -lmcount";
    enum load_obstacle obstacle = loadable_obstacle(binary->path, read_start);
    if (obstacle == LOAD_NO_OBSTACLE || !binary->has_interpreter ||
        contains_text(binary, RUNTIME_FILE))
        return NULL;
    return obstacle == LOAD_OTHER_CPU
               ? "it is for another CPU, so this runtime cannot be preloaded; link it with -lmcount"
               : "it is for another C library, so this runtime cannot be preloaded; link it with "
                 "-lmcount";
}

static struct binary *open_program(const char *name)
{
    struct error error;
    char *path = find_program(name);
    struct binary *binary = path && access(path, X_OK) == 0 ? binary_open(path, &error) : NULL;
    free(path);
    return binary;
}

char *preload_find_elf(const char *name)
{
    struct binary *binary = open_program(name);
    if (!binary)
        return NULL;
    binary_close(binary);
    return find_program(name);
}

const char *preload_obstacle(const char *name, bool had_variables)
{
    struct binary *binary = open_program(name);
    if (!binary)
        return NULL;
    const char *obstacle = obstacle_in(binary);
    if (!obstacle && had_variables && is_static(binary))
        obstacle = "its runtime did not report; if that is an earlier libmcount, link it again";
    binary_close(binary);
    return obstacle;
}

bool preload_is_go(const char *name)
{
    struct binary *binary = open_program(name);
    if (!binary)
        return false;
    bool is_go = binary_section(binary, ".go.buildinfo", &(GElf_Shdr){0});
    binary_close(binary);
    return is_go;
}

bool preload_explain_obstacle(const char *path, const char *name, bool with_allocations)
{
    struct error error;
    struct binary *binary = binary_open(path, &error);
    if (!binary)
        return false;
    const char *obstacle = obstacle_in(binary);
    if (obstacle)
        warn("%s will not be profiled: %s", name, obstacle);
    else if (with_allocations && is_static(binary))
        warn("%s is linked statically, so its allocations cannot be recorded", name);
    binary_close(binary);
    return obstacle != NULL;
}
