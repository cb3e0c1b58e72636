"""Links the built host library with a function to call each entry through its API."""

from collections.abc import Iterator
from pathlib import Path

from partitioner.board import kinds
from partitioner.build.compile import Compiled
from partitioner.compare import linking
from partitioner.compare.outcome import parameters
from partitioner.model import wire
from partitioner.model.interface import Entry
from partitioner.model.program import CType
from partitioner.model.service import Service


def caller_of(entry: str) -> str:
    return f"split_client_{entry}"


def build(service: Service, compiled: Compiled, model: wire.Wire) -> linking.Linked:
    compiler, prefix, interface = compiled.toolchain.host_compiler, model.prefix, service.interface
    in_host = service.in_host.interface.entries if service.in_host else []
    entries = {entry.name: entry for entry in [*interface.entries, *in_host]}
    text = "".join(_caller(entry, model.operation(name)) for name, entry in entries.items())
    roots = [caller_of(name) for name in entries]
    roots += [op.function for op in model.operations if op.role in ("store", "load")]
    roots += [f"{prefix}_{kind.name}_close" for kind in interface.kinds]
    roots += [
        f"{prefix}_{name}"
        for name in ("open_session", "close_session", "error_name", "last_status")
    ]
    callers = linking.compile_text(compiler, text, ["-O0"], "the calls of the host library")
    kit = dev_kit_for_host(service, compiled)
    return linking.link(compiler, [callers, compiled.static_library], roots, kit)


def dev_kit_for_host(service: Service, compiled: Compiled) -> Path | None:
    """Its C library stands in for the host's. The glue alone needs none."""
    if not (target := service.interface.host_target):
        return compiled.toolchain.dev_kit
    return kinds.dev_kit(target) if service.in_host else None


def _caller(entry: Entry, op: wire.Operation) -> str:
    """It declares the function itself, since the header gives records names of its own."""
    lines, types, arguments = [], ["void *"], ["session"]
    before, after = [], []
    by_value = {each.name: each.type for each in entry.parameters if each.by_value}
    for number, value in enumerate(parameters(op)):
        place, name = f"(block + {value.offset})", f"split_{op.name}_{number}"
        if value.host_size:
            sign = "" if value.signed else "unsigned "
            held = f"*({sign}{'long long' if value.size == 8 else 'int'} *){place}"
            before.append(f"{sign}long {name} = {held};")
            # No entry can have given a value that its own type does not hold.
            after.append(f"if (({held} = {name}) != {name} && !error) error = -1;")
            types.append(f"{sign}long" if value.name in by_value else "void *")
            arguments.append(name if value.name in by_value else f"&{name}")
        elif value.flow == "handle" or value.name in by_value:
            ctype = by_value.get(value.name)
            lines.append(f"typedef {_passed_as(ctype) if ctype else '__UINT64_TYPE__'} {name};")
            types.append(name)
            arguments.append(f"*({name} *){place}")
        else:
            types.append("void *")
            arguments.append(place)
    lines.append(f"int {op.function}({', '.join(types)});")
    head = f"int {caller_of(op.name)}(void *session, char *block)"
    body = [*before, f"int error = {op.function}({', '.join(arguments)});", *after, "return error;"]
    return "\n".join([*lines, f"{head} {{ {' '.join(body)} }}\n"])


def _passed_as(ctype: CType) -> str:
    """A type that travels in the same registers. Only a record of like floats has others."""
    if spelling := linking.scalar(ctype):
        return spelling
    leaves = {(leaf.category, leaf.canonical, leaf.size) for leaf in _leaves(ctype)}
    category, spelling, size = min(leaves, default=("", "", 0))
    if len(leaves) == 1 and category == "float":
        return f"struct {{ {spelling} all[{ctype.size // size}]; }}"
    return f"struct {{ _Alignas({ctype.align}) char all[{ctype.size}]; }}"


def _leaves(ctype: CType) -> Iterator[CType]:
    if ctype.category == "array" and ctype.element:
        yield from _leaves(ctype.element)
    elif not ctype.fields:
        yield ctype
    for field in ctype.fields:
        yield from _leaves(field.type)
