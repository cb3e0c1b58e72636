"""The figures: reading them, and judging them against the targets and the baseline."""

from collections.abc import Iterator
from dataclasses import dataclass

Figures = dict[str, dict[str, dict[str, int]]]  # by set, variant and operation

OPERATIONS = ("keygen", "encaps", "decaps")
TOLERANCE = 0.03

# mlkem-native 2.0.0 with its AArch64 assembly, GCC 12.2 -O3: see docs/studies/performance.md.
MLKEM_NATIVE = {
    "mlkem512": {"keygen": 87_115, "encaps": 100_207, "decaps": 126_756},
    "mlkem768": {"keygen": 146_698, "encaps": 159_434, "decaps": 197_472},
    "mlkem1024": {"keygen": 220_942, "encaps": 240_550, "decaps": 294_885},
}


def parse(output: str) -> tuple[Figures, Figures]:
    """The medians, and the calls into the TA, from what run.sh prints."""
    medians: Figures = {}
    calls: Figures = {}
    level = variant = ""
    for line in output.splitlines():
        if line.startswith("# "):
            level, variant = line[2:].split("-")
            continue
        series, operation, median, _, count = line.split(" ")
        if series and variant != "split":
            continue
        for figures, value in ((medians, median), (calls, count)):
            row = figures.setdefault(level, {}).setdefault(variant + series, {})
            row[operation] = int(value)
    for variants in (*medians.values(), *calls.values()):
        if "split_cold" in variants:  # making a key is always a first use
            variants["split_cold"]["keygen"] = variants["split"]["keygen"]
    return _ordered(medians), _ordered(calls)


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


def targets(figures: Figures) -> Iterator[Target]:
    against_native = [("ree", OPERATIONS, 1.15), ("split", OPERATIONS[1:], 0.95),
                      ("split_batch", OPERATIONS[1:], 0.60)]  # fmt: skip
    for variant, operations, limit in against_native:
        for operation in operations:
            for level, variants in figures.items():
                if variant in variants and (variant == "ree" or level != "mlkem512"):
                    ratio = variants[variant][operation] / MLKEM_NATIVE[level][operation]
                    yield Target(f"`{variant}` {operation} / mlkem-native", level, ratio, limit)
    for level, variants in figures.items():
        if {"split", "full_tee"} <= variants.keys():
            ratio = sum(variants["split"].values()) / sum(variants["full_tee"].values())
            limit = 0.85 if level == "mlkem512" else 0.745
            yield Target("`split` / `full_tee`, three operations", level, ratio, limit)
