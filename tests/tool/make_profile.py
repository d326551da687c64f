"""Writes the profile.proto that standard input describes: see make_profile in common.sh.
After a frame's START, @SYMBOL gives its system name.

It shares no code with the command, so that a mistake in one shows against the other.
"""

import gzip
import re
import sys

strings, mappings, functions, locations = {b"": 0}, {}, {}, {}


def varint(value):
    value &= 2**64 - 1
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(*values):
    return b"".join(field(number, value) for number, value in enumerate(values, 1))


def string(text):
    text = re.sub(rb"\\x(..)", lambda match: bytes.fromhex(match[1].decode()), text)
    return strings.setdefault(text, len(strings))


def identify(table, key):
    return table.setdefault(key, len(table) + 1)


def stack(text):
    chains = []
    for frame in filter(None, text.split(b";")):
        parts = frame.removeprefix(b"+").split(b"@")
        defaults = [b"", b"" if frame.startswith(b"[") else b"app", b"", b"0", b"0", parts[0]]
        name, module, file, line, start, symbol = parts + defaults[len(parts):]
        names = string(name), string(symbol) if module else 0
        function = identify(functions, (*names, string(file), int(start)))
        if not frame.startswith(b"+"):
            chains.append([identify(mappings, string(b"/absent/" + module)) if module else 0])
        chains[-1].insert(1, message(function, int(line)))
    return [identify(locations, tuple(chain)) for chain in reversed(chains)]


def label(text):
    key, value = text.split(b"=", 1)
    if not value.isdigit():
        return message(string(key), string(value))
    unit = {b"rank": b"rank", b"time": b"nanoseconds", b"duration": b"nanoseconds"}.get(key, b"")
    return message(string(key), 0, int(value), string(unit))


def main():
    parts, types = [], []
    for line in filter(None, sys.stdin.buffer.read().split(b"\n")):
        if line.startswith(b"type "):
            types.append([string(word) for word in line.split()[1:]])
            parts.append(field(1, message(*types[-1])))
        elif line.startswith(b"recorded "):
            start, duration = map(int, line.split()[1:])
            parts.append(field(9, start) + field(10, duration))
        elif line.startswith(b"comment "):
            parts.append(field(13, string(line.removeprefix(b"comment "))))
        else:
            frames, values, *labels = line.split(b"|")
            sample = [field(1, location) for location in stack(frames)]
            sample += [field(2, int(value)) for value in values.split()]
            sample += [field(3, label(text)) for text in labels]
            parts.append(field(2, b"".join(sample)))
    for path, number in mappings.items():
        parts.append(field(3, message(number, number << 24, number + 1 << 24, 0, path, 0, 1)))
    for (mapping, *lines), number in locations.items():
        address = (mapping << 24) + number if mapping else 0
        chain = b"".join(field(4, line) for line in lines)
        parts.append(field(4, message(number, mapping, address) + chain))
    parts += [field(5, message(number, *key)) for key, number in functions.items()]
    parts += [field(6, text) for text in strings]
    parts.append(field(14, types[0][0]))
    sys.stdout.buffer.write(gzip.compress(b"".join(parts), 1))


main()
