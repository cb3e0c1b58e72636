"""What the words of an entry's source say about the calls that are worth making."""

import functools
import re

from partitioner.base import lexer, source
from partitioner.model.service import Service

_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]+|[1-9][0-9]*)[uUlL]*")
_MOST_CONSTANTS = 48
_CLOCK = ("__DATE__", "__TIME__", "__TIMESTAMP__")


def constants(service: Service) -> dict[str, list[int]]:
    """For each entry, the numbers in its own function and then in those that it names."""
    functions, content = service.program.function_by_id, functools.cache(source.content)
    found = {}
    for entry in service.interface.entries:
        own = functions[entry.function]
        near = [own, *(functions[name] for name in own.references if name in functions)]
        texts = (content(f.body.file)[f.body.start : f.body.end] for f in near if f.body)
        words = (word for text in texts for word in lexer.words(text.decode("latin-1")))
        numbers = (int(match[1], 0) for word in words if (match := _NUMBER.fullmatch(word)))
        found[entry.name] = list(dict.fromkeys(numbers))[:_MOST_CONSTANTS]
    return found


def dated(service: Service) -> set[str]:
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
