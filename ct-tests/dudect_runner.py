"""Runs dudect-bencher, through the program in dudect/, on a function of a shared library."""

import functools
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from builds import BUILD, HERE

from partitioner.base import process

THRESHOLD = 10.0  # of |t|; dudect's bound for "definitely not constant time"

Classes = tuple[Sequence[bytes], Sequence[bytes]]  # two pools of inputs, of one size


class Measurement(NamedTuple):
    t: float  # the largest |t| over dudect's crops
    left: list[int]  # nanoseconds, if raw times were asked for
    right: list[int]


@functools.cache
def _program() -> Path:
    manifest = HERE / "dudect" / "Cargo.toml"
    process.call(["cargo", "build", "--quiet", "--release", "--locked", "--manifest-path", manifest,
               "--target-dir", BUILD / "cargo"], "build dudect")  # fmt: skip
    return BUILD / "cargo" / "release" / "dudect"


def measure(
    library: Path, function: str, experiments: Sequence[Classes], samples: int, raw: bool = False
) -> list[Measurement]:
    pool, size = len(experiments[0][0]), len(experiments[0][0][0])
    with tempfile.TemporaryDirectory() as scratch:
        inputs, times = Path(scratch, "inputs"), Path(scratch, "times")
        inputs.write_bytes(b"".join(b"".join([*left, *right]) for left, right in experiments))
        times.touch()
        numbers = map(str, (size, pool, samples))
        command: list[str | Path] = [_program(), library, function, *numbers, inputs]
        command += [times] if raw else []
        said = process.call(command, "run dudect").stdout
        rows: list[list[int]] = [[] for _ in experiments]
        for line in times.read_text().splitlines()[1:]:
            number, _, nanoseconds = line.split(",")
            rows[int(number)].append(int(nanoseconds))
    # The crate writes 0 in the class column of every row; the rows alternate.
    return [
        Measurement(abs(float(t)), row[0::2], row[1::2])
        for t, row in zip(re.findall(r"max t = ([^,]+),", said), rows, strict=True)
    ]


def verdict(control: float, ours: Mapping[str, float]) -> str:
    if any(t > THRESHOLD for t in ours.values()):
        return "leak"
    return "pass" if control > THRESHOLD and all(t >= 0 for t in ours.values()) else "inconclusive"
