"""A profile as a table, as JSON, and as folded stacks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from partitioner.base.wording import printable
from partitioner.profile.calls import Cost
from partitioner.profile.counter import Count, Stack
from partitioner.profile.memory import Ram
from partitioner.profile.session import Measured, Profile

FORMAT = 1


class Share(NamedTuple):
    name: str
    own: int  # this and the next are samples, if any were asked for
    with_callees: int
    instructions: int  # its own, always exact
    calls: int


def unit(profile: Profile) -> str:
    return "samples" if profile.settings.period else "instructions"


def _weights(profile: Profile, count: Count) -> Counter[Stack]:
    return count.samples if profile.settings.period else count.stacks


def with_callees(weights: Counter[Stack]) -> Counter[str]:
    """By function. One that calls itself is not counted twice."""
    inclusive: Counter[str] = Counter()
    for stack, weight in weights.items():
        inclusive.update(dict.fromkeys(stack, weight))
    return inclusive


def _shares(profile: Profile, count: Count) -> list[Share]:
    """By function, the costliest first."""
    own: Counter[str] = Counter()
    exact: Counter[str] = Counter()
    weights = _weights(profile, count)
    inclusive = with_callees(weights)
    for stack, instructions in count.stacks.items():
        own[stack[-1]] += weights[stack]
        exact[stack[-1]] += instructions
    found = [
        Share(name, own[name], inclusive[name], exact[name], count.calls[name])
        for name in with_callees(count.stacks)
    ]
    return sorted(found, key=lambda share: (-share.own, share.name))


def _overall(profile: Profile) -> Cost:
    total = Cost()
    for measured in profile.entries.values():
        total.add(measured.cost)
    return total


def stacks(profile: Profile) -> dict[Stack, int]:
    return {
        (name, *stack): weight
        for name, measured in profile.entries.items()
        for stack, weight in _weights(profile, measured.cost.count).items()
    }


def table(title: str, profile: Profile, top: int, with_ram: bool) -> str:
    total, runs, several = _overall(profile).count, profile.settings.runs, len(profile.entries) > 1
    lines = [printable(title) + f", the sum of {runs} runs" * (runs > 1)]
    for name, measured in profile.entries.items():
        count = measured.cost.count
        part = f" ({count.instructions / total.instructions:.1%})" * several
        lines += ["", _heading(name, count, part), *_notes(measured), *_rows(profile, count, top)]
    if several:
        lines += ["", _heading("all entries", total, ""), *_rows(profile, total, top)]
    if with_ram:
        lines += ["", f"RAM: {describe_ram(profile.ram)}"]
    return "".join(f"{line}\n" for line in lines)


def describe_ram(ram: Ram) -> str:
    parts = ", ".join(f"{name} {size:,}" for name, size in asdict(ram).items())
    return f"{ram.total:,} bytes ({parts})"


def _heading(name: str, count: Count, part: str) -> str:
    return (
        f"{printable(name)}: {count.instructions:,} instructions{part}, "
        f"{count.stack_bytes:,} bytes of stack"
    )


def _notes(measured: Measured) -> Iterator[str]:
    if host := measured.cost.sides.get("host"):
        yield f"  in the host: {host.instructions / sum(measured.by_run):.1%}"
    if measured.inputs:
        origins = (
            f"{name} from {origin}" if origin else f"{name} made up"
            for name, origin in measured.inputs.items()
        )
        yield f"  inputs: {printable(', '.join(origins))}"


def _rows(profile: Profile, count: Count, top: int) -> Iterator[str]:
    weight = max(_weights(profile, count).total(), 1)
    sampled = bool(profile.settings.period)

    def row(own: int, instructions: int, with_callees: str, name: str) -> str:
        exact = f"{instructions / max(count.instructions, 1):>8.1%}" * sampled
        return f"{own:>14,}{own / weight:>8.1%}{exact}{with_callees:>14}  {name}"

    yield f"{unit(profile):>14}{'own':>8}{'   exact' * sampled}{'with callees':>14}  function"
    ranked = [share for share in _shares(profile, count) if share.instructions]
    for share in ranked[:top]:
        inclusive = f"{share.with_callees / weight:.1%}"
        yield row(share.own, share.instructions, inclusive, printable(share.name))
    if rest := ranked[top:]:
        own, instructions = sum(s.own for s in rest), sum(s.instructions for s in rest)
        yield row(own, instructions, "", f"{len(rest)} more")


def as_json(title: str, profile: Profile, with_ram: bool) -> dict[str, Any]:
    def totals(count: Count) -> dict[str, int]:
        return {"instructions": count.instructions, "stack_bytes": count.stack_bytes}

    def describe(cost: Cost) -> dict[str, Any]:
        return {
            **totals(cost.count),
            "sides": {side: totals(count) for side, count in cost.sides.items()},
            "functions": [share._asdict() for share in _shares(profile, cost.count)],
        }

    return {
        "format": FORMAT,
        "build": title,
        "sample": profile.settings.period or None,
        "runs": profile.settings.runs,
        "ram": {"total": profile.ram.total, **asdict(profile.ram)} if with_ram else None,
        "entries": {
            name: {"by_run": measured.by_run, "inputs": measured.inputs, **describe(measured.cost)}
            for name, measured in profile.entries.items()
        },
        "overall": describe(_overall(profile)),
    }


def folded(profile: Profile) -> str:
    """The input of flamegraph.pl, speedscope and others."""
    return "".join(f"{';'.join(stack)} {n}\n" for stack, n in sorted(stacks(profile).items()))
