# shellcheck shell=bash
# What the tests of the whole-process profile share. They read it with the mcount command that the
# Makefile names in READER, which for a cross build is one built for this machine.
# shellcheck source=tests/harness.sh
source "$SOURCE/tests/harness.sh"

# musl-gcc leaves out the index to the unwind data unless it is asked.
is_glibc || LINK_FLAGS+=("-Wl,--eh-frame-hdr")
[[ $ARCH != riscv64 ]] || LINK_FLAGS+=(-fasynchronous-unwind-tables)

# record [ARGUMENTS...]: run, with stacks on.
record() {
    MCOUNT_PPROF=whole.pprof run "$@"
}

needs_whole_stacks() {
    [[ $ARCH != armhf ]] || skip "no unwind data"
}

# For a walk that starts in the C library, or passes through it.
needs_unwind_data_in_libc() {
    needs_whole_stacks
    needs_glibc
    [[ $ARCH != riscv64 ]] || skip "its C library has little unwind data"
}

# read_stacks [TYPE [FILE...]]: for the functions below.
read_stacks() {
    local type=${1:-cpu}
    if (($# < 2)); then
        expect_fresh whole.pprof
        set -- "$type" whole.pprof
    fi
    "$READER" export --format folded --sample "$@" 2>../reader | sed 's/^/;/; s/ \([0-9]*\)$/; \1/' >../stacks ||
        fail "$(cat ../reader)"
}

# weight PATTERN: of the stacks that match, each written as ;outer;inner;
weight() {
    sed 's/ [0-9]*$//' ../stacks | matching -nE -- "$1" | cut -d : -f 1 |
        awk 'BEGIN { while ((getline line <"../stacks") > 0) { n = split(line, word); of[++i] = word[n] } }
             { sum += of[$1] } END { printf "%.0f", sum }'
}

with_stacks() {
    ("$@") || fail "$(sort -t ' ' -k 2 -nr ../stacks | head -n 20 | cut -c -400)"
}

# expect_weight PATTERN WEIGHT...
expect_weight() {
    while (($#)); do
        with_stacks expect_equal "weight of $1" "$(weight "$1")" "$2"
        shift 2
    done
}

# expect_time PATTERN SECONDS...: with the bounds of expect_seconds.
expect_time() {
    while (($#)); do
        with_stacks expect_between "ns in $1" "$(weight "$1")" "0.65e9 * $2" "1.3e9 * $2"
        shift 2
    done
}

# expect_share PATTERN LEAST MOST: of all the weight.
expect_share() {
    with_stacks expect_between "share of $1" "$(weight "$1") / $(weight .)" "$2" "$3"
}

# query FILTER REPORT OPTIONS...: what jq makes of the report.
query() {
    "$READER" report --format json "${@:2}" | jq -cr "$1"
}
