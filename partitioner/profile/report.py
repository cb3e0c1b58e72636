"""A profile as a table, as JSON, and as folded stacks."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from partitioner.excerpt import printable
from partitioner.profile.counter import Count, Stack

FORMAT = 1


class Share(NamedTuple):
    name: str
    own: int
    with_callees: int


def shares(count: Count) -> list[Share]:
    """By function, the costliest first."""
    own: Counter[str] = Counter()
    inclusive: Counter[str] = Counter()
    for stack, weight in count.stacks.items():
        own[stack[-1]] += weight
        inclusive.update(dict.fromkeys(stack, weight))
    found = [Share(name, own[name], weight) for name, weight in inclusive.items()]
    return sorted(found, key=lambda share: (-share.own, share.name))


def overall(counts: Mapping[str, Count]) -> Count:
    total = Count()
    for count in counts.values():
        total.add(count)
    return total


def stacks(counts: Mapping[str, Count]) -> dict[Stack, int]:
    return {
        (name, *stack): n for name, count in counts.items() for stack, n in count.stacks.items()
    }


def table(title: str, unit: str, counts: Mapping[str, Count], top: int) -> str:
    total = overall(counts)
    sections = dict(counts) | ({"all entries": total} if len(counts) > 1 else {})
    lines = [printable(title)]
    for name, count in sections.items():
        part = f" ({count.instructions / total.instructions:.1%})" * (count is not total)
        lines += [
            "",
            f"{printable(name)}: {count.instructions:,} instructions{part * (len(counts) > 1)}, "
            f"{count.stack_bytes:,} bytes of stack",
            f"{unit:>14}{'own':>8}{'with callees':>14}  function",
        ]
        weight, ranked = max(count.stacks.total(), 1), [s for s in shares(count) if s.own]
        for share in ranked[:top]:
            lines.append(
                f"{share.own:>14,}{share.own / weight:>8.1%}{share.with_callees / weight:>14.1%}"
                f"  {printable(share.name)}"
            )
        if rest := sum(share.own for share in ranked[top:]):
            lines.append(f"{rest:>14,}{rest / weight:>8.1%}{'':>14}  {len(ranked) - top} more")
    return "".join(f"{line}\n" for line in lines)


def as_json(title: str, period: int, counts: Mapping[str, Count]) -> dict[str, Any]:
    def describe(count: Count) -> dict[str, Any]:
        return {
            "instructions": count.instructions,
            "stack_bytes": count.stack_bytes,
            "functions": [share._asdict() for share in shares(count)],
        }

    return {
        "format": FORMAT,
        "build": title,
        "sample": period or None,
        "entries": {name: describe(count) for name, count in counts.items()},
        "overall": describe(overall(counts)),
    }


def folded(counts: Mapping[str, Count]) -> str:
    """The input of flamegraph.pl, speedscope and others."""
    return "".join(f"{';'.join(stack)} {n}\n" for stack, n in sorted(stacks(counts).items()))
