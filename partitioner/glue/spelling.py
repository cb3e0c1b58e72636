"""How generated C names the offsets and sizes in a block, and describes its layout.

Each name is `<what>_<value>`, so that none can clash with another or with a user's.
"""

from partitioner.glue import blocks, text
from partitioner.model import lengths, wire
from partitioner.model.wire import Value


def at(value: Value, offset: int = 0) -> str:
    return f"at_{value.name}" + (f" + {offset}" if offset else "")


def most(value: Value) -> str:
    """The most elements that a value of variable length may have."""
    return f"max_{value.name}"


def in_bytes(count: str, value: Value) -> str:
    return f"{count} * {value.element}" if value.element > 1 else count


def size(value: Value) -> str:
    """The bytes of a value at its longest. The width of a word needs no name."""
    if blocks.is_word(value):
        return str(value.size)
    return in_bytes(most(value), value) if value.variable else f"bytes_{value.name}"


def too_long(value: Value, spell: lengths.Spell) -> str:
    """The condition under which a value's length is refused. It is empty if there is none."""
    assert value.length
    return " || ".join(lengths.refusals(value.length, spell, value.maximum, most(value)))


def constants(op: wire.Operation) -> list[str]:
    """Declares the names above, with a line for each value."""
    lines = []
    for value in sorted(op.values, key=lambda value: value.offset):
        names = [f"{at(value)} = {value.offset}"]
        if value.variable:
            names.append(f"{most(value)} = {value.maximum}")
        elif not blocks.is_word(value):
            names.append(f"{size(value)} = {value.size}")
        lines.append(f"enum {{ {', '.join(names)} }};")
    return lines


def _meaning(value: Value) -> str:
    if value.form == "handle":
        handle = "a new handle" if value.flow == "new" else "a handle"
        return f"{value.name}: {handle}" + (f" to a `{value.kind}`" if value.kind else "")
    if value.form == "slice":
        return f"{value.name}: {value.member or value.handle}, from byte {value.start}"
    if value.variable:
        count = f"({value.length})" if value.length else f"(*{value.set_through})"
        return f"{value.name}: only {in_bytes(count, value)} bytes cross"
    return "the result" if value.name == blocks.RESULT else value.name


def layout(op: wire.Operation, command: wire.Command) -> str:
    """A comment with a row for each value that crosses in this command."""
    read = {copy.value for copy in command.inputs}
    written = {copy.value for copy in command.outputs}
    has_status = op.has_status and op.parts[command.part].returns
    rows = [("out", wire.STATUS_OFFSET, wire.WORD, "the status")] if has_status else []
    for value in sorted(op.values, key=lambda value: value.offset):
        ways = [way for way, names in (("in", read), ("out", written)) if value.name in names]
        rows += [(",".join(ways), value.offset, value.size, _meaning(value))] if ways else []
    heading = [f"{'':8} {'offset':>7} {'bytes':>7}"] if rows else []
    table = [f"{f'[{way}]':8} {start:7} {count:7}  {what}" for way, start, count, what in rows]
    title = f"CMD_{command.name} takes a block of {op.size} bytes."
    return text.comment(title, "\n".join(heading + table))
