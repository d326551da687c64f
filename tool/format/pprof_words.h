/* The beginnings of the comments in docs/pprof.md, for the reader and the writer. */
#ifndef TOOL_FORMAT_PPROF_WORDS_H
#define TOOL_FORMAT_PPROF_WORDS_H

#define COMMENT_FORMAT "#mcount format "
#define COMMENT_PROCESS "#mcount process "
#define COMMENT_LOSS "not recorded: "

enum { CONVENTIONS_VERSION = 1 };

#endif
