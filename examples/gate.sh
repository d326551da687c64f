#!/bin/sh
# gate.sh BASE BUILD WORKLOAD: fails if the checkout makes more calls than the commit BASE does.
# BUILD and WORKLOAD are shell commands, which run at the top of each version. The status is 1 for a
# regression and 2 for trouble. The results are left in the folder profile-gate.
set -eu
base=$1 build=$2 workload=$3
cd "$(git rev-parse --show-toplevel)"
results=$PWD/profile-gate
old=$(mktemp -d)
trap 'rm -rf "$old"; git worktree prune' EXIT
rm -rf "$results"
mkdir "$results"

# record FOLDER FILE
record() (
    cd "$1" && sh -c "$build" && mcount run --hz 0 -o "$results/$2" -- sh -c "$workload"
)

# compare FORMAT [OPTIONS...]
compare() {
    mcount diff --sample calls --format "$@" "$results/old.pprof" "$results/new.pprof"
}

git worktree add --quiet --detach "$old" "$base" || exit 2
record "$old" old.pprof || exit 2
record . new.pprof || exit 2
compare html >"$results/diff.html"
compare markdown --fail-over 2% --fail-over-total 5% >"$results/comment.md"
