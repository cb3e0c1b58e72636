"""Measure how the time of `--annotate` grows with the size of a generated program."""

import argparse
import random
import resource
import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from partitioner import pipeline, placement, rewrite
from partitioner.analyzer import engine
from partitioner.report.trusted import code_lines

SIZES = (50, 500, 5000)  # functions
FUNCTIONS_IN_A_FILE = 50
FUNCTIONS_FOR_AN_ENTRY = 50
CALLEES = 4

HEADER = """\
#include <split.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { uint32_t word[8]; } key;
"""


def signature(number: int) -> str:
    return f"void step_{number}(uint32_t state[8], const key *k, uint32_t mode)"


def step(number: int, callees: list[int], rng: random.Random) -> str:
    """A loop over secrets, an undecided branch and some calls. No two are the same code."""
    a, b, shift = rng.getrandbits(32), rng.getrandbits(32), rng.randrange(1, 32)
    calls = "".join(f"\tstep_{callee}(state, k, mode + {callee});\n" for callee in callees)
    return f"""{"".join(f"{signature(callee)};{chr(10)}" for callee in callees)}
{signature(number)}
{{
	uint32_t mixed[8];

	for (size_t i = 0; i < 8; i++) {{
		uint32_t x = state[i] + k->word[(i + {number}) % 8] * {a}u;

		mixed[i] = x << {shift} | x >> {32 - shift};
	}}
	if (mode & {1 << rng.randrange(8)})
		mixed[mode % 8] ^= {b}u;
	for (size_t i = 0; i < 8; i++)
		state[i] ^= mixed[7 - i];
{calls}}}
"""


def entry(root: int) -> str:
    return f"""{signature(root)};

SPLIT_ENTRY void run_{root}(SPLIT_RELEASE("a tag") uint32_t tag[8], SPLIT_HANDLE const key *k,
	SPLIT_CHOSEN("any") uint32_t mode)
{{
	for (size_t i = 0; i < 8; i++)
		tag[i] = mode;
	step_{root}(tag, k, mode);
}}
"""


def write_program(folder: Path, functions: int, in_each_entry: int) -> int:
    """Each entry calls a tree of functions of its own. Gives the number of lines."""
    rng = random.Random(1)
    files = {
        "common.h": HEADER,
        "keygen.c": '#include "common.h"\nSPLIT_RANDOM void entropy(void *out, size_t size);\n'
        "SPLIT_ENTRY void keygen(SPLIT_NEW key *k) { entropy(k, sizeof(*k)); }\n",
    }
    for number in range(functions):
        place = number % in_each_entry
        root = number - place
        below = range(CALLEES * place + 1, min(CALLEES * (place + 1) + 1, in_each_entry))
        name = f"part_{number // FUNCTIONS_IN_A_FILE}.c"
        files.setdefault(name, '#include "common.h"\n')
        files[name] += step(number, [root + each for each in below], rng)
        files[name] += entry(root) if place == 0 else ""
    for name, text in files.items():
        (folder / name).write_text(text)
    return sum(map(code_lines, files.values()))


def cpu_seconds() -> float:
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in used)


def stages(folder: Path, functions: int) -> list[float]:
    """The time to read, to analyse and to place."""
    marks = [cpu_seconds()]
    declared = pipeline.declare(folder)
    marks.append(cpu_seconds())
    analysis = engine.analyse(declared.program, declared.interface)
    marks.append(cpu_seconds())
    plan = placement.decide(declared.program, declared.interface, analysis)
    halves = rewrite.halves(declared.program, declared.interface, plan)
    marks.append(cpu_seconds())
    # A run that stopped early would look fast.
    if analysis.findings or sum(each.side == "ta" for each in halves.functions) < functions:
        raise SystemExit(f"error: the program of {functions} functions was not placed in the TA")
    return [after - before for before, after in pairwise(marks)]


def rows(sizes: list[int], shape: str, in_each_entry: Callable[[int], int]) -> Iterator[str]:
    last = 0.0
    for functions in sizes:
        with tempfile.TemporaryDirectory(prefix="scaling-") as scratch:
            lines = write_program(Path(scratch), functions, in_each_entry(functions))
            times = stages(Path(scratch), functions)
        cells = [shape, f"{functions:,}", f"{lines:,}", *(f"{t:.2f}" for t in [*times, sum(times)])]
        yield "| " + " | ".join([*cells, f"{sum(times) / last:.1f}" if last else ""]) + " |"
        last = sum(times)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.scaling", description=__doc__)
    parser.add_argument(
        "sizes", nargs="*", type=int, default=SIZES, metavar="FUNCTIONS",
        help=f"multiples of {FUNCTIONS_FOR_AN_ENTRY}",
    )  # fmt: skip
    sizes = parser.parse_args().sizes
    if any(size <= 0 or size % FUNCTIONS_FOR_AN_ENTRY for size in sizes):
        parser.error(f"each size must be a multiple of {FUNCTIONS_FOR_AN_ENTRY}")
    shapes: dict[str, Callable[[int], int]] = {
        "One entry": lambda functions: functions,
        "Many entries": lambda _: FUNCTIONS_FOR_AN_ENTRY,
    }
    print("| Shape | Functions | Lines | Read | Analyse | Place | CPU seconds | Growth |")
    print("|---|" + "--:|" * 7)
    for shape, in_each_entry in shapes.items():
        for row in rows(sizes, shape, in_each_entry):
            print(row, flush=True)


if __name__ == "__main__":
    main()
