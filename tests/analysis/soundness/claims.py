"""Puts a bound exactly at the edge of what a free-form program computes.

A first native run shows which values reach each `PROBE(site, value)`. One probe then becomes an
access that is safe for just those values, or for all but one of them. To accept the latter, the
engine must have lost a value that really occurs.
"""

import random
import re
from dataclasses import dataclass

LEAST, MOST = -(2**63), 2**63 - 1
_PROBE = re.compile(r"PROBE\((\d+), (.*)\);")
_LARGEST_ARRAY = 300
_SHARE_FALSE = 0.75


@dataclass(frozen=True)
class Seen:
    site: int
    least: int
    most: int
    sample: int


@dataclass(frozen=True)
class Claim:
    """The value at a site is from `low` to `high` or, if `outside`, is not."""

    site: int = -1
    low: int = LEAST
    high: int = MOST
    outside: bool = False


def has_probes(program):
    return bool(_PROBE.search(program.text))


def choose(program, survey):
    if not survey:
        return Claim()
    draw = random.Random(f"claim {program.seed}")
    seen = draw.choice([each for each in survey if each.least < each.most] or survey)
    site, least, most = seen.site, seen.least, seen.most
    if draw.random() >= _SHARE_FALSE:
        return Claim(site, least, most)
    return draw.choice(
        [
            *[Claim(site, most, MOST, outside=True), Claim(site, LEAST, least, outside=True)] * 2,
            Claim(site, seen.sample, seen.sample, outside=True),
            *([Claim(site, least + 1, most), Claim(site, least, most - 1)] if least < most else []),
        ]
    )


def applied(program, claim):
    """The text that is analysed."""

    def access(probe):
        if int(probe[1]) != claim.site:
            return ";"
        value, low, high = f"(long)({probe[2]})", _literal(claim.low), _literal(claim.high)
        size = claim.high - claim.low + 1
        if not claim.outside and size <= _LARGEST_ARRAY:
            return f"{{ uint8_t room[{size}]; room[{value} - {low}] = 0; }}"
        tests = [f"{value} >= {low}"] * (claim.low > LEAST)
        tests += [f"{value} <= {high}"] * (claim.high < MOST)
        within = f"{value} == {low}" if size == 1 else " && ".join(tests) or "1"
        wrong = within if claim.outside else f"!({within})"
        return f"{{ uint8_t room[1]; if ({wrong}) room[1] = 0; }}"

    return _PROBE.sub(access, program.text)


def _literal(number):
    return "INT64_MIN" if number == LEAST else f"({number}L)"
