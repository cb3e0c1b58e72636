"""Bounds the TA's stack: measure_stack.py OBJDUMP ACTIVATIONS ARRAYS FOLDER OBJECT...

It prints a C header. The unit of measure is a section: one function of C, whose frame the compiler
reports, or a file of assembly, whose frame is all that it pushes. Calls are relocations. A call
through a pointer, "*", may reach any function whose address is taken. A recursive function is on
the stack at most ACTIVATIONS times. The objects in FOLDER were not analysed. The variable-length
arrays of the others take at most ARRAYS bytes.
"""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

LEAF, LIBRARY = 256, 2048  # allowed for a call of mem* or the runtime, and of the dev kit
LIST = 128  # the most that one instruction of 32-bit Arm pushes
SPILL = 16  # its compiler does not report the argument registers that a function saves
PUSH = r"(?:subs?(?:\.?w)?\s+(?:\w+, )?(?:sp|[xr]\d+|ip|fp|sl|lr), #|\[sp, #-)(\w+)(, lsl #12)?"
ACTIVATIONS, ARRAYS = map(int, sys.argv[2:4])
frames: dict[tuple[str, str], int] = {}
calls: dict[tuple[str, str], list[str]] = {}
taken: set[str] = set()

for unit in sys.argv[5:]:
    code, tables, symbols = (
        subprocess.check_output([sys.argv[1], view, unit], text=True)
        for view in ("-dr", "-r", "-t")
    )
    for table in re.findall(r"FOR \[\.(?!debug|eh_frame|ARM).*\n((?:.+\n)*)", tables):
        taken.update(re.findall(r"R_(?!\w*(?:CALL|JUMP))\w+\s+([\w.]+)", table))
    report = Path(unit).with_suffix(".su")
    usage = report.read_text(errors="replace") if report.exists() else ""
    if "\tdynamic\n" in usage and Path(unit).is_relative_to(sys.argv[4]):
        sys.exit(f"{unit}: a frame has no fixed size; build with SPLIT_STACK=<bytes>")
    for text in code.split("Disassembly of section ")[1:]:
        section, body = text.split(":", 1)
        names = re.findall(rf" {re.escape(section)}\t.* ([\w.]+)$", symbols, re.M)
        stems = "|".join(name.split(".")[0] for name in names if name[0] != ".")
        sizes = re.findall(rf":(?:{stems})(?:\.\S*)?\t(\d+)", usage)
        pushes = re.findall(PUSH, body)
        pushed = 64 + sum(int(size, 0) << (12 if shift else 0) for size, shift in pushes)
        pushed += LIST * len(re.findall(r"\t(v?push|v?stmdb\S*\s+sp!)", body))
        if not sizes and re.search(r"\tsub\S*\s+sp, (sp, )?([xr]\d+|ip|fp|sl|lr)$", body, re.M):
            sys.exit(f"{unit}: a frame has no fixed size; build with SPLIT_STACK=<bytes>")
        spill = SPILL if "elf32" in symbols else 0
        named = re.findall(r"R_\w*(?:CALL|JUMP)\w*\s+([\w.]+)", body)
        named += (
            ["*"]
            if re.search(r"\t(blr|br|blx|bx)\w*\s+([xr]\d|ip|fp|sl)|\tblx\w*\s+lr", body)
            else []
        )
        # A call within a section has no relocation.
        repeats = set(named) & set(names) or body.count("\tbl\t") > body.count("_CALL")
        for name in names:
            frames[unit, name] = max(map(int, sizes), default=pushed) + spill
            frames[unit, name] *= ACTIVATIONS if repeats else 1
            calls[unit, name] = [callee for callee in named if callee not in names]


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
except RecursionError:
    called = {name for names in calls.values() for name in names} | taken
    again = sum(size for (_, name), size in frames.items() if name in called)
    deepest = sum(frames.values()) + (ACTIVATIONS - 1) * again + LIBRARY
print(f"#define SPLIT_STACK {(deepest + ARRAYS + 255) // 256 * 256}")
