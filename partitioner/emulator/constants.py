"""The numbers that an entry's code may test its inputs for."""

import functools
import re

from partitioner.base import lexer, source
from partitioner.model.service import Service

_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]+|[1-9][0-9]*)[uUlL]*")
_MOST_CONSTANTS = 48


def by_entry(service: Service) -> dict[str, list[int]]:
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
