# shellcheck shell=bash
# Builds programs against a staged install, runs them, and reads their profiles with stock gprof.
#
# A test file sources this, defines test_* functions and ends with run_tests. Each runs in an empty
# folder of its own. ONLY=name runs just those whose names start so, and KEEP=1 keeps the folder of
# each that fails. TEST_PATCH=yes runs them with MCOUNT_PATCH=on, and TEST_CLOCK=tick on the tick.
#
# A test fails if any of its commands does, also inside $(...), <(...) or a subshell. The shell makes
# an exception for conditions, `! command` and the left side of && and ||, and for all that they
# call. So write a check as a plain command, or end it with `|| fail MESSAGE`.
#
# The Makefile sets SOURCE, BUILD, INCLUDEDIR, LIBDIR, ARCH, CC, GPROF and EMULATOR.

PROGRAMS=$SOURCE/tests/programs
read -ra COMPILER <<<"$CC"
read -ra EMULATE <<<"${EMULATOR-}"
read -ra LINK_FLAGS <<<"${TEST_LDFLAGS-}"
RESULTS= # The running test's own folder. Files there let a subshell give the verdict.

# log_failure MESSAGE: with the lines of the tests that led here.
log_failure() {
    local depth
    {
        echo "$1"
        for ((depth = 2; depth < ${#FUNCNAME[@]}; depth++)); do
            [[ ${FUNCNAME[depth]} != run_test ]] || break
            echo "    at ${BASH_SOURCE[depth]##*/}:${BASH_LINENO[depth - 1]} in ${FUNCNAME[depth]}"
        done
    } >>"$RESULTS/failures"
}

fail() {
    if [[ -z $RESULTS ]]; then
        echo "Bail out! $*"
        exit 1
    fi
    log_failure "$*"
    exit 1
}

# command_failed STATUS COMMAND: the ERR trap. In $(writer | head), the writer may die of SIGPIPE.
command_failed() {
    (($1 == 128 + 13 && BASH_SUBSHELL > 1)) || log_failure "status $1 from: $2"
}

# For a test that does not apply to this target. A missing tool is a failure instead. So is a skip
# after a program has run, which would report checks that were made as not made: split such a test.
skip() {
    [[ ! -e $RESULTS/has_run ]] || fail "skipped halfway: $*"
    ((BASH_SUBSHELL == 1)) || fail "skipped in a subshell: $*"
    echo "$*" >"$RESULTS/skipped"
    exit 0
}

# matching GREP ARGUMENTS...: grep, for which no match is no failure. A missing file still is one.
matching() {
    grep "$@" || (($? == 1))
}

has_real_kernel() {
    ((${#EMULATE[@]} == 0))
}

needs_real_kernel() {
    has_real_kernel || skip "under an emulator"
}

# Whether the kernel permits it is asked without the runtime, so that a fault of ours causes no skip.
needs_task_clock() {
    needs_real_kernel
    [[ ${MCOUNT_CLOCK-} != tick ]] || skip "the clock is set to the tick"
    compile clocks.c -o ../probe
    [[ $(../probe is_permitted) == yes ]] || skip "this system refuses the task clock"
}

compiler_defines() {
    local macros
    macros=$("${COMPILER[@]}" -dM -E - <<<'#include <limits.h>') || fail "cannot run ${COMPILER[*]}"
    [[ $macros == *"#define $1 "* ]]
}

is_glibc() {
    compiler_defines __GLIBC__
}

is_clang() {
    compiler_defines __clang__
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
    local name
    for name; do
        [[ -d $SOURCE/libmcount/arch/$name ]] || fail "$name is no CPU of ours"
    done
    [[ " $* " == *" $ARCH "* ]] || skip "for $* only"
}

patching() {
    needs_arch x86_64
    export MCOUNT_PATCH=on
}

# Whether the result of these flags depends on nothing in the test's folder, and is one file.
are_plain_flags() {
    local flag
    for flag; do
        case $flag in
        -O? | -pg | -[Dfm]* | -static* | -shared | -pie | -no-pie | -rdynamic | -lm | -lmcount) ;;
        "-L$LIBDIR" | "-Wl,-rpath,$LIBDIR") ;;
        *) return 1 ;;
        esac
    done
}

# compile SOURCE [FLAGS...]: with no -pg and no runtime, into a.out unless the flags say otherwise.
# Many tests build the same program, so it is kept in a folder that `make stage` empties.
compile() {
    local file=$1 output=a.out flags=() kept=
    [[ $file == */* ]] || file=$PROGRAMS/$file
    while shift && (($#)); do
        if [[ $1 == -o ]]; then
            output=$2
            shift
        else
            flags+=("$1")
        fi
    done
    local command=("${COMPILER[@]}" -O1 -fno-inline -pthread -D_GNU_SOURCE -I"$PROGRAMS"
        -I"$INCLUDEDIR" "$file" "${flags[@]}" -ldl "${LINK_FLAGS[@]}")
    if [[ $file == "$SOURCE"/* ]] && are_plain_flags "${flags[@]}"; then
        kept=$BUILD/test-programs/$(md5sum <<<"${command[*]}" | cut -c -32)
    fi
    if [[ -e $kept ]]; then
        cp --remove-destination "$kept" "$output"
        return
    fi
    "${command[@]}" -o "$output" || return
    [[ -z $kept ]] || { cp "$output" "$kept.$BASHPID" && mv "$kept.$BASHPID" "$kept"; }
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
    : >"$RESULTS/has_run"
    { timeout -v --foreground -s KILL "${TIMEOUT:-120}" "$@" >../out 2>../err || status=$?; } 2>/dev/null
    ! grep -q '^timeout: sending signal' ../err || fail "$*: did not end: $(cat ../out ../err)"
    sed -i '/^qemu: uncaught target signal/d; /^timeout: the monitored command dumped/d' ../err
    ((status == expected)) || fail "$*: status $status, expected $expected: $(cat ../out ../err)"
}

# run_to STATUS [ARGUMENTS...]: runs a.out, with PRELOAD if that is set.
run_to() {
    local expected=$1 preload=()
    shift
    if [[ -n ${PRELOAD-} ]]; then
        preload=("LD_PRELOAD=$PRELOAD")
        has_real_kernel || preload=("QEMU_SET_ENV=LD_PRELOAD=$PRELOAD")
    fi
    echo >"$RESULTS/last_run"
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

# expect_fresh FILE: it is not left over from before a.out was last run.
expect_fresh() {
    [[ -e $1 && ! $1 -ot $RESULTS/last_run ]] || fail "the last run did not write $1"
}

# expect_undisturbed SOURCE SCENARIO [FLAGS...]: it prints the same as it does unprofiled.
expect_undisturbed() {
    compile "$1" "${@:3}"
    run "$2"
    [[ -s ../out ]] || fail "$2 printed nothing to compare"
    mv ../out ../unprofiled
    build "$1" "${@:3}"
    run "$2"
    diff ../unprofiled ../out
    expect_fresh gmon.out
}

# read_profile [BINARY [FILE...]]: for the expect_* functions below.
read_profile() {
    (($# > 1)) || expect_fresh gmon.out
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

# expect_between TITLE VALUE LEAST MOST: each is a number, or arithmetic on numbers.
expect_between() {
    local arithmetic='^([-+*/() .]|[0-9]e?)+$' term
    for term in "$2" "$3" "$4"; do # awk would take a word for 0
        [[ $term =~ $arithmetic ]] || fail "$1: '$term' is no number"
    done
    awk "BEGIN { value = $2; exit value ~ /nan|inf/ || value < ($3) || value > ($4) }" ||
        fail "$1: got $2, expected $3 to $4"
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

# run_test NUMBER NAME: prints its result in the Test Anything Protocol.
run_test() {
    local scratch status
    scratch=$(mktemp -d) || exit
    local RESULTS=$scratch/results
    mkdir "$scratch/work" "$RESULTS"
    (
        set -Eeuo pipefail
        shopt -s inherit_errexit
        trap 'command_failed $? "$BASH_COMMAND"' ERR
        cd "$scratch/work"
        "test_$2"
    ) >"$RESULTS/log" 2>&1 </dev/null
    status=$?
    if ((status != 0)) || [[ -e $RESULTS/failures ]]; then
        [[ -e $RESULTS/failures ]] || echo "ended with status $status" >"$RESULTS/failures"
        echo "not ok $1 $2"
        awk '{ print "#   " $0 }' "$RESULTS/log" "$RESULTS/failures"
        if [[ ${KEEP:-0} != 0 ]]; then
            echo "#   kept in $scratch/work"
            return
        fi
    elif [[ -e $RESULTS/skipped ]]; then
        echo "ok $1 $2 # SKIP $(cat "$RESULTS/skipped")"
    else
        echo "ok $1 $2"
    fi
    chmod -R u+rwx "$scratch"
    rm -rf "$scratch"
}

run_tests() {
    local names name number=0
    unset "${!MCOUNT_@}" "${!OMPI_@}" "${!PMI@}" "${!SLURM_@}" GMON_OUT_PREFIX
    [[ -z ${TEST_PATCH-} ]] || export MCOUNT_PATCH=on
    [[ -z ${TEST_CLOCK-} ]] || export MCOUNT_CLOCK=$TEST_CLOCK
    export LC_ALL=C
    ulimit -S -c 0
    name=$(grep -o '^test_[[:alnum:]_]*()' "$0" | sort | uniq -d)
    [[ -z $name ]] || fail "$0 defines $name twice"
    names=$(compgen -A function "test_${ONLY-}") || fail "$0 has no test_${ONLY-}*"
    for name in $names; do
        run_test $((++number)) "${name#test_}"
    done
    echo "1..$number"
}
