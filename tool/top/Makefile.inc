# `mcount top`.

mcount_SOURCES += \
	tool/command/top.c \
	tool/top/browse.c \
	tool/top/browse.h \
	tool/top/caption.c \
	tool/top/caption.h \
	tool/top/draw.c \
	tool/top/draw.h \
	tool/top/captured_stderr.c \
	tool/top/captured_stderr.h \
	tool/top/interactive.c \
	tool/top/interactive.h \
	tool/top/listing.c \
	tool/top/listing.h \
	tool/top/plain.c \
	tool/top/plain.h \
	tool/top/restore.c \
	tool/top/restore.h \
	tool/top/terminal.c \
	tool/top/terminal.h \
	tool/top/monitor.c \
	tool/top/monitor.h
