#include "tool/load/libraries.h"

#include "gmon/gmon.h"
#include "tool/base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_FOLDERS "/usr/local/lib:/usr/local/lib64:/usr/lib:/usr/lib64"

/* Reads the header's spare bytes, which identify the process. False unless libmcount wrote them. */
static bool read_stamp(const char *path, char stamp[GMON_SPARE_BYTES])
{
    char header[GMON_HEADER_BYTES] = {0};
    struct stat status;
    int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    bool is_gmon =
        read(descriptor, header, sizeof header) == sizeof header && gmon_spare_bytes(header);
    close(descriptor);
    memcpy(stamp, header + GMON_HEADER_BYTES - GMON_SPARE_BYTES, GMON_SPARE_BYTES);
    return is_gmon && memcmp(stamp, (char[GMON_SPARE_BYTES]){0}, GMON_SPARE_BYTES) != 0;
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const struct library_file *)left)->path,
                  ((const struct library_file *)right)->path);
}

library_files library_files_beside(const char *path)
{
    library_files files = {0};
    char stamp[GMON_SPARE_BYTES];
    const char *name = text_file_name(path);
    char *folder = format_string("%.*s", (int)(name - path), path);
    DIR *listing = read_stamp(path, stamp) ? opendir(folder[0] ? folder : ".") : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        int dot = (int)strlen(entry->d_name) - (int)strlen(name) - 1;
        if (dot < 1 || entry->d_name[dot] != '.' || strcmp(entry->d_name + dot + 1, name) != 0)
            continue;
        char *other = format_string("%s%s", folder, entry->d_name);
        char other_stamp[GMON_SPARE_BYTES];
        if (read_stamp(other, other_stamp) && memcmp(stamp, other_stamp, sizeof stamp) == 0)
            ARRAY_ADD(files,
                      (struct library_file){other, format_string("%.*s", dot, entry->d_name)});
        else
            free(other);
    }
    if (listing)
        closedir(listing);
    free(folder);
    sort(files.items, files.count, sizeof *files.items, by_path);
    return files;
}

void library_files_free(library_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].library);
    }
    free(files->items);
}

size_t library_stem(const char *name)
{
    for (const char *end = name; (end = strstr(end, ".so"));) {
        end += strlen(".so");
        if (*end == '.' || *end == '\0')
            return (size_t)(end - name);
    }
    return 0;
}

bool library_is_among(const char *name, const binary_list *known)
{
    size_t stem = library_stem(name);
    for (size_t i = 0; i < known->count; i++) {
        const char *other = text_file_name(known->items[i]->path);
        if (stem > 0 ? stem == library_stem(other) && strncmp(name, other, stem) == 0
                     : strcmp(name, other) == 0)
            return true;
    }
    return false;
}

/* `folders` are parted by colons. $ORIGIN is the folder of the file at `owner`. */
static char *find_in(const char *name, const char *folders, const char *owner)
{
    for (const char *next = folders; next && *next; next += *next == ':') {
        const char *end = strchrnul(next, ':');
        size_t variable = text_starts_with(next, "$ORIGIN")     ? strlen("$ORIGIN")
                          : text_starts_with(next, "${ORIGIN}") ? strlen("${ORIGIN}")
                                                                : 0;
        char *path =
            format_string("%.*s%s%.*s/%s", variable ? (int)(text_file_name(owner) - owner) : 0,
                          owner, variable || end == next ? "." : "",
                          (int)(end - next - (ptrdiff_t)variable), next + variable, name);
        if (access(path, R_OK) == 0)
            return path;
        free(path);
        next = end;
    }
    return NULL;
}

/* Its DT_RPATH or DT_RUNPATH, or NULL. */
static const char *run_path(const struct binary *binary, GElf_Sxword kind)
{
    GElf_Shdr header;
    Elf_Scn *section = binary_section(binary, ".dynamic", &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == kind)
            return elf_strptr(binary->elf, header.sh_link, entry.d_un.d_val);
    return NULL;
}

static char *find_in_run_paths(const char *name, const binary_list *known, GElf_Sxword kind)
{
    char *path = NULL;
    for (size_t i = 0; !path && i < known->count; i++)
        path = find_in(name, run_path(known->items[i], kind), known->items[i]->path);
    return path;
}

/* Searches three levels of subfolders, for a plugin. Returns NULL unless just one file matches. */
static char *find_below(const char *name)
{
    glob_t folders = {0};
    glob("{*,*/*,*/*/*}/", GLOB_BRACE | GLOB_NOSORT, NULL, &folders);
    char *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char *path = format_string("%s%s", folders.gl_pathv[i], name);
        if (access(path, R_OK) == 0 && count++ == 0)
            found = path;
        else
            free(path);
    }
    globfree(&folders);
    if (count == 1)
        return found;
    free(found);
    return NULL;
}

char *library_find(const char *name, const binary_list *known)
{
    char *path = find_in_run_paths(name, known, DT_RPATH);
    path = path ? path : find_in(name, getenv("LD_LIBRARY_PATH"), "");
    path = path ? path : find_in_run_paths(name, known, DT_RUNPATH);
    path = path ? path : find_in(name, "$ORIGIN:.", known->items[0]->path);
    path = path ? path : find_below(name);
    return path ? path : find_in(name, SYSTEM_FOLDERS, "");
}
