#include "libmcount/base/message.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/lock.h"
#include "libmcount/base/run_status.h"
#include "libmcount/base/text.h"

#include <limits.h>
#include <unistd.h>

#define TIMEOUT_NS (200 * NS_PER_MS)

static struct sys_file standard_error;
static struct lock line_lock;
static char line[PIPE_BUF]; /* what a pipe takes whole, and without waiting once it has room */

static THREAD_LOCAL bool is_postponing;
static char postponed[PIPE_BUF];
static size_t postponed_length;

void message_start(void)
{
    sys_describe_fd(STDERR_FILENO, &standard_error);
}

/* If a sandbox forbids statx, the message is printed anyway: it may be the only explanation of a
 * missing profile. */
static bool standard_error_is_unchanged(void)
{
    struct sys_file now;
    int result = sys_describe_fd(STDERR_FILENO, &now);
    return result == 0 ? sys_same_file(&now, &standard_error) : result != -EBADF;
}

static void print(const char *lines, size_t length)
{
    if (!is_postponing && standard_error_is_unchanged()) {
        sys_write_all(STDERR_FILENO, lines, length, TIMEOUT_NS);
    } else if (is_postponing && length <= sizeof postponed - postponed_length) {
        __builtin_memcpy(postponed + postponed_length, lines, length);
        STORE(postponed_length, postponed_length + length);
    }
}

void message_postpone(bool postpones)
{
    is_postponing = postpones;
}

void message_catch_up(void)
{
    if (LOAD(postponed_length) == 0)
        return;
    lock_take(&line_lock);
    if (!is_postponing)
        print(postponed, EXCHANGE(postponed_length, 0));
    lock_release(&line_lock);
}

void message_after_fork(void)
{
    postponed_length = 0;
}

void message(const char *format, ...)
{
    lock_take(&line_lock);
    struct text text = text_in(line, sizeof line);
    text_add(&text, "libmcount: ");
    if (run_status_program())
        text_add(&text, "%s: ", run_status_program());
    const char *words = line + text.length;
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);

    for (size_t i = 0; i < text.length; i++)
        if ((unsigned char)line[i] < ' ' || line[i] == '\x7f')
            line[i] = '?';
    if (!run_status_message(words)) {
        line[text.length] = '\n';
        print(line, text.length + 1);
    }
    lock_release(&line_lock);
}

const char *message_for_error(int error)
{
    switch (error) {
    case EACCES: return "Permission denied";
    case EAGAIN: return "Resource temporarily unavailable";
    case EBADF: return "Bad file descriptor";
    case EBUSY: return "Device or resource busy";
    case EDQUOT: return "Disk quota exceeded";
    case EEXIST: return "File exists";
    case EFBIG: return "File too large";
    case EILSEQ: return "Invalid or incomplete multibyte or wide character";
    case EINVAL: return "Invalid argument";
    case EIO: return "Input/output error";
    case EISDIR: return "Is a directory";
    case ELOOP: return "Is a symbolic link, or lies behind a loop of them";
    case EMFILE: return "Too many open files";
    case ENAMETOOLONG: return "File name too long";
    case ENFILE: return "Too many open files in system";
    case ENODEV: return "No such device";
    case ENOENT: return "No such file or directory";
    case ENOMEM: return "Cannot allocate memory";
    case ENOSPC: return "No space left on device";
    case ENOSYS: return "Function not implemented, or forbidden by a sandbox";
    case ENOTDIR: return "Not a directory";
    case ENOTSUP: return "Operation not supported";
    case ENXIO: return "No reader, or no such device";
    case EPERM: return "Operation not permitted, perhaps by a sandbox";
    case EPIPE: return "Broken pipe";
    case EROFS: return "Read-only file system";
    case ESTALE: return "Stale file handle";
    case ETIMEDOUT: return "Timed out waiting for the reader";
    case ETXTBSY: return "Text file busy";
    default: return "Unexpected error from the kernel";
    }
}
