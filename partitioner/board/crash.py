"""Turns the secure console's report of a dead TA into functions and lines."""

import re
from pathlib import Path

from partitioner.base.process import call
from partitioner.board.provision import CROSS_PREFIX

_WITHIN_A_CALL = 2  # bytes back from its end, in every instruction set


def report(secure_console: str) -> str:
    """OP-TEE's error lines if a TA died, or else nothing."""
    lines = [line for line in secure_console.splitlines() if line.startswith("E/")]
    died = any("panicked" in line or "-abort at" in line for line in lines)
    return "\n".join(lines) if died else ""


def with_source_lines(crash: str, elf: Path) -> str:
    """Name the function and line beside each address in the call stacks of this TA."""
    lines, base, past_call = [], None, False
    for line in crash.splitlines():
        if "panicked" in line or "-abort at" in line:
            # A panic's first address is the one after the call. All others are exact.
            past_call = "panicked" in line
        elif loaded := re.search(r"\[0\] (\S+) @ (0x[0-9a-f]+)", line):
            base = int(loaded[2], 16) if loaded[1] == elf.stem else None
        elif base is not None and (frame := re.fullmatch(r"E/LD: +(0x[0-9a-f]+)", line)):
            offset = int(frame[1], 16) - base - (_WITHIN_A_CALL if past_call else 0)
            past_call = False
            command = [f"{CROSS_PREFIX}addr2line", "-fps", "-e", str(elf), f"{offset:#x}"]
            line += " " + call(command, "read the TA's line table").stdout.strip()
        lines.append(line)
    return "\n".join(lines)
