"""Turns a spec's examples into tables from which the fuzzer starts inputs."""

import re
from collections.abc import Iterator, Sequence

from partitioner.emulator.examples import request
from partitioner.model import wire
from partitioner.model.interface import Example, Variable


def playable(service: wire.Wire, examples: Sequence[Example]) -> list[Example]:
    """The harness has no host half, so each call must be one command."""
    whole = {op.name for op in service.entries if [part.side for part in op.parts] == ["ta"]}
    return [each for each in examples if {call.entry for call in each.calls} <= whole]


def steps(service: wire.Wire, example: Example) -> Iterator[str]:
    """A `struct step` for each call: its constant bytes, and what it takes from earlier replies."""
    blanks: dict[str, bytes] = {}
    sources: dict[str, tuple[int, int]] = {}
    for number, call in enumerate(example.calls):
        operation = service.operation(call.entry)
        block = request(operation, call, blanks)
        patches = [
            f'{{{run.start()}, {len(run[0])}, "{_escaped(run[0])}", 0, 0}}'
            for run in re.finditer(rb"[^\0]+", block.data)
        ]
        named = [
            (operation.value(name), given.name)
            for name, given in call.arguments.items()
            if isinstance(given, Variable)
        ]
        for value, name in named:
            if value.flow not in ("out", "new") and blanks[name]:
                step, offset = sources[name]
                patches.append(f"{{{value.offset}, {len(blanks[name])}, NULL, {step}, {offset}}}")
        for value, name in named:
            if value.flow in ("out", "inout", "new"):
                blanks[name], sources[name] = bytes(len(block.get(value))), (number, value.offset)
        table = ", ".join([*patches, "{0}"])
        yield f"{{{operation.commands[0].id:#x}, (const struct patch[]){{{table}}}}}"


def _escaped(data: bytes | bytearray) -> str:
    return "".join(f"\\x{byte:02x}" for byte in data)
