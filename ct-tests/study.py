"""KyberSlash: three message decoders, under the trace check, a model of a divider, and dudect."""

import argparse
import functools
import statistics
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import builds
import dudect_runner
import matplotlib.figure
from builds import N, Q

from partitioner.ct import divisions
from partitioner.ct.functions import Bench, Secret

PUBLISHED = {f"t = {t}": [t] * N for t in (0, 424, 3321, 3326, 3390)}
PUBLISHED["2081, last 208"] = [2081] * (N - 1) + [208]
REFERENCE = builds.polynomial([0] * N)
ALL_T = [builds.polynomial([t] * N) for t in range(Q)]
SIGNIFICAND_BITS = 24


def integer_steps(dividend: int, divisor: int) -> int:
    """The model: one step for each bit of the quotient, after leading zeros are skipped."""
    return max(0, dividend.bit_length() - divisor.bit_length() + 1)


def float_steps(dividend: float, divisor: float) -> int:
    """The model: one step for each bit of the significand, until the remainder is zero."""
    numerator, _ = (dividend / divisor).as_integer_ratio()
    bits = (numerator // (numerator & -numerator)).bit_length() if numerator else 0
    return min(bits, SIGNIFICAND_BITS)


class Divider:
    """Applies the model to the operands of every division that the machine code executes."""

    def __init__(self, bench: Bench) -> None:
        self.steps: list[int] = []
        self._machine = bench.machine
        for division in divisions.find(bench.listing):
            bench.machine.on_reaching(division.address, functools.partial(self._divide, division))

    def _divide(self, division: divisions.Division) -> None:
        dividend, divisor = (self._machine.register(r.register) for r in division.registers)
        if division.registers[0].register[0] in "wx":
            self.steps.append(integer_steps(dividend, divisor))
        else:
            size = division.registers[0].size
            lanes = (
                struct.unpack(f"<{size // 4}f", value.to_bytes(16, "little")[:size])
                for value in (dividend, divisor)
            )
            self.steps.extend(map(float_steps, *lanes))


@dataclass
class Decoder:
    name: str
    function: str
    bench: Bench
    library: Path

    def __post_init__(self) -> None:
        self._divider = Divider(self.bench)

    def model(self, coefficients: Iterable[int]) -> list[int]:
        """The steps that each coefficient takes."""
        self._divider.steps.clear()
        self.bench.call(self.function, bytes(32), builds.polynomial(coefficients))
        return list(self._divider.steps) or [0] * N

    def model_of_all_t(self) -> list[int]:
        steps = [s for first in range(0, Q, N) for s in self.model(range(first, first + N))]
        return [N * s for s in steps[:Q]]

    def trace_verdict(self) -> str:
        published = [builds.polynomial(c) for c in PUBLISHED.values()]
        # A leak shows on the published inputs at once; a clean verdict needs every t.
        for values in (published, published + ALL_T):
            if leaks := self.bench.leaks(self.function, bytes(32), Secret(values=values)):
                return f"`{leaks[0].instruction.mnemonic}` on a secret"
        return "one trace for all t"

    def time(
        self, inputs: Iterable[bytes], samples: int, raw: bool = False
    ) -> list[dudect_runner.Measurement]:
        experiments = [([data], [REFERENCE]) for data in inputs]
        return dudect_runner.measure(self.library, self.function, experiments, samples, raw)


def decoders() -> list[Decoder]:
    found = []
    for name, function in (("Division", "kyberslash1"), ("NEON float division", "float_division")):
        bench = builds.emulated(function, [builds.HERE / "controls" / f"{function}.c"], "Os")
        found.append(Decoder(name, function, bench, builds.native_control(function)))
    ours = builds.emulated_ours("neon"), builds.native_ours("neon")
    return [*found, Decoder("Ours", "decode_message", *ours)]


def excess(measurement: dudect_runner.Measurement) -> float:
    """Nanoseconds over the reference input, between means of the middle halves."""

    def middle(times: list[int]) -> float:
        return statistics.fmean(sorted(times)[len(times) // 4 : len(times) - len(times) // 4])

    return middle(measurement.left) - middle(measurement.right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, default=builds.BUILD / "kyberslash.png")
    plot = parser.parse_args().plot
    figure = matplotlib.figure.Figure(figsize=(10, 5), layout="constrained")
    axes = figure.subplots(2, 3, sharex=True, sharey="row")
    columns = {}
    for column, decoder in enumerate(decoders()):
        model = decoder.model_of_all_t()
        timed = decoder.time(map(builds.polynomial, PUBLISHED.values()), 100_000)
        # Every other experiment has equal classes, and so shows the noise.
        sweep = decoder.time((data for t in ALL_T for data in (t, REFERENCE)), 200, raw=True)
        rows = {"Trace check": decoder.trace_verdict()}
        for (name, coefficients), measured in zip(PUBLISHED.items(), timed, strict=True):
            rows[name] = f"{sum(decoder.model(coefficients)):,} / {measured.t:.1f}"
        rows["All t, model: range"] = f"{max(model) - min(model):,}"
        rows["All t, model: standard deviation"] = f"{statistics.pstdev(model):.1f}"
        nanoseconds, noise = ([*map(excess, sweep[first::2])] for first in (0, 1))
        rows["All t, timed: standard deviation, ns"] = f"{statistics.pstdev(nanoseconds):.1f}"
        rows["The same, of noise alone"] = f"{statistics.pstdev(noise):.1f}"
        columns[decoder.name] = rows
        axes[0][column].set_title(decoder.name)
        axes[0][column].plot(range(Q), model, linewidth=1.2)
        axes[1][column].plot(noise, ".", markersize=1.5, color="silver", label="noise alone")
        axes[1][column].plot(nanoseconds, ".", markersize=1.5, color="tab:orange", label="t")
        axes[1][column].set(xlabel="t, in all 256 coefficients", ylim=(-30, 30))
    axes[0][0].set_ylabel("MODEL: divider steps\n(AArch64 code)")
    axes[1][0].set_ylabel("Timed: ns over t = 0\n(this machine)")
    axes[1][0].legend(markerscale=6)
    figure.savefig(plot, dpi=90)
    print(f"| Model steps / dudect's t against t = 0 | {' | '.join(columns)} |")
    print("|---" * (len(columns) + 1) + "|")
    for name in columns["Ours"]:
        print(f"| {name} | {' | '.join(rows[name] for rows in columns.values())} |")
    print(f"\nplot: {plot}")


if __name__ == "__main__":
    main()
