# shellcheck shell=bash
# Builds programs against a staged install, runs them, and reads their profiles with stock gprof.
#
# A test file sources this, defines test_* functions and ends with run_tests. Each runs in an empty
# folder of its own, and fails at its first failing command. ONLY=name runs just that one.
# The Makefile sets SOURCE, BUILD, INCLUDEDIR, LIBDIR, ARCH, CC, GPROF and EMULATOR.

PROGRAMS=$SOURCE/tests/programs
read -ra COMPILER <<<"$CC"
read -ra EMULATE <<<"${EMULATOR-}"
read -ra LINK_FLAGS <<<"${TEST_LDFLAGS-}"
readonly SKIPPED=77

fail() {
    echo "$*" >&2
    exit 1
}

# For a test that does not apply to this target. A missing tool is a failure instead.
skip() {
    echo "$*" >&2
    exit "$SKIPPED"
}

needs_real_kernel() {
    ((${#EMULATE[@]} == 0)) || skip "under an emulator"
}

is_glibc() {
    echo '#include <limits.h>' | "${COMPILER[@]}" -dM -E - | grep -c __GLIBC__ >/dev/null
}

is_clang() {
    "${COMPILER[@]}" -dM -E - </dev/null | grep -c __clang__ >/dev/null
}

needs_glibc() {
    is_glibc || skip "glibc only"
}

# For a program that is linked with -pg alone.
needs_glibcs_hook() {
    needs_glibc
    [[ $ARCH != armhf ]] || ! is_clang || skip "glibc has no hook for this compiler"
}

needs_host_tools() {
    [[ -z ${TEST_FOREIGN-} ]] || skip "needs the host's own compiler and C library"
}

needs_arch() {
    [[ " $* " == *" $ARCH "* ]] || skip "for $* only"
}

# compile SOURCE [FLAGS...]: with no -pg and no runtime, into a.out unless the flags say otherwise.
compile() {
    local file=$1 output=(-o a.out)
    shift
    [[ $file == */* ]] || file=$PROGRAMS/$file
    [[ " $* " != *" -o "* ]] || output=()
    "${COMPILER[@]}" -O1 -fno-inline -pthread -D_GNU_SOURCE -I"$PROGRAMS" -I"$INCLUDEDIR" \
        "$file" "${output[@]}" "$@" "${LINK_FLAGS[@]}"
}

# link SOURCE [FLAGS...]: the same, with the runtime.
link() {
    local path=("-Wl,-rpath,$LIBDIR")
    [[ " $* " != *" -static"* ]] || path=()
    compile "$@" -L"$LIBDIR" -lmcount "${path[@]}"
}

# build SOURCE [FLAGS...]: as a user would.
build() {
    link "$@" -pg
}

# build_library FILE [FLAGS...]
build_library() {
    mkdir -p "$(dirname "$1")"
    build library.c -shared -fPIC -o "$@"
}

# try STATUS COMMAND...: leaves the output in ../out and ../err. STATUS may name a signal.
try() {
    local expected=$1 status=0
    shift
    [[ $expected != SIG* ]] || expected=$((128 + $(kill -l "$expected")))
    { timeout --foreground -s KILL "${TIMEOUT:-120}" "$@" >../out 2>../err || status=$?; } 2>/dev/null
    sed -i '/^qemu: uncaught target signal/d; /^timeout: the monitored command dumped/d' ../err
    ((status == expected)) || fail "$*: status $status, expected $expected: $(cat ../out ../err)"
}

# run_to STATUS [ARGUMENTS...]: runs a.out, with PRELOAD if that is set.
run_to() {
    local expected=$1 preload=()
    shift
    if [[ -n ${PRELOAD-} ]]; then
        preload=("LD_PRELOAD=$PRELOAD")
        ((${#EMULATE[@]} == 0)) || preload=("QEMU_SET_ENV=LD_PRELOAD=$PRELOAD")
    fi
    try "$expected" env --default-signal "${preload[@]}" "${EMULATE[@]}" ./a.out "$@"
}

# run [ARGUMENTS...]: it must succeed, and nothing may be printed on standard error.
run() {
    run_to 0 "$@"
    expect_silence
}

output() {
    cat ../out
}

expect_equal() {
    [[ $2 == "$3" ]] || fail "$1: got '$2', expected '$3'"
}

expect_output() {
    expect_equal output "$(output)" "$1"
}

expect_silence() {
    expect_equal "standard error" "$(cat ../err)" ""
}

# expect_message PATTERN: standard error is one line of the runtime's, and it matches.
expect_message() {
    [[ $(wc -l <../err) == 1 && $(cat ../err) =~ ^libmcount:\ .*$1 ]] ||
        fail "standard error: got '$(cat ../err)', expected one line with '$1'"
}

# expect_files NAME...: the folder holds these and no others, hidden ones included.
expect_files() {
    expect_equal files "$(find . -mindepth 1 -maxdepth 1 -printf '%P\n' | sort | xargs -d '\n')" \
        "$(printf '%s\n' "$@" | sort | xargs -d '\n')"
}

# read_profile [BINARY [FILE...]]: for the expect_* functions below.
read_profile() {
    "$GPROF" -b -q "${@:-a.out}" | awk -f "$SOURCE/tests/graph.awk" >../profile
}

figure() {
    awk -v key="$*" '{ value = $NF; NF-- } $0 == key { sum += value } END { printf "%.15g", sum }' \
        ../profile
}

# expect_calls FUNCTION COUNT...
expect_calls() {
    while (($#)); do
        expect_equal "calls of $1" "$(figure calls "$1")" "$2"
        shift 2
    done
}

expect_arc() {
    expect_equal "calls from $1 to $2" "$(figure arc "$1" "$2")" "$3"
}

expect_between() {
    awk "BEGIN { exit !($2 >= $3 && $2 <= $4) }" || fail "$1: got $2, expected $3 to $4"
}

# expect_seconds FUNCTION SECONDS: of its own CPU time, within what sampling on a busy machine allows.
expect_seconds() {
    expect_between "seconds in $1" "$(figure seconds "$1")" "0.65 * $2" "1.3 * $2"
}

# wait_until COMMAND...
wait_until() {
    local tries
    for ((tries = 0; tries < 600; tries++)); do
        "$@" && return
        sleep 0.05
    done
    fail "gave up waiting for: $*"
}

run_tests() {
    local name scratch status number=0
    unset "${!MCOUNT_@}" "${!OMPI_@}" "${!PMI@}" "${!SLURM_@}" GMON_OUT_PREFIX
    export LC_ALL=C
    ulimit -S -c 0
    for name in $(compgen -A function "test_${ONLY-}"); do
        scratch=$(mktemp -d)
        mkdir "$scratch/work"
        (
            set -euo pipefail
            cd "$scratch/work"
            "$name"
        ) >"$scratch/log" 2>&1 </dev/null
        status=$?
        number=$((number + 1))
        case $status in
        0) echo "ok $number ${name#test_}" ;;
        "$SKIPPED") echo "ok $number ${name#test_} # SKIP $(tail -n 1 "$scratch/log")" ;;
        *)
            echo "not ok $number ${name#test_}"
            sed 's/^/# /' "$scratch/log"
            ;;
        esac
        chmod -R u+rwx "$scratch"
        rm -rf "$scratch"
    done
    echo "1..$number"
}
