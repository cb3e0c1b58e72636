"""Profiles both PERK sets on the emulated Cortex-M4, beside the published profile.

It writes every count as JSON, and prints the tables behind docs/studies/perk.md.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from partitioner import pipeline
from partitioner.base.process import jobs
from partitioner.ct.compilers import Cell
from partitioner.emulator.image import Image
from partitioner.model.interface import Side
from partitioner.profile import report, session
from partitioner.profile.counter import Stack
from services.perk.m4 import firmware

FORMAT = 1
PERIOD = 7168
PHASES = ("keygen", "sign", "verify")
LEVELS = ("O2", "O3")
KECCAK, SORT = "keccak_permute_thumb", "perk_sort"
DRAWING = "perk_sort, to draw a permutation"  # the only sort in the published code

# Lee and Kim's per cent of time, for fast-3 and short-3. With no function, it is the phase's
# share of all three. Our functions are counted with their callees.
PUBLISHED: list[tuple[str, str, str | None, tuple[float, float]]] = [
    ("overall", "Keccak-f[1600]", KECCAK, (45.7, 42.5)),
    ("overall", "sorting", SORT, (28.7, 27.5)),
    ("keygen", "share of all", None, (0.29, 0.05)),
    ("keygen", "Keccak-f[1600]", KECCAK, (36.55, 36.29)),
    ("keygen", "matrix times vector", "perk_multiply", (25.78, 26.30)),
    ("sign", "share of all", None, (69.25, 67.60)),
    ("sign", "Keccak-f[1600]", KECCAK, (44.04, 41.59)),
    ("sign", "sorting", SORT, (29.85, 29.06)),
    ("verify", "share of all", None, (30.45, 32.35)),
    ("verify", "Keccak-f[1600]", KECCAK, (49.69, 44.45)),
    ("verify", "sorting", SORT, (26.41, 24.17)),
]

# pqm4's mean cycles for the two sets, before its look-ups were replaced by sorting.
PQM4_CYCLES = {
    "keygen": (600_370, 590_902),
    "sign": (176_603_058, 953_694_810),
    "verify": (80_954_403, 460_190_199),
}

Json = dict[str, Any]


def measure(name: str, runs: int) -> Json:
    """One set, as `partitioner profile --format json` gives it for each level."""
    service = pipeline.load(firmware.spec(name), backend="thumb", ta_target=firmware.READ_FOR)
    found = {}
    with pipeline.in_scratch(service) as built:
        for level in LEVELS:
            cell = Cell("cortex-m4", "gcc", level)
            host = built.host(cell)
            assert host, "verification is not in the host"
            images: dict[Side, Image] = {"ta": built.rebuilt(cell), "host": host}
            settings = session.Settings(PHASES, True, PERIOD, False, runs)
            profile = session.profile(service.interface, built.generated, images, settings)
            if profile.missing:
                raise SystemExit(f"{name} was not profiled: {profile.missing}")
            found[level] = report.as_json(f"{name}, {cell}", profile, with_ram=True)
            found[level]["with_callees"] = {
                phase: with_callees(measured.cost.count.stacks)
                for phase, measured in profile.entries.items()
            }
    with tempfile.TemporaryDirectory() as folder:
        run = firmware.run(firmware.build(name, Path(folder) / "perk.elf"), b"", bytes(80))
    return found | {"firmware": {"static": run.static_bytes, "stack": run.stack_bytes}}


def with_callees(stacks: Counter[Stack]) -> dict[str, int]:
    drawing = (n for stack, n in stacks.items() if {SORT, "perk_sample_permutation"} <= set(stack))
    return {**report.with_callees(stacks), DRAWING: sum(drawing)}


def phase_of(profile: Json, phase: str) -> Json:
    found: Json = profile["overall"] if phase == "overall" else profile["entries"][phase]
    return found


def function_of(profile: Json, phase: str, name: str) -> Json:
    functions: list[Json] = phase_of(profile, phase)["functions"]
    return next(function for function in functions if function["name"] == name)


def instructions(profile: Json, phase: str, name: str) -> int:
    phases = PHASES if phase == "overall" else [phase]
    return sum(profile["with_callees"][each].get(name, 0) for each in phases)


def cost_of_a_call(profile: Json, name: str) -> float:
    """Both hot spots take constant time, so every call costs the same."""
    made: int = function_of(profile, "overall", name)["calls"]
    return instructions(profile, "overall", name) / made


def calls(profile: Json, phase: str, name: str) -> float:
    """In one run."""
    cost = cost_of_a_call(profile, SORT if name == DRAWING else name)
    return instructions(profile, phase, name) / cost / int(profile["runs"])


def exact_share(profile: Json, phase: str, name: str | None) -> float:
    whole: int = phase_of(profile, phase)["instructions"]
    if name is None:
        return 100 * whole / int(profile["overall"]["instructions"])
    return 100 * instructions(profile, phase, name) / whole


def samples(profile: Json, phase: str) -> int:
    return sum(function["own"] for function in phase_of(profile, phase)["functions"])


def sampled_share(profile: Json, phase: str, name: str | None) -> float:
    if name is None:
        return 100 * samples(profile, phase) / samples(profile, "overall")
    return 100 * int(function_of(profile, phase, name)["with_callees"]) / samples(profile, phase)


def figures(sets: Json) -> Json:
    """What is written: the hot spots' per cent of all phases at -O2, and every count."""
    shares = {
        name: {
            spot: round(exact_share(each["O2"], "overall", function), 2)
            for spot, function in (("keccak", KECCAK), ("sort", SORT))
        }
        for name, each in sets.items()
    }
    return {"format": FORMAT, "shares": shares, "sets": sets}


def pair(numbers: Iterable[float], form: str = ".1f") -> str:
    return " / ".join(format(number, form) for number in numbers)


def share_rows(sets: Json) -> Iterator[list[str]]:
    yield ["Phase", "Per cent", "Published", "`-O2`", "`-O2`, sampled", "`-O3`"]
    for phase, label, name, published in PUBLISHED:
        columns = [
            [exact_share(each["O2"], phase, name) for each in sets.values()],
            [sampled_share(each["O2"], phase, name) for each in sets.values()],
            [exact_share(each["O3"], phase, name) for each in sets.values()],
        ]
        form = ".2f" if published[0] < 1 else ".1f"
        yield [phase, label, pair(published, "g"), *(pair(shares, form) for shares in columns)]


def breakdown_rows(sets: Json) -> Iterator[list[str]]:
    """Splits the sorting by its purpose, and takes out what the published code does not sort."""

    def parts(profile: Json) -> dict[str, float]:
        keccak, sort, draw = (exact_share(profile, "overall", n) for n in (KECCAK, SORT, DRAWING))
        without = (100 - (sort - draw)) / 100
        return {
            "sorting, to draw": draw,
            "sorting, to apply": sort - draw,
            "Keccak-f[1600], if applying were free": keccak / without,
            "sorting, if applying were free": draw / without,
        }

    columns = [parts(each["O2"]) for each in sets.values()]
    yield ["Per cent of all phases", "`-O2`"]
    for label in columns[0]:
        yield [label, pair(column[label] for column in columns)]


def cost_rows(sets: Json) -> Iterator[list[str]]:
    profiles = {f"{name} `-{level}`": sets[name][level] for level in LEVELS for name in sets}

    def row(label: str, numbers: Iterable[float]) -> list[str]:
        return [label, *(f"{number:,.0f}" for number in numbers)]

    each = profiles.values()
    yield ["", *profiles]
    for phase in PHASES:
        means = (phase_of(p, phase)["instructions"] / p["runs"] for p in each)
        yield row(f"{phase}, instructions", means)
    for label, name in (("Keccak-f[1600]", KECCAK), ("sort", SORT)):
        yield row(f"one {label}, instructions", (cost_of_a_call(p, name) for p in each))
    for phase in PHASES:
        yield row(f"{phase}, bytes of stack", (phase_of(p, phase)["stack_bytes"] for p in each))


def prediction_rows(sets: Json) -> Iterator[list[str]]:
    """Prices a call by fast-3's published verification, and predicts the other shares from it."""
    published = {(phase, name): shares for phase, _, name, shares in PUBLISHED}
    profiles = [each["O2"] for each in sets.values()]
    yield ["Phase", "Calls of", "Our calls", "Cycles a call", "Predicted", "Published"]
    for label, ours, theirs in (
        ("Keccak-f[1600]", KECCAK, KECCAK),
        ("sort, to draw", DRAWING, SORT),
    ):
        cycles = PQM4_CYCLES["verify"][0] * published["verify", theirs][0] / 100
        price = cycles / calls(profiles[0], "verify", ours)
        for phase, totals in PQM4_CYCLES.items():
            if (phase, theirs) not in published:
                continue
            made = [calls(profile, phase, ours) for profile in profiles]
            shares = [100 * price * n / total for n, total in zip(made, totals, strict=True)]
            yield [
                phase, label, pair(made, ",.0f"), f"{price:,.0f}", pair(shares),
                pair(published[phase, theirs], "g"),
            ]  # fmt: skip


def firmware_rows(sets: Json) -> Iterator[list[str]]:
    yield ["Firmware, bytes", "Static", "Stack", "RAM"]
    for name, each in sets.items():
        static, stack = each["firmware"]["static"], each["firmware"]["stack"]
        yield [name, *(f"{size:,}" for size in (static, stack, static + stack))]


def markdown(rows: Sequence[list[str]], labels: int) -> str:
    rule = "|" + "---|" * labels + "---:|" * (len(rows[0]) - labels)
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], rule, *lines[1:], ""])


def tables(sets: Json) -> str:
    parts = (
        (share_rows, 2), (breakdown_rows, 1), (cost_rows, 1), (prediction_rows, 2),
        (firmware_rows, 1),
    )  # fmt: skip
    return "\n".join(markdown(list(rows(sets)), labels) for rows, labels in parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, choices=range(1, 101), metavar="N", default=10)
    parser.add_argument("--output", type=Path, default=Path("build/perk-m4.json"))
    args = parser.parse_args()
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(min(jobs(), len(firmware.SETS))) as pool:
        results = pool.map(measure, firmware.SETS, [args.runs] * len(firmware.SETS))
        sets = dict(zip(firmware.SETS, results, strict=True))
    args.output.write_text(json.dumps(figures(sets), indent=1) + "\n")
    print(f"Each pair is {' / '.join(sets)}. Ours are instructions, the published ones time.\n")
    print(tables(sets), end="")


if __name__ == "__main__":
    main()
