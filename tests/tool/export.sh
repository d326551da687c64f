# shellcheck shell=bash
# The profiles that the tests of `mcount export` share.
# shellcheck source=tests/tool/common.sh
source "$SOURCE/tests/tool/common.sh"

# shellcheck disable=SC2034
FORMATS=(folded callgrind pprof svg html firefox chrome speedscope)

# shop.pprof: one second of CPU time in two processes, with calls, memory, labels and markers.
make_shop() {
    seq -f 'statement(%g);' 30 >shop.c
    make_profile shop.pprof <"$SOURCE/tests/fixtures/shop.profile"
}

# queue.pprof: one second of two threads that share a lock, and of an idle one.
make_queue() {
    make_profile queue.pprof <"$SOURCE/tests/fixtures/queue.profile"
}

# locks.pprof: four locks, of which two have a known holder.
make_locks() {
    make_profile locks.pprof <"$SOURCE/tests/fixtures/locks.profile"
}

# spike.pprof: two processes' heaps over one second. The first has 50 MB, and for a while 250.
make_spike() {
    make_profile spike.pprof <"$SOURCE/tests/fixtures/spike.profile"
}

# hostile.pprof: 45 ms under names that would break a format that took them for its own syntax.
make_hostile() {
    make_profile hostile.pprof <"$SOURCE/tests/fixtures/hostile.profile"
}

# tangle.pprof: one thread whose samples overlap, and whose spans do so without nesting.
make_tangle() {
    make_profile tangle.pprof <"$SOURCE/tests/fixtures/tangle.profile"
}

make_empty() {
    make_profile empty.pprof <<<"type cpu nanoseconds"
}

# mcount.pprof: a real run of checkout.c.
record_checkout() {
    build checkout.c -g
    MCOUNT_ALLOC_BYTES=1 mcount run --alloc --timeline -- ./a.out
}

# export_to FILE FORMAT ARGUMENTS...: with nothing to complain of.
export_to() {
    mcount export -o "$1" --format "${@:2}"
    expect_silence
}

# read_trace boxes|self FILE: see read_trace.py.
read_trace() {
    try 0 python3 "$SOURCE/tests/tool/read_trace.py" "$@"
}

# node_tool NAME: the path of a program that package.json lists.
node_tool() {
    [[ -x $SOURCE/node_modules/.bin/$1 ]] || fail "$1 is missing: run scripts/npm-packages"
    echo "$SOURCE/node_modules/.bin/$1"
}
