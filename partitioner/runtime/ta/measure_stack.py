"""Bounds the TA's stack: measure_stack.py OBJDUMP OBJECT... prints a C header.

Frames are the compiler's (-fstack-usage) and calls are the objects' relocations.
"""

import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

LEAF, LIBRARY = 256, 2048  # allowed for a call of mem* or the runtime, and of the dev kit
frames: dict[tuple[str, str], int] = {}
calls: dict[tuple[str, str], set[str]] = defaultdict(set)
taken: set[str] = set()

for unit in sys.argv[2:]:
    code, table = (
        subprocess.check_output([sys.argv[1], x, unit], text=True) for x in ("-dr", "-r")
    )
    taken.update(re.findall(r"R_(?!\w*(?:CALL|JUMP|PREL32))\w+\s+(?:\.text\.)?([\w.]+)", table))
    report = Path(unit).with_suffix(".su")
    usage = report.read_text() if report.exists() else ""
    if re.search(r"\tdynamic$", usage, re.M):
        sys.exit(f"{unit}: a frame has no fixed size; build with SPLIT_STACK=<bytes>")
    for name, body in re.findall(r"^\w+ <([^>]+)>:\n((?:.+\n)*)", code, re.M):
        stem = re.escape(name.split(".")[0])
        sizes = re.findall(rf":{stem}(?:\.\S*)?\t(\d+)", usage)
        pushes = re.findall(r"(?:sub\s+\w+, sp, #|\[sp, #-)(\w+)(, lsl #12)?", body)
        pushed = 64 + sum(int(size, 0) << (12 if shift else 0) for size, shift in pushes)
        frames[unit, name] = max(map(int, sizes), default=pushed)
        calls[unit, name].update(re.findall(r"R_\w*(?:CALL|JUMP)\w*\s+([\w.]+)", body))
        calls[unit, name].update(set(re.findall(r"<([\w.]+)>", body)) - {name})
        calls[unit, name].update(["*"] if re.search(r"\t(blr|br|blx|bx)\s+[xr]", body) else [])


@cache
def depth(unit: str, name: str) -> int:
    if name == "*":
        return max((depth(*key) for key in frames if key[1] in taken), default=0)
    if (unit, name) in frames:
        return frames[unit, name] + max((depth(unit, x) for x in calls[unit, name]), default=0)
    outside = LEAF if re.match(r"mem(cpy|set|move|cmp)|split_|__stack_chk", name) else LIBRARY
    return max((depth(*key) for key in frames if key[1] == name), default=outside)


try:
    deepest = max(depth(*key) for key in frames if key[1].endswith("EntryPoint"))
except RecursionError:  # only pointers make cycles, and no frame is on the stack twice
    deepest = sum(frames.values()) + LIBRARY
print(f"#define SPLIT_STACK {(deepest + 255) // 256 * 256}")
