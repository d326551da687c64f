# shellcheck shell=bash
# Drives tests/programs/server.c, and records it from outside. Source it after the harness.

STARTED=() # what a test has left running is ended with it

# An id may be another process's by now, or be from another namespace. Ours work in this folder.
end_started() {
    local pid
    for pid in "${STARTED[@]}"; do
        [[ ! /proc/$pid/cwd -ef . ]] || kill -KILL "$pid" 2>/dev/null || true
    done
}

note_started() {
    STARTED+=("$1")
    trap end_started EXIT
}

await_answer() {
    read -r -t 60 -u 8 ANSWER || fail "the server did not answer: $(cat ../server-err)"
    [[ $ANSWER =~ ^[0-9]+$ ]] || fail "the server said: $ANSWER"
}

# start_server [LAUNCHER...]: sets SERVER to its pid, and LAUNCHED to the launcher's.
start_server() {
    rm -f ../orders ../answers
    mkfifo ../orders ../answers
    "$@" "${EMULATE[@]}" ./a.out serve <../orders >../answers 2>../server-err &
    LAUNCHED=$!
    note_started "$LAUNCHED"
    exec 7>../orders 8<../answers
    await_answer
    SERVER=$ANSWER
    note_started "$SERVER"
}

# tell ORDER...: each is done when this returns. The last one's result is in ANSWER.
tell() {
    local order
    for order; do
        echo "$order" >&7
        await_answer
    done
}

server_has_ended() {
    [[ ! -e /proc/$LAUNCHED ]]
}

# end_server [ORDER [STATUS]]
end_server() {
    local status=0
    echo "${1:-quit}" >&7
    (wait_until server_has_ended) 2>/dev/null || kill -KILL "$LAUNCHED"
    { wait "$LAUNCHED" || status=$?; } 2>/dev/null
    expect_equal "the server's status" "$status" "${2:-0}"
}

declare -A RECORDERS

# begin_window FILE [PID]: recording has begun when this returns.
begin_window() {
    : >"../$1.err"
    "$READER" record -o "$1" "${2:-$SERVER}" 2>"../$1.err" 7>&- 8<&- &
    RECORDERS[$1]=$!
    note_started $!
    wait_until test -s "../$1.err"
    grep -q '^mcount: recording process' "../$1.err" || fail "$(cat "../$1.err")"
}

# await_window FILE: the recording ends by itself.
await_window() {
    wait "${RECORDERS[$1]}" || fail "mcount record: $(cat "../$1.err")"
}

end_window() {
    kill -INT "${RECORDERS[$1]}"
    await_window "$1"
}

# expect_leaves COUNT FILE...: the calls of leaf, with nothing lost.
expect_leaves() {
    expect_equal "calls of leaf in ${*:2}, and losses" "$(query \
        '[([.functions[] | select(.name == "leaf").calls] | add // 0), .losses]' --sample calls "${@:2}")" "[$1,[]]"
}
