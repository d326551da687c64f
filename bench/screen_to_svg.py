"""screen_to_svg.py COLUMNS: turns what `tmux capture-pane -e` prints into a picture.

It knows the styles that `mcount top` uses, and takes every character for one column.
"""

import html
import re
import sys

WIDTH, HEIGHT, MARGIN = 8.4, 18, 12
PAPER, INK = "#1b1e23", "#dfe3e8"
COLOURS = {31: "#ff7b72", 32: "#7ee787", 33: "#e3b341"}
BOLD, FAINT, UNDERLINE, REVERSE = 1, 2, 4, 7
ENDS = {22: {BOLD, FAINT}, 24: {UNDERLINE}, 27: {REVERSE}, 39: set(COLOURS), 49: set()}


def restyle(style, codes):
    for code in (int(code or 0) for code in codes.split(";")):
        if code == 0:
            style.clear()
        elif code in ENDS:
            style -= ENDS[code]
        else:
            style -= set(COLOURS) if code in COLOURS else set()
            style.add(code)


def word(text, column, top, style):
    colour = PAPER if REVERSE in style else next((COLOURS[c] for c in style if c in COLOURS), None)
    look = f' fill="{colour}"' if colour else ""
    look += ' font-weight="bold"' * (BOLD in style) + ' opacity=".6"' * (FAINT in style)
    look += ' text-decoration="underline"' * (UNDERLINE in style)
    return (
        f'<text x="{MARGIN + column * WIDTH:g}" y="{top + 14}" '
        f'textLength="{len(text) * WIDTH:g}"{look}>{html.escape(text)}</text>'
    )


columns, lines, style = int(sys.argv[1]), sys.stdin.read().splitlines(), set()
print(
    f'<svg xmlns="http://www.w3.org/2000/svg" width="{columns * WIDTH + 2 * MARGIN:g}" '
    f'height="{len(lines) * HEIGHT + 2 * MARGIN}" font-family="monospace" font-size="14" '
    f'fill="{INK}">\n<rect width="100%" height="100%" rx="6" fill="{PAPER}"/>'
)
for number, line in enumerate(lines):
    column, top = 0, MARGIN + number * HEIGHT
    for codes, text in re.findall(r"(?:\x1b\[([0-9;]*m))?([^\x1b]*)", line):
        if codes:
            restyle(style, codes[:-1])
        if text and REVERSE in style:
            x, width = MARGIN + column * WIDTH, len(text) * WIDTH
            print(f'<rect x="{x:g}" y="{top}" width="{width:g}" height="{HEIGHT}"/>')
        for match in re.finditer(r"\S+(?: \S+)*", text):
            print(word(match[0], column + match.start(), top, style))
        column += len(text)
print("</svg>")
