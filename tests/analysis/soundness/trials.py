"""Runs programs natively. native/driver.c says what goes wrong, without the engine's help."""

import os
import subprocess
from pathlib import Path

from partitioner.base import llvm
from partitioner.base.files import annotations_dir
from partitioner.model.target import DEFINED_BEHAVIOUR
from tests.analysis.soundness.claims import Claim, Seen

_SOURCES = Path(__file__).parent / "native"
_UNDEFINED = "array-bounds,shift-exponent,integer-divide-by-zero"
_INSTRUMENTED = [
    *DEFINED_BEHAVIOUR,
    "-funsigned-char",
    "-fPIC",
    f"-fsanitize=address,{_UNDEFINED}",
    f"-fsanitize-trap={_UNDEFINED}",
    "-fsanitize-address-use-after-return=always",
    "-fsanitize-address-outline-instrumentation",
    "-fsanitize-coverage=bb,no-prune,trace-pc,trace-loads,trace-stores",
]
_ASAN_OPTIONS = "detect_leaks=0:symbolize=0:max_uar_stack_size_log=16"


def _clang(*arguments):
    subprocess.run([llvm.CLANG, f"-I{annotations_dir()}", f"-I{_SOURCES}", *arguments], check=True)


class Driver:
    def __init__(self, folder):
        self.path, strings = folder / "driver", folder / "strings.o"
        _clang(*_INSTRUMENTED, "-fno-builtin", "-c", _SOURCES / "strings.c", "-o", strings)
        plain = [folder / f"{name}.o" for name in ("driver", "world", "heap")]
        for each in plain:
            _clang("-O1", "-c", _SOURCES / f"{each.stem}.c", "-o", each)
        _clang("-fsanitize=address", "-rdynamic", *plain, strings, "-o", self.path)


class Batch:
    """Programs that are compiled as one library."""

    def __init__(self, driver, programs, folder):
        self._driver, self._library = driver, folder / "programs.so"
        source = folder / "programs.c"
        source.write_text('#include "hooks.h"\n' + "".join(map(_described, programs)))
        _clang(*_INSTRUMENTED, "-w", "-shared", "-nostdlib", source, "-o", self._library)

    def survey(self, programs):
        """For each program, the values that reach its probes."""
        answers = self._run("survey", [_order(each, Claim()) for each in programs])
        return [[Seen(*map(int, seen.split())) for seen in answer[:-1]] for answer in answers]

    def faults(self, programs, claims, verdicts):
        """For each program, the rule that it is seen to break, or None."""
        orders = [
            _order(program, claim, verdict.writers, verdict.zeroes)
            for program, claim, verdict in zip(programs, claims, verdicts, strict=True)
        ]
        return [None if fault == "none" else fault for *_, fault in self._run("judge", orders)]

    def _run(self, mode, orders):
        done = subprocess.run(
            [self._driver.path, self._library, mode],
            input="".join(orders),
            env=os.environ | {"ASAN_OPTIONS": _ASAN_OPTIONS},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return [line.split(",") for line in done.stdout.splitlines()]


def _order(program, claim, writers=frozenset(), zeroes=False):
    """A line for the driver: the program's name, and then a `struct settings`."""
    mask = sum(1 << i for i, name in enumerate(program.entries) if name in writers)
    numbers = [mask, zeroes, claim.site, claim.low, claim.high, claim.outside]
    return f"{program.prefix}program {' '.join(str(int(each)) for each in numbers)}\n"


def _described(program):
    """The program, and its `struct program`."""
    p, traced = program.prefix, program.has_secrets and program.timed
    text, entries = f"#line 1\n{program.text}", ""
    for name, used in program.entries.items():
        arguments = ", ".join(f"c->{each}" for each in used)
        text += f"static int {name}_call(const struct call *c) {{ return {name}({arguments}); }}\n"
        entries += f"{name}_call, "
    if not traced:
        text = f"BEGIN_UNTRACED\n{text}END_UNTRACED\n"
    members = "".join(
        f"{{offsetof({p}key, {each.name}), sizeof((({p}key *)0)->{each.name}), "
        f"{each.is_pointer:d}}}, "
        for each in program.members
    )
    variables = "".join(
        f"{{&{each.name}, sizeof {each.name}, {each.is_pointer:d}}}, " for each in program.globals
    )
    forged = any("forged" in used for used in program.entries.values())
    return (
        f"{text}const struct program {p}program = {{ .seed = {program.seed}, "
        f".handle_size = {f'sizeof({p}key)' if members else 0}, "
        f".secret = {program.has_secrets:d}, .timed = {traced:d}, .forged = {forged:d}, "
        f".entries = {{{entries}}}, .members = {{{members}}}, .globals = {{{variables}}} }};\n"
    )
