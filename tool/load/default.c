#include "tool/load/default.h"

#include "gmon/gmon.h"
#include "tool/format/pprof_read.h"
#include "tool/load/file.h"
#include "tool/model/build.h"

#include <string.h>
#include <sys/stat.h>

#define GMON_OUT "gmon.out"

/* Files further apart are of two runs, even with one pid: in a container, every run may get it. */
static const int64_t same_run_ns = INT64_C(2000000000);

static int64_t modified_ns(const struct stat *status)
{
    return status->st_mtim.tv_sec * INT64_C(1000000000) + status->st_mtim.tv_nsec;
}

/* A run that writes both files may write gmon.out last, and puts its pid in both. */
static bool have_same_pid(void)
{
    struct bytes gmon = {0};
    struct bytes pprof = {0};
    struct error error;
    struct profile *profile = profile_new();
    uint32_t pid = 0;
    if (file_read(GMON_OUT, &gmon, &error) && gmon.size >= GMON_HEADER_BYTES &&
        gmon_spare_bytes(gmon.data))
        memcpy(&pid, gmon_spare_bytes(gmon.data), sizeof pid);
    bool is_same = pid != 0 && file_read(DEFAULT_PROFILE, &pprof, &error) &&
                   pprof_read(profile, pprof.data, pprof.size, NULL, &error) &&
                   profile_program_of(profile, pid)[0];
    profile_free(profile);
    free(pprof.data);
    free(gmon.data);
    return is_same;
}

static const char *choose(void)
{
    struct stat pprof;
    struct stat gmon;
    bool has_pprof = stat(DEFAULT_PROFILE, &pprof) == 0;
    bool has_gmon = stat(GMON_OUT, &gmon) == 0;
    if (!has_pprof && !has_gmon)
        fatal("there is no " DEFAULT_PROFILE " or " GMON_OUT
              " here; make one with 'mcount run -- PROGRAM'");
    if (!has_pprof || !has_gmon)
        return has_pprof ? DEFAULT_PROFILE : GMON_OUT;
    int64_t lead = modified_ns(&gmon) - modified_ns(&pprof);
    if (lead < 0 || !S_ISREG(gmon.st_mode) || (lead < same_run_ns && have_same_pid()))
        return DEFAULT_PROFILE;
    warn("reading " GMON_OUT ", which is from a later run than " DEFAULT_PROFILE);
    return GMON_OUT;
}

const char *default_profile(void)
{
    static const char *chosen;
    chosen = chosen ? chosen : choose();
    return chosen;
}
