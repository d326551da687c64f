#include "crt/output/names.h"

#include "crt/safe_read.h"
#include "libmcount/base/run_status.h"
#include "libmcount/base/settings.h"
#include "libmcount/entry/recorder.h"

#include <errno.h>
#include <sys/utsname.h>
#include <unistd.h>

static bool trusts_environment;
static int first_pid;
static uint64_t began_ns; /* when this program started in this process */
static struct mpi_job job;
static char program[NAME_MAX + 1];
static char start_folder[PATH_MAX]; /* empty if it has no name */
static struct sys_file start_folder_file;

/* What a pattern has put into the name already. */
enum { HAS_PID = 1, HAS_RANK = 2 };

static bool read_number(const char *name, uint64_t *number)
{
    const char *value = trusts_environment ? settings_variable(environ, name) : NULL;
    const char *rest = value ? text_read_number(value, number) : NULL;
    return rest && !*rest && *number <= UINT32_MAX;
}

/* mpirun's variables come before Slurm's, because all of its ranks may share one Slurm task. */
static struct mpi_job find_job(void)
{
    static const struct {
        const char *rank, *size;
    } launchers[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMIX_RANK", "SLURM_NTASKS"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_NTASKS"},
    };
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        uint64_t rank = 0;
        uint64_t size = 0;
        if (read_number(launchers[i].rank, &rank))
            return (struct mpi_job){true, rank, read_number(launchers[i].size, &size) ? size : 0};
    }
    return (struct mpi_job){false, 0, 0};
}

static void read_folder(char folder[PATH_MAX])
{
    if (SYS(getcwd, folder, PATH_MAX) < 0 || folder[0] != '/')
        folder[0] = '\0';
}

void names_after_fork(void)
{
    began_ns = run_status_program() ? sys_clock_ns(CLOCK_REALTIME) : 0;
}

void names_start(bool trusts)
{
    trusts_environment = trusts;
    first_pid = sys_pid();
    names_after_fork();
    job = find_job();
    struct text name = text_in(program, sizeof program);
    text_add(&name, "%s", program_invocation_short_name ? program_invocation_short_name : "");
    read_folder(start_folder);
    sys_describe(".", 0, &start_folder_file);
}

struct mpi_job names_job(void)
{
    return job;
}

bool names_is_child(void)
{
    return recorder_pid() != first_pid;
}

static unsigned expand(struct text *text, const char *pattern)
{
    static struct utsname host;
    static char folder[PATH_MAX];
    unsigned has = 0;
    for (const char *c = pattern; *c; c++) {
        switch (*c == '%' ? *++c : '%') {
        case 'p':
            text_add(text, "%u", (unsigned)recorder_pid());
            has |= HAS_PID;
            break;
        case 'r':
            text_add(text, "%u", (unsigned)job.rank);
            has |= HAS_RANK;
            break;
        case 'e': text_add(text, "%s", program); break;
        case 'h':
            SYS(uname, &host);
            text_add(text, "%s", host.nodename);
            break;
        case 'd':
            read_folder(folder);
            text_add(text, "%s", folder[0] ? folder : "/proc/self/cwd");
            break;
        default: text_add_char(text, *c);
        }
    }
    return has;
}

static unsigned choose_name(struct text *text, const char *path, const char *pattern)
{
    if (!path && pattern[0])
        return expand(text, pattern);
    /* Read at each writing, because under glibc a program may set the variable for itself. */
    const char *prefix =
        !path && trusts_environment ? safe_read_variable(environ, "GMON_OUT_PREFIX") : NULL;
    if (prefix) {
        safe_read_string(text, prefix);
        text_add(text, ".%u", (unsigned)recorder_pid());
        return HAS_PID;
    }
    text_add(text, "%s", path ? path : "gmon.out");
    return 0;
}

static bool leads_to_start_folder(const char *path)
{
    struct sys_file file;
    return sys_describe(path, 0, &file) == 0 && sys_same_file(&file, &start_folder_file);
}

/* The folder is reached by its name, unless that no longer works and the process is still in it. */
static const char *way_to_start_folder(void)
{
    if (!leads_to_start_folder(start_folder) && leads_to_start_folder("."))
        return ".";
    return start_folder[0] ? start_folder : NULL;
}

int names_resolve(struct names *names, const char *path, const char *pattern)
{
    static char buffer[PATH_MAX];
    struct text chosen = text_in(buffer, sizeof buffer);
    unsigned has = choose_name(&chosen, path, pattern);

    struct text suffix = text_in(names->suffix, sizeof names->suffix);
    if (job.rank > 0 && !(has & HAS_RANK))
        text_add(&suffix, ".rank%u", (unsigned)job.rank);
    if (names_is_child() && !(has & HAS_PID))
        text_add(&suffix, ".%u", (unsigned)recorder_pid());

    names->has_pid = names_is_child() || (has & HAS_PID);

    const char *folder = buffer[0] == '/' ? "" : way_to_start_folder();
    struct text base = text_in(names->base, sizeof names->base);
    if (folder && folder[0] && buffer[0])
        text_add(&base, "%s%s", folder, text_equal(folder, "/") ? "" : "/");
    text_add(&base, "%s", buffer);
    names->name = text_file_name(names->base);
    names->is_for_run = run_status_is_in_folder(names->base);
    if (names->is_for_run)
        text_add(&suffix, ".%llu", (unsigned long long)began_ns);
    if (chosen.cut || base.cut)
        return -ENAMETOOLONG;
    return !folder || !buffer[0] ? -ENOENT : !names->name[0] ? -EISDIR : 0;
}

struct text names_in_folder(char path[PATH_MAX], const struct names *names, const char *name)
{
    struct text text = text_in(path, PATH_MAX);
    text_add(&text, "%.*s%s", (int)(names->name - names->base), names->base, name);
    return text;
}

static struct sys_file folder_of(const struct names *names)
{
    static char path[PATH_MAX];
    struct sys_file folder;
    sys_describe(names_in_folder(path, names, ".").data, 0, &folder);
    return folder;
}

bool names_clash(const struct names *a, const struct names *b)
{
    if (!text_equal(a->name, b->name) || !text_equal(a->suffix, b->suffix))
        return false;
    struct sys_file folders[] = {folder_of(a), folder_of(b)};
    return folders[0].inode != 0 && sys_same_file(&folders[0], &folders[1]);
}

void names_add_ending(struct names *names, const char *ending)
{
    struct text base = {names->base, sizeof names->base, text_length(names->base), false};
    text_add(&base, "%s", ending);
}

static const char *ordinal_ending(unsigned number)
{
    static const char endings[][3] = {"th", "st", "nd", "rd"};
    return endings[number % 100 / 10 != 1 && number % 10 <= 3 ? number % 10 : 0];
}

int names_of_file(char path[PATH_MAX], const struct names *names, const struct module *module,
                  unsigned exec_number)
{
    struct text text = names_in_folder(path, names, "");
    if (module != modules_executable())
        text_add(&text, "%s.", module->name);
    if (module->ordinal > 1)
        text_add(&text, "%u%s.", module->ordinal, ordinal_ending(module->ordinal));
    if (exec_number > 0)
        text_add(&text, "exec%u.", exec_number);
    text_add(&text, "%s%s", names->name, names->suffix);
    return text.cut ? -ENAMETOOLONG : 0;
}
