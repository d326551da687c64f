# shellcheck shell=bash
# Completion of the mcount command. It leaves file names to the shell.

_mcount() {
    local current=$2 previous=$3 command=${COMP_WORDS[1]} choices='' i
    local program=${1/#\~/$HOME}
    COMPREPLY=()
    # The shell splits --by=line into three words.
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        current=
    fi

    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] || continue
        if [[ $command == run ]] && ((i + 1 == COMP_CWORD)); then
            mapfile -t COMPREPLY < <(compgen -c -- "$current")
        fi
        return
    done

    case $command:$previous in
    report:--format) choices="text json csv" ;;
    export:--format) choices="folded callgrind pprof svg html firefox chrome speedscope" ;;
    annotate:--format) choices="text json" ;;
    diff:--format) choices="text json markdown svg html" ;;
    *:--sample | *:--by) choices=$("$program" --complete "$previous" 2>/dev/null) ;;
    run:--clock) choices="auto tick" ;;
    *:--sort) choices="self total calls" ;;
    *:-o | *:--output | *:--exe | *:--source | *:--callers | *:--hz | *:--fail-over* | *:--allow-missing | *:--top | *:--depth) return ;;
    run:--repeat | record:--seconds | top:--interval | top:--count) return ;;
    *:--focus | *:--ignore | *:--hide | *:--thread | *:--process | *:--span | *:--lock | *:--slower-than | *:--range) return ;;
    esac
    if ((COMP_CWORD == 1)); then
        choices="run record report annotate gprof export merge diff sources top --help --version"
    elif [[ -z $choices && $current == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^  (-., |    )(--[a-z-]+) .*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -o filenames -F _mcount mcount
