/* profile.proto, with the chosen type as its default. */
#include "tool/export/export.h"
#include "tool/format/pprof_write.h"

void export_pprof(const struct export_request *request, FILE *out)
{
    struct profile shown = *request->profile;
    shown.default_type = (size_t)(request->type - shown.types.items);
    pprof_write(&shown, out);
}
