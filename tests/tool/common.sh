# shellcheck shell=bash
# What the tests of the mcount command share, on top of the harness. The Makefile sets BINDIR.
# shellcheck source=tests/harness.sh
source "$SOURCE/tests/harness.sh"

MCOUNT=$BINDIR/mcount
unset COLUMNS NO_COLOR

# mcount ARGUMENTS...: it must succeed. The output is in ../out and ../err, as after `try`.
mcount() {
    try 0 "$MCOUNT" "$@"
}

# refused PATTERN ARGUMENTS...: status 2, no output, and one line that matches.
refused() {
    local pattern=$1
    shift
    try 2 "$MCOUNT" "$@"
    expect_output ""
    expect_complaint "$pattern"
}

# expect_complaint PATTERN: standard error is one line of the command's, and it matches.
expect_complaint() {
    [[ $(wc -l <../err) == 1 && $(cat ../err) =~ ^mcount:\ .*$1 ]] ||
        fail "standard error: got '$(cat ../err)', expected one line with '$1'"
}

# expect_line PATTERN [FILE]: some line of the output matches the extended regular expression.
expect_line() {
    grep -qE -- "$1" "${2:-../out}" || fail "no line matches '$1' in: $(cat "${2:-../out}")"
}

expect_no_line() {
    [[ -s ${2:-../out} ]] || fail "there is no output in which to look for '$1'"
    expect_equal "lines that match '$1'" "$(matching -E -- "$1" "${2:-../out}")" ""
}

# expect_json FILTER VALUE: what jq makes of the output, on one line and without a string's quotes.
expect_json() {
    expect_equal "$1" "$(jq -cr "$1" ../out)" "$2"
}

# make_profile FILE: writes a profile.proto with exact weights, from lines on standard input:
#   type NAME UNIT                      all types first; the first is the default
#   comment TEXT
#   recorded START DURATION             in nanoseconds
#   OUTER;INNER|VALUE...[|KEY=VALUE]... a sample, with a value for each type, and its labels
# A frame is NAME[@MODULE[@FILE@LINE]]. MODULE is "app" if left out, and empty for a label; a NAME
# in brackets has none. A NAME that starts with + is inlined into the one before it. A label whose
# value is all digits is a number. \xNN stands for a byte anywhere. After LINE, @START gives the
# line on which the function begins, and then @SYMBOL its system name.
make_profile() {
    python3 "$SOURCE/tests/tool/make_profile.py" >"$1"
}

TOOL_PROGRAMS=$SOURCE/tests/tool/programs

# build_work [FLAGS...]: tests/tool/programs/work.c, optimised and with debug data.
build_work() {
    build "$TOOL_PROGRAMS/work.c" -O2 -finline -g "$@"
}

# expect_field FUNCTION FIELD VALUE: in a JSON report, of all the functions with that name.
expect_field() {
    expect_json "[.functions[] | select(.name == \"$1\").$2] | join(\" \")" "$3"
}

# address_of SYMBOL [BINARY]
address_of() {
    nm "${2:-a.out}" | awk -v name="$1" '$3 == name { print "0x" $1 }' | grep . ||
        fail "${2:-a.out} has no symbol $1"
}

# The FORMAT for make_gmon that this CPU has.
native_format() {
    [[ $ARCH == *64 ]] && echo '=Q' || echo '=I'
}

# into_closed_pipe COMMAND...: SIGPIPE must end it in silence. Its first line is the output.
into_closed_pipe() {
    local status=0
    "$@" 2>../err | head -n 1 >../out || status=$?
    expect_equal status "$status" $((128 + $(kill -l PIPE)))
    expect_silence
}

# make_gmon FORMAT RECORD...: see make_gmon.py.
make_gmon() {
    python3 "$SOURCE/tests/tool/make_gmon.py" "$@" >gmon.out
}

# on_terminal COLUMNS LINES ARGUMENTS...: like `mcount`, with all that it shows in ../out.
on_terminal() {
    TERM=${TERMINAL:-xterm} try 0 python3 "$SOURCE/tests/tool/on_terminal.py" "$1" "$2" "$MCOUNT" "${@:3}"
}
