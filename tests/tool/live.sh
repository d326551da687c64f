# shellcheck shell=bash
# What the tests of live processes share.
# shellcheck source=tests/tool/common.sh
source "$SOURCE/tests/tool/common.sh"
# shellcheck source=tests/server.sh
source "$SOURCE/tests/server.sh"

# shellcheck disable=SC2034
AS_NOBODY=(setpriv --reuid 65534 --regid 65534 --clear-groups)

query() {
    "$MCOUNT" report --format json "${@:2}" 2>/dev/null | jq -cr "$1"
}

start_live() {
    [[ -e a.out ]] || build server.c
    MCOUNT_LIVE=${LIVE:-on} start_server "$@"
}

# stop_recorder FILE: it is stopped in its wait for the processes.
stop_recorder() {
    wait_until grep -q '^State:.S' "/proc/${RECORDERS[$1]}/status"
    kill -STOP "${RECORDERS[$1]}"
    wait_until grep -q '^State:.T' "/proc/${RECORDERS[$1]}/status"
}

# end_stopped_window FILE: the command learns of the end before anything else.
end_stopped_window() {
    kill -INT "${RECORDERS[$1]}"
    kill -CONT "${RECORDERS[$1]}"
    await_window "$1"
}

# start_peer ROLE [LAUNCHER...]: its first line is there when this returns.
start_peer() {
    : >../peer
    "${@:2}" /usr/bin/python3 - "$SERVER" "$1" <"$SOURCE/tests/tool/live_peer.py" >../peer 2>&1 7>&- 8<&- &
    PEER=$!
    note_started "$PEER"
    wait_until test -s ../peer
}

# ask WORDS [LAUNCHER...]
ask() {
    "${@:2}" /usr/bin/python3 - "$SERVER" ask "$1" <"$SOURCE/tests/tool/live_peer.py"
}
