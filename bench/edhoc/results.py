"""Sums up the runs, and says which handshake is the faster on each link."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass

from bench.edhoc.runs import HANDSHAKES, Case, HandshakeError, Run

# A lead counts if it is this share of the slower one, and twice its own standard error.
LEAST_LEAD = 0.1


@dataclass(frozen=True)
class Point:
    """Medians without loss, where only the machine's load varies, and means with it."""

    handshake: str
    transport: str
    mtu: int
    loss: float
    runs: int
    gave_up: int
    ms: float
    ms_error: float
    ms_least: float
    ms_most: float
    round_trips: float
    packets: float
    bytes: float


Points = dict[Case, Point]


def summarise(runs: list[Run]) -> Points:
    """A case in which no run ended has no point."""
    grouped: dict[Case, list[Run]] = defaultdict(list)
    for run in runs:
        grouped[run.case].append(run)
    points = {}
    for case in sorted(grouped, key=lambda c: (c.loss, c.transport, c.handshake, c.mtu)):
        if not (costs := [run.cost for run in grouped[case] if run.cost]):
            continue
        middle = statistics.fmean if case.loss else statistics.median
        times = [cost.ms for cost in costs]
        spread = statistics.stdev(times) if case.loss and len(times) > 1 else 0
        points[case] = Point(
            **vars(case),
            runs=len(grouped[case]),
            gave_up=len(grouped[case]) - len(costs),
            ms=round(middle(times), 1),
            ms_error=round(spread / math.sqrt(len(times)), 1),
            ms_least=round(min(times), 1),
            ms_most=round(max(times), 1),
            round_trips=round(middle([cost.round_trips for cost in costs]), 1),
            packets=round(middle([cost.packets for cost in costs]), 1),
            bytes=round(middle([cost.bytes for cost in costs])),
        )
    return points


def sizes(runs: list[Run]) -> dict[str, list[int]]:
    found = {}
    for name in HANDSHAKES:
        seen = {tuple(run.sizes) for run in runs if run.sizes and run.case.handshake == name}
        if len(seen) != 1:
            raise HandshakeError(f"{name} must have one list of message sizes, not {seen}")
        found[name] = list(seen.pop())
    return found


def faster(a: Point, b: Point) -> Point | None:
    """Without loss round trips decide, since they do not vary with the machine's load."""

    def delay(point: Point) -> float:
        return point.ms if point.loss else point.round_trips

    first, second = sorted((a, b), key=delay)
    needed = max(LEAST_LEAD * delay(second), 2 * math.hypot(a.ms_error, b.ms_error))
    return first if delay(second) - delay(first) > needed else None
