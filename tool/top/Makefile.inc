# `mcount top`.

mcount_SOURCES += \
	tool/command/top.c \
	tool/top/browse.c \
	tool/top/caption.c \
	tool/top/draw.c \
	tool/top/captured_stderr.c \
	tool/top/interactive.c \
	tool/top/listing.c \
	tool/top/plain.c \
	tool/top/restore.c \
	tool/top/terminal.c \
	tool/top/monitor.c
