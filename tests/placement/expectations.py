"""Reads what a test program expects of each entry, from the comments before it.

// parts: host ta      the sides of its parts, in order
// hoisted: f g        the functions that its hoisted statements call; none if empty
// cached: 32          the bytes that it keeps with handles
// crosses: tag        the locals that go from one side to the other
"""

import re
from dataclasses import replace
from pathlib import Path

from partitioner import placement, rewrite
from partitioner.model.plan import EntryPlan

PROGRAMS = Path(__file__).parent / "programs"
_ENTRY = re.compile(r"((?:^//.*\n)+)SPLIT_ENTRY\s[^(]*?(\w+)\s*\(", re.MULTILINE)
_CLAIM = re.compile(r"^// (parts|hoisted|cached|crosses):(.*)$", re.MULTILINE)


def expected(source: Path) -> dict[str, dict[str, list[str]]]:
    return {
        name: {claim: words.split() for claim, words in _CLAIM.findall(comments)}
        for comments, name in _ENTRY.findall(source.read_text())
    }


def observed(plan: EntryPlan) -> dict[str, list[str]]:
    crossings = [each for part in plan.parts for each in (*part.inputs, *part.outputs)]
    return {
        "parts": [part.side for part in plan.parts],
        "hoisted": [each.function for each in plan.hoists if each.function],
        "cached": [str(sum(each.size for each in plan.hoists))],
        "crosses": [each.name for each in crossings if each.member],
    }


def placed_whole(service):
    """The service placed again, with no cut and no cache."""
    plan = placement.decide(service.program, service.interface, service.analysis, whole=True)
    return replace(service, halves=rewrite.halves(service.program, service.interface, plan))
