"""The results as Markdown."""

from collections.abc import Callable, Iterable

from bench.edhoc.results import Point, Points, faster
from bench.edhoc.runs import SCHEMES, Case

NAMES = {"classical": "Classical", "kem-01": "KEM", "ikr": "IKR"}


def link_name(transport: str, loss: float) -> str:
    return transport.upper() + (f", {100 * loss:g}% loss" if loss else "")


def links(points: Points) -> list[tuple[str, float]]:
    return [(t, loss) for loss in sorted({case.loss for case in points}) for t in SCHEMES]


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(header), *map(list, rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _mtus(points: Points) -> list[int]:
    return sorted({case.mtu for case in points})


def choices(points: Points) -> str:
    """The faster post-quantum handshake for each link."""

    def candidates(transport: str, loss: float, mtu: int) -> list[Point]:
        cases = (Case(name, transport, mtu, loss) for name in ("kem-01", "ikr"))
        return [points[case] for case in cases if case in points]

    def handshake(both: list[Point]) -> str:
        if not both:
            return "neither ended"
        winner = faster(*both) if len(both) == 2 else both[0]
        best = winner or min(both, key=lambda point: point.ms)
        return f"{NAMES[best.handshake] if winner else 'either'}, {best.ms:,.0f} ms"

    def row(mtu: int) -> list[str]:
        return [f"{mtu:,}", *(handshake(candidates(*link, mtu)) for link in links(points))]

    return _table(["MTU", *(link_name(*link) for link in links(points))], map(row, _mtus(points)))


def _by_handshake(points: Points, transport: str, loss: float, cell: Callable[[Point], str]) -> str:
    def row(mtu: int) -> list[str]:
        found = (points.get(Case(name, transport, mtu, loss)) for name in NAMES)
        return [f"{mtu:,}", *(cell(point) if point else "never ended" for point in found)]

    return _table(["MTU", *NAMES.values()], map(row, _mtus(points)))


def _cost(point: Point) -> str:
    error = f" ± {point.ms_error:,.0f}" if point.loss else ""
    gave_up = f" ({point.gave_up} of {point.runs} gave up)" if point.gave_up else ""
    counts = f"{point.round_trips:g} / {point.packets:,.0f} / {point.bytes:,.0f}"
    return f"{point.ms:,.0f}{error} / {counts}{gave_up}"


def costs(points: Points) -> str:
    return "\n".join(
        f"### {link_name(*link)}\n\n{_by_handshake(points, *link, _cost)}" for link in links(points)
    )


def sizes(found: dict[str, list[int]]) -> str:
    rows = ([f"`{name}`", ", ".join(map(str, row)), str(sum(row))] for name, row in found.items())
    return _table(["Handshake", "Messages, in bytes", "Total"], rows)
