"""read_trace.py boxes|self FILE: reads a speedscope or chrome export, which must nest and be in order.

boxes prints each track's name, and then "  OUTER;INNER START LENGTH" for each of its boxes.
self prints the self weight of each function in all the stacks, as a JSON object.
"""

import collections
import json
import sys
from decimal import Decimal


def speedscope_tracks(file):
    for profile in file["profiles"]:
        start = profile["startValue"]
        assert all(start <= event["at"] <= profile["endValue"] for event in profile["events"])
        yield profile["name"], [
            (event["type"] == "O", file["shared"]["frames"][event["frame"]]["name"], event["at"] - start)
            for event in profile["events"]
        ]


def chrome_tracks(file):
    processes, tracks = {}, {}
    for event in file["traceEvents"]:
        if event["ph"] == "M" and event["name"] == "process_name":
            assert event["pid"] not in processes
            processes[event["pid"]] = f"{event['args']['name']} {event['pid']}"
        elif event["ph"] == "M" and event["name"] == "thread_name":
            assert event["tid"] not in tracks
            tracks[event["tid"]] = f"{processes[event['pid']]} / {event['args']['name']}", []
        elif event["ph"] in "BEi" and event.get("s") != "g":
            for opens in {"B": [True], "E": [False], "i": [True, False]}[event["ph"]]:
                tracks[event["tid"]][1].append((opens, event["name"], int(event["ts"] * 1000)))
    return tracks.values()


def boxes_of(events):
    boxes, stack, now = [], [], 0
    for opens, name, time in events:
        assert time >= now
        now = time
        if opens:
            stack.append({"path": [*(stack[-1]["path"] if stack else []), name], "start": time})
            boxes.append(stack[-1])
        else:
            box = stack.pop()
            assert box["path"][-1] == name
            box["length"] = time - box["start"]
    assert not stack
    return boxes


mode, path = sys.argv[1:]
sys.stdout.reconfigure(encoding="utf-8")
with open(path, encoding="utf-8") as stream:
    file = json.load(stream, parse_float=Decimal)
weights = collections.Counter()
for name, events in chrome_tracks(file) if "traceEvents" in file else speedscope_tracks(file):
    if mode == "boxes":
        print(name)
    for box in boxes_of(events):
        if mode == "boxes":
            names = ";".join(box["path"]).replace("\n", "\\n")
            print(f"  {names} {box['start']} {box['length']}")
        elif ": waits" not in name and ": markers" not in name:
            weights[box["path"][-1]] += box["length"]
            for parent in box["path"][-2:-1]:
                weights[parent] -= box["length"]
if mode == "self":
    print(json.dumps({name: weight for name, weight in weights.items() if weight}))
