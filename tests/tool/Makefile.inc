# The tests of the mcount command. The extended ones need the packages of that name.

tool_tests =
tool_extended_tests =

EXTRA_DIST += $(tool_tests) $(tool_extended_tests) tests/tool/common.sh tests/tool/make_profile.py

tool_tests += tests/tool/export.test
tool_extended_tests += tests/tool/export_firefox.test tests/tool/export_html.test \
	tests/tool/export_readers.test
EXTRA_DIST += tests/browser tests/tool/export.sh
