# From addresses to names and lines.

mcount_SOURCES += \
	tool/symbol/binaries.c \
	tool/symbol/binary.c \
	tool/symbol/code.c \
	tool/symbol/debug_file.c \
	tool/symbol/debug_names.c \
	tool/symbol/demangle.c \
	tool/symbol/emitted.c \
	tool/symbol/expand.c \
	tool/symbol/extent.c \
	tool/symbol/fetch.c \
	tool/symbol/source_map.c \
	tool/symbol/symbolizer.c \
	tool/symbol/symbols.c \
	tool/symbol/unwind_index.c
