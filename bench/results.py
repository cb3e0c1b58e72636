"""The figures: reading them, and judging them against the targets and the baseline."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Figures = dict[str, dict[str, dict[str, int]]]  # by set, variant and operation

OPERATIONS = ("keygen", "encaps", "decaps")
TOLERANCE = 0.03
RELEASE = "release"
# The release core on a processor with the SHA-3 instructions. Its figures go under RELEASE.
HARDENED = "hardened"
COMPARED_BACKENDS = ("neon", "sha3")

# mlkem-native 2.0.0 with its AArch64 assembly, GCC 12.2 -O3: see docs/studies/performance.md.
MLKEM_NATIVE = {
    "mlkem512": {"keygen": 87_115, "encaps": 100_207, "decaps": 126_756},
    "mlkem768": {"keygen": 146_698, "encaps": 159_434, "decaps": 197_472},
    "mlkem1024": {"keygen": 220_942, "encaps": 240_550, "decaps": 294_885},
}
# The same, less what a cache for each key would save.
AS_IF_CACHED = {
    "mlkem512": MLKEM_NATIVE["mlkem512"] | {"encaps": 46_076, "decaps": 73_960},
    "mlkem768": MLKEM_NATIVE["mlkem768"] | {"encaps": 51_236, "decaps": 91_265},
    "mlkem1024": MLKEM_NATIVE["mlkem1024"] | {"encaps": 64_180, "decaps": 121_149},
}


@dataclass(frozen=True)
class Counts:
    """The medians on the default board, and the means on the release board."""

    debug: Figures
    release: Figures

    @staticmethod
    def read(path: Path) -> "Counts":
        figures = json.loads(path.read_text())
        release = figures.pop(RELEASE, {})
        return Counts(figures, release)

    def write(self, path: Path) -> None:
        path.write_text(json.dumps({**self.debug, RELEASE: self.release}, indent=2) + "\n")


def parse(output: str, *, means: bool = False) -> tuple[Figures, Figures]:
    """The medians or means, and the calls into the TA, from what run.sh prints."""
    counts: Figures = {}
    calls: Figures = {}
    level = variant = ""
    for line in output.splitlines():
        if line.startswith("# "):
            level, variant = line[2:].split("-")
            continue
        series, operation, median, mean, count = line.split(" ")
        if series and variant != "split":
            continue
        for figures, value in ((counts, mean if means else median), (calls, count)):
            row = figures.setdefault(level, {}).setdefault(variant + series, {})
            row[operation] = int(value)
    for variants in (*counts.values(), *calls.values()):
        if "split_cold" in variants:  # making a key is always a first use
            variants["split_cold"]["keygen"] = variants["split"]["keygen"]
    return _ordered(counts), _ordered(calls)


def _ordered(figures: Figures) -> Figures:
    return {
        level: {name: {op: row[op] for op in OPERATIONS} for name, row in variants.items()}
        for level, variants in figures.items()
    }


def regressions(figures: Figures, baseline: Figures) -> Iterator[str]:
    """Each count that is too far above the baseline's, or that the baseline lacks."""
    for level, variants in figures.items():
        for variant, row in variants.items():
            for operation, count in row.items():
                before = baseline.get(level, {}).get(variant, {}).get(operation)
                what = f"{level} {variant} {operation}"
                if before is None:
                    yield f"{what} is not in the baseline"
                elif count > before * (1 + TOLERANCE):
                    yield f"{what} rose by {count / before - 1:.1%}, from {before:,} to {count:,}"


@dataclass(frozen=True)
class Target:
    what: str
    level: str
    ratio: float
    limit: float

    @property
    def met(self) -> bool:
        return self.ratio <= self.limit


_LIMITS = {
    "ree": {"keygen": 1.0, "encaps": 1.0, "decaps": 1.0},
    "split": {"keygen": 1.15, "encaps": 1.2, "decaps": 1.0},
    "split_batch": {"encaps": 0.95, "decaps": 0.85},
}
PUBLISHED_RATIO = 0.745
_SUMS = {("split", "full_tee"): PUBLISHED_RATIO, ("sha3", "neon"): 0.7}


def targets(figures: Figures) -> Iterator[Target]:
    """The targets on the release board. `ree` keeps no cache, so its peer keeps none."""
    for variant, limits in _LIMITS.items():
        peer, name = (MLKEM_NATIVE, "") if variant == "ree" else (AS_IF_CACHED, ", as if cached")
        for operation, limit in limits.items():
            for level, variants in figures.items():
                if variant in variants and (variant == "ree" or level != "mlkem512"):
                    ratio = variants[variant][operation] / peer[level][operation]
                    what = f"`{variant}` {operation} / mlkem-native{name}"
                    yield Target(what, level, ratio, limit)
    for (one, other), limit in _SUMS.items():
        for level, variants in figures.items():
            if {one, other} <= variants.keys():
                ratio = sum(variants[one].values()) / sum(variants[other].values())
                yield Target(f"`{one}` / `{other}`, three operations", level, ratio, limit)
