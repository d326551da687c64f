# awk -v folder=FOLDER -f bundle.awk page.html: the page with its styles and scripts inside it.
#
# A line "/* @include NAME */" becomes that file. A script is preceded by the modules that it
# imports, and each keeps a scope of its own, out of which only its exports are passed.

function read(name, path, line, status, text) {
    path = folder "/" name
    while ((status = (getline line <path)) > 0)
        text = text line "\n"
    if (status < 0) {
        print "cannot read " path | "cat >&2"
        exit 1
    }
    close(path)
    return text
}

function add_module(name, lines, count, i, words, importing, body, exports) {
    if (name in added)
        return
    added[name]
    count = split(read(name), lines, "\n")
    for (i = 1; i < count; i++) {
        if (importing || lines[i] ~ /^import /) {
            importing = !match(lines[i], /[a-z_]+\.js";$/)
            if (!importing)
                add_module(substr(lines[i], RSTART, RLENGTH - 2))
            continue
        }
        if (sub(/^export /, "", lines[i])) {
            split(lines[i], words, /[ (]/)
            exports = exports words[2] ", "
        }
        body = body lines[i] "\n"
    }
    print "const { " exports "} = (() => {\n" body "return { " exports "};\n})();"
}

$2 == "@include" && $3 ~ /\.js$/ { add_module($3); next }
$2 == "@include" { printf "%s", read($3); next }
{ print }
