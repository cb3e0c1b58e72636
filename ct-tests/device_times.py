"""Applies dudect's test to the times that device/record.c took on a real device."""

import argparse
import bisect
import csv
import math
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy
from dudect_runner import verdict

VALID, RANDOM, CONTROL = range(3)
FEWEST = 100  # samples of each class in a crop


def max_t(left: Sequence[int], right: Sequence[int]) -> float:
    """Welch's |t|, at its largest over all samples and over dudect's 100 crops."""
    left, right = sorted(left), sorted(right)
    limits = numpy.quantile([*left, *right], [1 - 0.5 ** (k / 10) for k in range(1, 101)])
    classes = [numpy.array(times, dtype=float) for times in (left, right)]
    found = []
    for limit in [*limits, math.inf]:
        a, b = (times[: bisect.bisect_left(times, limit)] for times in classes)
        if min(len(a), len(b)) >= FEWEST:
            error = math.sqrt(a.var(ddof=1) / len(a) + b.var(ddof=1) / len(b))
            difference = abs(a.mean() - b.mean())
            found.append(difference / error if error else math.inf if difference else 0.0)
    return float(max(found, default=math.nan))


def read(path: Path) -> dict[int, list[int]]:
    times: dict[int, list[int]] = {VALID: [], RANDOM: [], CONTROL: []}
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            times[int(row["class"])].append(int(row["nanoseconds"]))
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, help="the output of record")
    path = parser.parse_args().times
    try:
        times = read(path)
    except OSError as error:
        parser.error(f"{path}: {error.strerror}")
    except (KeyError, TypeError, ValueError, csv.Error):
        parser.error(f"{path} is not the output of record")
    if min(map(len, times.values())) < FEWEST:
        parser.error(f"{path} needs at least {FEWEST} samples of each class")
    control, t = (max_t(times[VALID], times[other]) for other in (CONTROL, RANDOM))
    outcome = verdict(control, {"decaps": t})
    print(f"max |t|: control {control:.1f}, valid against random ciphertexts {t:.1f}: {outcome}")
    return int(outcome != "pass")


if __name__ == "__main__":
    sys.exit(main())
