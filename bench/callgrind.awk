# awk -f callgrind.awk HOOKED CALLGRIND.OUT: the calls of each function that has the hook, by name.
# HOOKED is `objdump -d` of the profiled files. A .cold part is jumped into, and has no hook.
# callgrind needs --compress-strings=no --separate-recs=1 --demangle=no.

NR == FNR {
    if (/file format/) {
        file = $1
        gsub(/.*\/|:$/, "", file)
    }
    if (/^[0-9a-f]+ <.*>:$/)
        name = substr($2, 2, length($2) - 3)
    if (/call.*<_?mcount[@>]/)
        hooked[file, name]
    next
}

sub(/^ob=(.*\/)?/, "") { own = file = $0 }
sub(/^cob=(.*\/)?/, "") { file = $0 }
sub(/^cfn=/, "") { callee = $0 }
sub(/^calls=/, "") {
    if ((file, callee) in hooked)
        sum[callee] += $1
    file = own
}

END {
    for (name in sum)
        printf "%s %.0f\n", name, sum[name]
}
