# The formats of `mcount export`.

mcount_SOURCES += \
	tool/command/export.c \
	tool/export/boxes.c \
	tool/export/callgrind.c \
	tool/export/chrome.c \
	tool/export/diff_svg.c \
	tool/export/events.c \
	tool/export/firefox.c \
	tool/export/firefox_tables.c \
	tool/export/folded.c \
	tool/export/heaps.c \
	tool/export/html.c \
	tool/export/diff_html.c \
	tool/export/html_code.c \
	tool/export/html_data.c \
	tool/export/html_instructions.c \
	tool/export/lanes.c \
	tool/export/origin.c \
	tool/export/paths.c \
	tool/export/pprof.c \
	tool/export/speedscope.c \
	tool/export/svg.c \
	tool/export/trace.c \
	tool/export/tracks.c \
	tool/export/threads.c

# The report's page, with its styles and scripts, as the bytes of a C array.
html_folder = $(srcdir)/tool/export/html
nodist_mcount_SOURCES += tool/export/page.inc
BUILT_SOURCES += tool/export/page.inc
CLEANFILES += tool/export/page.inc tool/export/page.bundle
EXTRA_DIST += tool/export/html eslint.config.js package.json package-lock.json

tool/export/page.bundle: $(wildcard $(html_folder)/*)
	$(AM_V_GEN)$(MKDIR_P) tool/export && LC_ALL=C $(AWK) -v folder='$(html_folder)' \
		-f $(html_folder)/bundle.awk $(html_folder)/page.html >$@.new && mv $@.new $@

tool/export/page.inc: tool/export/page.bundle
	$(AM_V_GEN)od -A n -v -t u1 $< | sed 's/[0-9][0-9]*/&,/g' >$@.new && mv $@.new $@
