# `mcount top`.

mcount_SOURCES += \
	tool/command/top.c \
	tool/top/browse.c \
	tool/top/browse.h \
	tool/top/caption.c \
	tool/top/caption.h \
	tool/top/draw.c \
	tool/top/draw.h \
	tool/top/held.c \
	tool/top/held.h \
	tool/top/interactive.c \
	tool/top/interactive.h \
	tool/top/listing.c \
	tool/top/listing.h \
	tool/top/plain.c \
	tool/top/plain.h \
	tool/top/rescue.c \
	tool/top/rescue.h \
	tool/top/terminal.c \
	tool/top/terminal.h \
	tool/top/watch.c \
	tool/top/watch.h
