#include "libmcount/module/path.h"

#include "libmcount/base/sys.h"

#include <fcntl.h>

static bool read_link(struct text *path, const char *link)
{
    static const char deleted[] = " (deleted)";
    long length = SYS(readlinkat, AT_FDCWD, link, path->data, path->size - 1);
    if (length <= 0)
        return false;
    path->data[length] = '\0';
    if (text_ends_with(path->data, deleted))
        path->data[(size_t)length - (sizeof deleted - 1)] = '\0';
    path->length = text_length(path->data);
    return true;
}

/* Unlike /proc/self/maps, this takes no descriptor. It asks about the calling thread, because the
 * process's own folder is empty once main has called pthread_exit; and /proc may know that thread
 * by another number than gettid gives. */
static bool ask_kernel(struct text *path, struct code_range pages)
{
    char thread[48] = "";
    SYS(readlinkat, AT_FDCWD, "/proc/thread-self", thread, sizeof thread - 1);
    char link[96];
    text_format(link, sizeof link, "/proc/%s/map_files/%llx-%llx", text_file_name(thread),
                (unsigned long long)pages.low, (unsigned long long)pages.high);
    return read_link(path, link);
}

void path_of_image(struct text *path, const struct image *image, struct code_range pages)
{
    /* Such a path, as for a memfd, means another file in each process. */
    bool is_descriptor = text_after(image->path, "/proc/") || text_after(image->path, "/dev/fd/");
    if (is_descriptor && ask_kernel(path, pages))
        return;
    if (image->path[0] != '/') {
        if (ask_kernel(path, pages) || (!image->path[0] && read_link(path, "/proc/self/exe")))
            return;
        if (image->path[0] && SYS(getcwd, path->data, path->size) > 0) {
            path->length = text_length(path->data);
            text_add_char(path, '/');
        }
    }
    text_add(path, "%s", image->path);
}
