# Turns `gprof -b -q` into lines of "calls NAME N", "seconds NAME S" and "arc CALLER CALLEE N".

{ sub(/ <cycle [0-9]+>/, ""); sub(/\(\) \[/, " [") }

/^-+$/ { callers = 0; next }

/^\[[0-9]+\]/ && !/as a whole/ {
    name = $(NF - 1)
    split(NF == 7 ? $5 : 0, calls, "+")
    printf "calls %s %.0f\n", name, calls[1] + calls[2]
    print "seconds", name, $3
    for (i = 1; i <= callers; i++)
        print "arc", caller[i], name, count[i]
    next
}

/^ .* \[[0-9]+\]$/ && NF >= 3 {
    callers++
    caller[callers] = $(NF - 1)
    count[callers] = $(NF - 2)
    sub(/\/.*/, "", count[callers])
}
