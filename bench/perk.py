"""Count the instructions of PERK on the board, with and without NEON. See docs/studies/perk.md."""

import argparse
import json
import os
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench import tables
from bench.subjects import ROOT, partitioner
from partitioner.base.errors import UsageError
from partitioner.base.process import jobs
from partitioner.board import BoardError, run_script
from partitioner.build import for_board

FORMAT = 1
TARGET = 0.6  # of the portable build's instructions, for signing with fast-3
ROUNDS = {"fast-3": 5, "short-3": 3}
OPERATIONS = ("keygen", "sign", "verify")
HOT_SPOTS = {
    "keccak": ("keccak_permute", "keccak_permute_a64", "perk_keccak_pair"),
    "sort": ("perk_sort",),
}
# What each variant adds to the shipped spec. The middle two are harder baselines.
VARIANTS = {
    "portable": "use portable;",
    "portable_O3": 'use portable; flags ta "-O3"; flags host "-O3";',
    "scalar_assembly": """use portable; define KECCAK_ASSEMBLY; define KECCAK_USE_X18;
        external keccak_permute_a64 {
            twin keccak_permute;
            body ta, host "ROOT/src/keccak/keccak_a64.S";
        }""",
    "neon": "use neon;",
}

Counts = dict[str, dict[str, int]]  # by operation and variant
Shares = dict[str, float]  # by hot spot


@dataclass(frozen=True)
class Subject:
    parameters: str
    variant: str

    @property
    def name(self) -> str:
        return f"perk-{self.parameters}-{self.variant}"

    @property
    def folder(self) -> Path:
        return ROOT / "build/bench" / self.name

    @property
    def spec(self) -> Path:
        return self.folder / "subject.split"


FAST = [Subject("fast-3", variant) for variant in VARIANTS]
SHORT = [Subject("short-3", variant) for variant in ("portable", "neon")]


def write_spec(subject: Subject) -> None:
    identity = uuid.uuid5(uuid.NAMESPACE_URL, f"partitioner:bench:{subject.name}")
    text = (
        f'service subject extends "ROOT/services/perk/perk-128-{subject.parameters}.split";\n'
        f'uuid "{identity}";\n{VARIANTS[subject.variant]}\n'
    )
    subject.folder.mkdir(parents=True, exist_ok=True)
    subject.spec.write_text(text.replace("ROOT", os.path.relpath(ROOT, subject.folder)))


def count(subject: Subject) -> dict[str, int]:
    """The median of each operation, from the host's call to its return."""
    print(f"counting {subject.name}", file=sys.stderr)
    generated = subject.folder / "generated"
    partitioner("generate", subject.spec, "-o", generated)
    built = for_board.build(generated, subject.folder)
    flags = ["-Wl,--wrap=TEEC_InvokeCommand", *["-DPERK_SHORT"] * (subject in SHORT)]
    sources = [ROOT / "bench/measure.c", ROOT / "bench/perk.c"]
    program = built.link(sources, subject.folder / "program", flags=flags)
    done = run_script(
        f"/bench/program {ROUNDS[subject.parameters]}\n",
        tas=[built.ta], files={"/bench/program": program}, counting=True, timeout=3600,
    )  # fmt: skip
    rows = (line.split() for line in done.check().decode().splitlines())
    return {operation: int(median) for operation, median, _ in rows}


def hot_shares(subject: Subject) -> Shares:
    print(f"profiling {subject.name}", file=sys.stderr)
    options = ["--entry", "sign", "--symbols", "--format", "json"]
    command = [sys.executable, "-m", "partitioner", "profile", str(subject.spec), *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UsageError(f"cannot profile {subject.name}:\n{done.stderr}")
    sign = json.loads(done.stdout)["entries"]["sign"]
    own = {function["name"]: function["own"] for function in sign["functions"]}
    shares = {
        spot: sum(own.get(name, 0) for name in names) / sign["instructions"]
        for spot, names in HOT_SPOTS.items()
    }
    if not all(shares.values()):
        raise UsageError(f"the profile of {subject.name} lacks a hot spot: correct HOT_SPOTS")
    return shares


def amdahl(shares: Shares) -> dict[str, float]:
    """The most that signing can gain if a hot spot, or both, cost nothing."""
    removed = {**shares, "both": sum(shares.values())}
    return {spot: 1 / (1 - share) for spot, share in removed.items()}


def counts_table(sets: dict[str, Counts]) -> str:
    lines = [
        "| Set | Build | Key generation | Signing | Verification | Signing: `neon` over this |",
        "|---|---|---:|---:|---:|---:|",
    ]
    for name, counts in sets.items():
        for variant, sign in counts["sign"].items():
            cells = " | ".join(f"{counts[operation][variant]:,}" for operation in OPERATIONS)
            ratio = counts["sign"]["neon"] / sign
            lines.append(f"| {name} | `{variant}` | {cells} | {ratio:.2f} |")
    return "\n".join(lines)


def bounds_table(shares: dict[str, Shares]) -> str:
    lines = [
        "| Signing, fast-3 | Keccak-f | Sorting | Bound: Keccak-f | Bound: sorting | Bound: both |",
        "|---|---:|---:|---:|---:|---:|",
    ]
    for variant, row in shares.items():
        cells = [*(f"{s:.1%}" for s in row.values()), *(f"{b:.2f}" for b in amdahl(row).values())]
        lines.append(f"| `{variant}` | {' | '.join(cells)} |")
    return "\n".join(lines)


def measure() -> tuple[dict[str, Counts], dict[str, Shares]]:
    for subject in FAST + SHORT:
        write_spec(subject)
    with ThreadPoolExecutor(jobs()) as pool:
        medians = list(pool.map(count, FAST + SHORT))
        shares = dict(zip(VARIANTS, pool.map(hot_shares, FAST), strict=True))
    sets: dict[str, Counts] = {name: {op: {} for op in OPERATIONS} for name in ROUNDS}
    for subject, row in zip(FAST + SHORT, medians, strict=True):
        for operation in OPERATIONS:
            sets[subject.parameters][operation][subject.variant] = row[operation]
    return sets, shares


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.perk", description=__doc__)
    parser.add_argument(
        "--record", action="store_true", help="rewrite docs/studies/perk.md's tables"
    )
    args = parser.parse_args()
    output, page = ROOT / "build/perk.json", ROOT / "docs/studies/perk.md"
    output.unlink(missing_ok=True)
    try:
        sets, shares = measure()
    except (UsageError, BoardError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2

    figures = {
        "format": FORMAT,
        **sets["fast-3"],
        "shares": shares,
        "amdahl": {variant: amdahl(row) for variant, row in shares.items()},
        "short-3": sets["short-3"],
    }
    output.write_text(json.dumps(figures, indent=2) + "\n")
    shown = {"counts": counts_table(sets), "bounds": bounds_table(shares)}
    print(*shown.values(), "wrote build/perk.json", sep="\n\n")
    for name, table in shown.items() if args.record else ():
        page.write_text(tables.replace(page.read_text(), name, table))

    sign = sets["fast-3"]["sign"]
    ratio = sign["neon"] / sign["portable"]
    verdict = "met" if ratio <= TARGET else "MISSED"
    print(f"NEON signs in {ratio:.2f} of the portable instructions; at most {TARGET}: {verdict}")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
