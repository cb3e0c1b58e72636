"""Waivers of the rules on bounds: a statement in the source, or an access that a spec names."""

from collections.abc import Iterator

from partitioner.base import lexer, source
from partitioner.base.diagnostics import Diagnostic, warning
from partitioner.base.errors import InputError
from partitioner.base.wording import suggestion
from partitioner.model.analysis import Analysis
from partitioner.model.interface import BoundsWaiver, Interface
from partitioner.model.program import Function, Stretch
from partitioner.spec.names import spoken
from partitioner.spec.syntax import Token


def of_access(function: Function, access: Token, why: str) -> BoundsWaiver:
    """It is found by its tokens, so that it survives edits elsewhere."""
    words = lexer.words(lexer.to_latin(access.text))
    # What ends an earlier statement only tells apart two that are spelt alike.
    start = max((i + 1 for i, word in enumerate(words[:-1]) if word in (";", "{", "}")), default=0)
    before, wanted = words[:start], words[start:]
    if before and len(list(_occurrences(function, [], wanted))) < 2:
        raise InputError(access.location, "a waiver covers one statement at most")
    places = list(_occurrences(function, before, wanted))
    # One access if it is exactly that, and otherwise all those in a longer text.
    found = {at: own for at in places if (own := [h for h in function.hazards if h.range == at])}
    found = found or {
        at: own for at in places if (own := [h for h in function.hazards if at.holds(h.range)])
    }
    if not found:
        around = [h.range for h in function.hazards if any(map(h.range.holds, places))]
        if around:
            whole = source.spelling(min(around, key=lambda each: each.end - each.start))
            raise InputError(
                access.location,
                f"`{access.text}` is only a part of an access or a call",
                f"give all of it: `{whole}`",
            )
        raise InputError(
            access.location,
            f"`{spoken(function)}` has no access `{access.text}`",
            suggestion(access.text, (source.spelling(each.range) for each in function.hazards))
            or "give all of one access, call, shift or division, as the source spells it",
        )
    if len(found) > 1:
        listed = ", ".join(str(own[0].sites[0].line) for own in found.values())
        raise InputError(
            access.location,
            f"`{spoken(function)}` has `{access.text}` {len(found)} times, on lines {listed}",
            "a waiver covers one place: give more of its statement, or of what comes before",
        )
    ((place, hazards),) = found.items()
    sites = sorted({site for hazard in hazards for site in hazard.sites})
    stretches = [Stretch(site, site) for site in sites]
    # A call's arguments, or a longer text, may also pick an element, which is no access.
    if wanted[-1] == ")" or all(hazard.range != place for hazard in hazards):
        lines = source.Lines(source.content(place.file))
        ends = (place.start, place.end - 1)
        stretches.append(
            Stretch(*(source.Location(place.file, lines.at(at), lines.column(at)) for at in ends))
        )
    return BoundsWaiver(
        function=function.id,
        location=access.location,
        why=why,
        access=source.spelling(place),
        stretches=stretches,
    )


def _occurrences(
    function: Function, before: list[str], wanted: list[str]
) -> Iterator[source.Range]:
    if not (function.range and wanted):
        return
    file, base = function.range.file, function.range.start
    text = source.content(file)[base : function.range.end].decode("latin-1")
    tokens = lexer.scan(text).tokens
    words = [text[start:end] for start, end in tokens]
    for first in range(len(before), len(words)):
        if words[first - len(before) : first + len(wanted)] == before + wanted:
            last = tokens[first + len(wanted) - 1]
            yield source.Range(file, base + tokens[first][0], base + last[1])


def unneeded(interface: Interface, analysis: Analysis) -> list[Diagnostic]:
    """An analysis that gave up may not have come to all of them."""
    if any(finding.rule == "unsupported" for finding in analysis.findings):
        return []
    return [
        warning("nothing needs this waiver", waiver.location, "remove it")
        for waiver in interface.bounds_ok
        if not any(waiver.covers(note.location) for note in analysis.unproved)
    ]
