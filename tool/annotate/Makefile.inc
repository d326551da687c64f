# A function's lines and instructions, with their weights.

mcount_SOURCES += \
	tool/annotate/builds.c \
	tool/annotate/disassemble.c \
	tool/annotate/instructions.c \
	tool/annotate/lines.c \
	tool/annotate/listing.c \
	tool/annotate/listing_json.c \
	tool/annotate/listing_text.c \
	tool/annotate/source_text.c \
	tool/annotate/tail_calls.c \
	tool/command/annotate.c
