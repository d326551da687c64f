#include "crt/foreign.h"

#include "crt/libc.h"
#include "crt/safe_read.h"
#include "gmon/loadable.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/run_status.h"
#include "libmcount/base/settings.h"
#include "libmcount/base/sys.h"
#include "libmcount/module/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD"

static bool is_program(const char *path)
{
    struct sys_file file;
    return sys_describe(path, 0, &file) == 0 && S_ISREG(file.mode) && (file.mode & 0111);
}

static long read_start(const char *path, void *data, size_t size)
{
    int fd = is_program(path) ? sys_open(path, O_RDONLY | O_NONBLOCK) : -1;
    if (fd < 0)
        return fd;
    long result = SYS(read, fd, data, size);
    SYS(close, fd);
    return result;
}

/* Finds `file` in PATH. The caller has read `file` safely, so the pointer is valid. */
static void search(struct text *path, const char *file)
{
    const char *folders = settings_variable(environ, "PATH");
    do
        folders = libc_search_step(path, folders ? folders : "/bin:/usr/bin", file);
    while (folders && !is_program(path->data));
}

struct question {
    struct target target;
    bool is_foreign;
};

static void examine(void *argument)
{
    struct question *question = argument;
    struct target target = question->target;
    char name[PATH_MAX];
    struct text path = text_in(name, sizeof name);
    safe_read_string(&path, target.file);
    if (target.folder != AT_FDCWD && name[0] != '/') {
        bool has_file = name[0];
        path = text_in(name, sizeof name);
        text_add(&path, "/proc/self/fd/%u%s", (unsigned)target.folder, has_file ? "/" : "");
        safe_read_string(&path, target.file);
    } else if (target.is_searched && name[0] && text_file_name(name) == name) {
        search(&path, target.file);
    }
    question->is_foreign = !path.cut && loadable_obstacle(name, read_start) != LOAD_NO_OBSTACLE;
}

size_t foreign_room(struct target target, char *const environment[])
{
    const char *list = run_status_program() ? safe_read_variable(environment, PRELOAD) : NULL;
    struct question question = {target, false};
    if (list)
        own_stack_borrow(examine, &question);
    if (!list || !question.is_foreign)
        return 1;
    size_t words = 2 + (sizeof PRELOAD + text_length(list)) / sizeof(char *);
    while (*environment++)
        words++;
    return words;
}

/* Only the files that this process has preloaded count. Another libmcount in the list may have been
 * built for the new program's CPU or C library. */
static bool is_our_library(const char *item, int length)
{
    for (const struct link_map *file = files_executable(); file && !files_is_c_library(file);
         file = file->l_next)
        if ((text_ends_with(file->l_name, RUNTIME_FILE) ||
             text_ends_with(file->l_name, ALLOCATION_LOG_FILE)) &&
            text_after(item, file->l_name) == item + length)
            return true;
    return false;
}

/* False if no library is left. */
static bool add_other_libraries(struct text *variable, const char *list)
{
    bool has_any = false;
    for (int length = 0; *list; list += length + (list[length] != '\0')) {
        length = 0;
        while (list[length] && list[length] != ':' && list[length] != ' ')
            length++;
        if (length == 0 || is_our_library(list, length))
            continue;
        text_add(variable, "%s%.*s", has_any ? ":" : PRELOAD "=", length, list);
        has_any = true;
    }
    return has_any;
}

char *const *foreign_environment(char *const environment[], char *room[], size_t words)
{
    size_t count = 0;
    while (words > 1 && environment[count])
        count++;
    if (count + 1 >= words)
        return environment;
    struct text variable = text_in((char *)(room + count + 1), (words - count - 1) * sizeof *room);
    char **end = room;
    for (size_t i = 0; i < count; i++) {
        const char *list = text_after(environment[i], PRELOAD "=");
        if (!list)
            *end++ = environment[i];
        else if (variable.length == 0 && add_other_libraries(&variable, list))
            *end++ = variable.data;
    }
    *end = NULL;
    return room;
}
