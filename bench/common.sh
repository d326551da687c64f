# shellcheck shell=bash
# Shared by the benchmarks: builds the runtime, and works in build/bench.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
LIB=$ROOT/build/native/install/lib
# shellcheck disable=SC2034
RUNTIME=(-L"$LIB" -lmcount "-Wl,-rpath,$LIB")

"$ROOT/scripts/packages" build
"$ROOT/scripts/build" native
mkdir -p "$ROOT/build/bench"
cd "$ROOT/build/bench" || exit

# fetch_source PACKAGE FOLDER: unpacks a Debian package's upstream source, with apt settings of its own.
# It takes the release's version and no update, so that the workload stays the same.
fetch_source() {
    [[ ! -d $2 ]] || return 0
    local file release
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    mkdir -p apt/{parts,lists/partial,cache}
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -f $file ]] ||
            sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"apt/parts/${file##*/}"
    done
    local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/apt/parts"
        -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache"
        -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    rm -rf "$2.part"
    mkdir "$2.part"
    (cd "$2.part" && "${apt[@]}" source --download-only "$1/$release" >/dev/null &&
        tar -xf ./*.orig.tar.?z --strip-components=1)
    mv "$2.part" "$2"
}

# Lua 5.4 into lua/, where src/*.c is then the interpreter.
fetch_lua() {
    fetch_source lua5.4 lua
    rm -f lua/src/luac.c
}

# SQLite into sqlite/, where sqlite3.c is then all of it.
fetch_sqlite() {
    fetch_source sqlite3 sqlite
    [[ -e sqlite/sqlite3.c ]] || (cd sqlite && ./configure && make sqlite3.c) >/dev/null
}

# Ratios differ much between CPUs. A virtual machine may hide the model's name, but not its numbers.
name_cpu() {
    awk -F '\t*: ' '!($1 in of) { of[$1] = $2 }
        END { print of["model name"] ", family " of["cpu family"] ", model " of["model"] "\n" }' /proc/cpuinfo
}
