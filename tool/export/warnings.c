#include "tool/export/warnings.h"

#include "tool/base/message.h"

static struct keys kept;

static void keep(const char *warning)
{
    keys_intern(&kept, warning);
}

void warnings_start_keeping(void)
{
    warn_also(keep);
}

const struct keys *warnings_kept(void)
{
    return &kept;
}
