"""make_gmon.py FORMAT RECORD...: writes a gmon.out with exact weights, for any CPU.

FORMAT is the byte order and the address type as Python's struct has them, such as <Q or >I.
A record is END (of the code), ADDRESS[:BYTES]=UNITS (at 100 to a second) or FROM,TO=CALLS.
"""

import re
import struct
import sys

order, word = sys.argv[1]
parts = [b"gmon" + struct.pack(order + "I12x", 1)]


def histogram(low, units, width=2):
    layout = f"{order}B2{word}II15scH"
    return struct.pack(layout, 0, low, low + width, 1, 100, b"seconds", b"s", units)


for record in sys.argv[2:]:
    *addresses, weight = (int(number, 0) for number in re.split("[=,:]", record))
    if not addresses:
        parts.append(histogram(weight - 2, 0))
    elif ":" in record:
        parts.append(histogram(addresses[0], weight, addresses[1]))
    elif len(addresses) == 1:
        parts.append(histogram(*addresses, weight))
    else:
        parts.append(struct.pack(f"{order}B2{word}I", 1, *addresses, weight))
sys.stdout.buffer.write(b"".join(parts))
