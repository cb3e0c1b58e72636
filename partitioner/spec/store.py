"""The functions of annotations/split_store.h: which a service uses, and their contracts."""

import re
from collections.abc import Iterator, Sequence

from partitioner.model.interface import Access, External, Kind
from partitioner.model.program import Function, Program
from partitioner.model.wire import NAME_MAX

_NAME = re.compile(r"split_(find|keep|remove|list)_(\w+)")


def functions(program: Program) -> Iterator[tuple[Function, str, str]]:
    """Each storage function that the sources call, with its verb and its kind's name."""
    called = {name for function in program.functions for name in function.references}
    for function in program.functions:
        found = _NAME.fullmatch(function.name)
        if found and not function.defined and function.id in called:
            verb, kind = found.groups()
            if verb == "remove" and not function.parameters:
                verb, kind = "remove_every", kind.removeprefix("every_")
            yield function, verb, kind


def contracts(program: Program, kinds: Sequence[Kind]) -> list[External]:
    """What the analysis may assume of them. Names are public: the host can see files appear."""
    stored = {kind.name: kind for kind in kinds if kind.stored}
    found = []
    for function, verb, name in functions(program):
        whole = Access(parameter=0, size=stored[name].size, kind=name)
        first = 0 if verb == "remove" else 1
        text = Access(parameter=first, size=1, count=first + 1, label="public")
        listed = [Access(parameter=0, size=NAME_MAX), Access(parameter=1, size=program.target.word)]
        reads, writes = {
            "find": ([text], [whole]),
            "keep": ([whole, text], []),
            "remove": ([text], []),
            "remove_every": ([], []),
            "list": ([], listed),
        }[verb]
        found.append(
            External(
                name=function.name,
                location=function.location,
                reads=reads,
                writes=writes,
                result="public",
                stateful=True,
            )
        )
    return found
