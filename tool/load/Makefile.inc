# From files to a profile with names.

mcount_SOURCES += \
	tool/load/allocator.c \
	tool/load/checkpoint.c \
	tool/load/default.c \
	tool/load/file.c \
	tool/load/gmon.c \
	tool/load/libraries.c \
	tool/load/loader.c \
	tool/load/perf_map.c
