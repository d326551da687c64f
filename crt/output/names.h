/* What this process's files are called; docs/formats.md has the rules.
 * Failure is a negative error number. Context: anywhere, but for names_start. */
#ifndef CRT_OUTPUT_NAMES_H
#define CRT_OUTPUT_NAMES_H

#include "libmcount/base/text.h"
#include "libmcount/module/module.h"

#include <limits.h>

/* What all the files of one writing share. */
struct names {
    char base[PATH_MAX]; /* the executable's file, before any suffix */
    const char *name;    /* the file name within `base` */
    char suffix[64];     /* for the MPI rank and for a forked child */
    bool has_pid;        /* in either part */
    /* The file is in the folder of `mcount run`. Processes of several users share that folder and
     * cannot read each other's stamps, so the suffix ends in a time that makes the name unique. */
    bool is_for_run;
};

struct mpi_job {
    bool exists;
    uint64_t rank;
    uint64_t size; /* 0 if it is unknown */
};

void names_start(bool trusts_environment);

/* In a forked child. */
void names_after_fork(void);

struct mpi_job names_job(void);

/* Whether this process is a forked child of the one that started. */
bool names_is_child(void);

/* `path` is the one that the program asked for. If it is NULL, `pattern` decides; an empty pattern
 * means gmon.out's usual name. */
int names_resolve(struct names *names, const char *path, const char *pattern);

/* Sets `path` to that of `name` in the folder of these files. More can be added to the result. */
struct text names_in_folder(char path[PATH_MAX], const struct names *names, const char *name);

/* Whether the two would give the executable the same file. */
bool names_clash(const struct names *a, const struct names *b);

/* Adds to the name, before its suffix. */
void names_add_ending(struct names *names, const char *ending);

/* The path of a module's file; the whole-process profile is named like the executable's.
 * `exec_number` is 0, or numbers a program that exec replaced. */
int names_of_file(char path[PATH_MAX], const struct names *names, const struct module *module,
                  unsigned exec_number);

#endif
