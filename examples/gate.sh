#!/bin/sh
# gate.sh BASE BUILD WORKLOAD: fails if the checkout makes more calls than the commit BASE does.
# BUILD and WORKLOAD are shell commands, which run at the top of each version. The status is 1 for a
# regression and 2 for trouble. The results are left in the folder profile-gate.
set -eu
base=$1 build=$2 workload=$3
cd "$(git rev-parse --show-toplevel)"
results=$PWD/profile-gate
old=$(mktemp -d)
trap 'rm -rf "$old"; git worktree prune; git submodule --quiet foreach --recursive git worktree prune || :' EXIT
rm -rf "$results"
mkdir "$results"

# add_submodules OURS COPY: a new worktree has none. Each comes from our own if that has the commit,
# or else from its URL. One that we have left empty stays so.
add_submodules() (
    git -C "$2" -c core.quotePath=false ls-files --stage | grep '^160000 ' |
        while read -r _ commit _ path; do
            if git --git-dir="$1/$path/.git" cat-file -e "$commit" 2>/dev/null; then
                git -C "$1/$path" worktree add --quiet --detach "$2/$path" "$commit" &&
                    add_submodules "$1/$path" "$2/$path"
            elif [ -z "$(find "$1/$path" -prune -type d -empty 2>/dev/null)" ]; then
                git -C "$2" submodule --quiet update --init --recursive -- "$path"
            fi </dev/null || exit
        done
)

# record FOLDER FILE
record() (
    cd "$1" && sh -c "$build" && mcount run --hz 0 -o "$results/$2" -- sh -c "$workload"
)

# compare FORMAT [OPTIONS...]
compare() {
    mcount diff --sample calls --format "$@" "$results/old.pprof" "$results/new.pprof"
}

git worktree add --quiet --detach "$old" "$base" || exit 2
add_submodules "$PWD" "$old" || exit 2
record "$old" old.pprof || exit 2
record . new.pprof || exit 2
compare html >"$results/diff.html"
compare markdown --fail-over 2% --fail-over-total 5% >"$results/comment.md"
