"""Which entries may run in a host whose target is not the TA's."""

from collections.abc import Collection

from msgspec.structs import replace

from partitioner.model import shapes
from partitioner.model.interface import Entry, Evolution, Interface
from partitioner.model.plan import Plan
from partitioner.model.program import Program


def wholly_in_host(plan: Plan) -> set[str]:
    return {each.name for each in plan.entries if all(p.side == "host" for p in each.parts)}


def asked_for_in_host(program: Program, interface: Interface) -> set[str]:
    """The tool moves no entry there by itself, since a `long` or a `size_t` would then mean one
    thing in that entry and another in the rest."""

    def is_asked(entry: Entry) -> bool:
        pins = interface.pins | entry.pins
        reached = program.reached_from([entry.function])
        return entry.local or any(pins.get(name) == "host" for name in reached)

    return {entry.name for entry in interface.entries if is_asked(entry)}


def with_the_same_records(names: Collection[str], ta: Interface, host: Interface) -> set[str]:
    """The library's header has one definition of each record, and that is the TA's."""
    in_ta = {entry.name: _records(entry) for entry in ta.entries if entry.name in names}
    return {entry.name for entry in host.entries if in_ta.get(entry.name) == _records(entry)}


def only(names: Collection[str], interface: Interface) -> Interface:
    """These entries, with none of what only a TA has."""
    return replace(
        interface,
        entries=[entry for entry in interface.entries if entry.name in names],
        kinds=[],
        persistent=[],
        evolution=Evolution(),
        examples=[],
    )


def _records(entry: Entry) -> list[str]:
    types = [shapes.element(parameter) for parameter in entry.parameters]
    types += [entry.result.type] if entry.result else []
    return [shapes.meaning(each) for each in types if not shapes.is_integer(each)]
