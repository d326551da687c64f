/* Every use of <mcount.h>, in C that is C++ too. */
#include <mcount.h>

int main(int count, char **words)
{
    const char *path = words[count];
    mcount_pause();
    mcount_resume();
    mcount_reset();
    mcount_rotate(path);
    return mcount_dump(path);
}
