"""Finds the entries in which any two builds may differ."""

import functools

from partitioner.base import lexer, source
from partitioner.model.service import Service

_CLOCK = ("__DATE__", "__TIME__", "__TIMESTAMP__")


def dated_entries(service: Service) -> set[str]:
    """The entries that may give the time of their compilation."""
    program = service.program

    @functools.cache
    def names_the_clock(file: str) -> bool:
        text = source.content(file).decode("latin-1")
        return any(word in text for word in _CLOCK) and not set(_CLOCK).isdisjoint(
            lexer.words(text)
        )

    units = {n for n, unit in enumerate(program.units) if any(map(names_the_clock, unit.digests))}
    symbols = {each.id for each in program.functions if each.defined and each.unit in units}
    symbols |= {each.id for each in program.globals if each.defined and each.unit in units}
    entries = service.interface.entries if symbols else []
    return {entry.name for entry in entries if symbols & program.reached_from([entry.function])}
