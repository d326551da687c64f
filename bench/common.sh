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

# Unpacks Debian's source of Lua 5.4 into lua/, with apt settings of its own.
fetch_lua() {
    [[ ! -d lua/src ]] || return 0
    local file
    mkdir -p lua/apt/{parts,lists/partial,cache}
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -f $file ]] ||
            sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"lua/apt/parts/${file##*/}"
    done
    local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/lua/apt/parts"
        -o "Dir::State::Lists=$PWD/lua/apt/lists" -o "Dir::Cache=$PWD/lua/apt/cache"
        -o "APT::Sandbox::User=$(id -un)")
    (cd lua && "${apt[@]}" update && "${apt[@]}" source --download-only lua5.4 >/dev/null &&
        tar -xf ./*.orig.tar.?z --strip-components=1 && rm src/luac.c)
}
