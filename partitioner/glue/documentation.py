"""The comment above each function of the host library's header."""

import re
import textwrap
from itertools import takewhile

from partitioner.base import lexer
from partitioner.glue import text
from partitioner.glue.inputs import Inputs
from partitioner.model import lengths, wire
from partitioner.model.interface import Entry, Parameter


def _prose(raw: str) -> str:
    """Clang joins comments that touch. Only the last counts, or the last run of `//` lines."""
    comments = [raw[start:end] for _, (start, end) in lexer.tokens(raw)]
    if run := list(takewhile(lambda each: each.startswith("//"), reversed(comments))):
        body = "\n".join(each.lstrip("/").lstrip("/!") for each in reversed(run))
    else:
        inside = comments[-1][2:-2].lstrip("*!").rstrip("*").replace("\r\n", "\n")
        body = re.sub(r"(?m)^[ \t]*\*+", "", inside)
    return textwrap.dedent(body).strip()


def _source_comment(inputs: Inputs, entry: Entry) -> str:
    """A header's comment is for callers, so it goes before that of the definition."""
    function = inputs.functions[entry.function]
    headers = sorted(file for file in function.comments if file.endswith(".h"))
    file = next(iter(headers), function.location.file)
    return _prose(function.comments[file]) if file in function.comments else ""


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."


def _parameter(parameter: Parameter, operation: wire.Operation, name: str) -> str:
    """Its line of the comment, or nothing if its declaration says all."""
    value = operation.value(parameter.name or "return")
    notes = []
    unit = "bytes" if value.element == 1 else "elements"
    if parameter.flow == "new":
        notes.append(f"Receives a new `{parameter.kind}`.")
    elif parameter.flow == "handle":
        fate = "closes" if value.consumed else "may change" if value.written else "only reads"
        notes.append(f"A `{parameter.kind}`, which the call {fate}.")
    elif value.set_through and operation.value(value.set_through).flow == "inout":
        room = f"Room for `*{value.set_through}` {unit}, of which at most {value.maximum} are used"
        notes.append(f"{room}; `*{value.set_through}` is set to how many.")
    elif value.set_through:
        notes.append(f"Room for {value.maximum} {unit}; `*{value.set_through}` is set to how many.")
    elif parameter.length:
        notes.append(f"`{parameter.length.expression}` {unit}, at most {value.maximum}.")
    if value.secret:
        notes.append("Secret: the library wipes its copy.")
    measures = any(
        read.value == value.name
        for other in operation.values
        for read in lengths.reads(other.length)
    )
    measures |= any(other.set_through == value.name for other in operation.values)
    if value.chosen and not measures:
        notes.append(_sentence(f"The caller may choose it: {value.chosen}"))
    if value.release:
        notes.append(_sentence(f"Computed from secrets, and released: {value.release}"))
    if value.on_failure:
        notes.append("Written even if the entry fails.")
    direction = {"out": "out", "new": "out", "inout": "in,out"}.get(value.flow, "in")
    return " ".join([f"@param[{direction}] {name}", *notes]).replace("\n", " ") if notes else ""


def _caller(caller: wire.Caller) -> str:
    return f"{caller.name} ({caller.login}{'' if caller.id is None else f' {caller.id}'})"


def describe(
    inputs: Inputs, service: wire.Layout, operation: wire.Operation, names: dict[str, str]
) -> str:
    """`names` maps each value to its name in the API."""
    entry = inputs.entry(operation.name)
    calls = len(operation.commands)
    facts = {
        0: "Runs wholly in the host, so `session` may be NULL.",
        1: "Makes one call into the TA.",
    }.get(calls, f"Makes {calls} calls into the TA.")
    allowed = [_caller(caller) for caller in service.callers if caller.name in operation.callers]
    if allowed and calls:
        facts += f" Only for {', '.join(allowed)}."

    declared = {p.name or "return": p for p in [*entry.parameters, *filter(None, [entry.result])]}
    lines = [_parameter(declared[v], operation, name) for v, name in names.items()]
    if operation.has_status:
        failed = f"@return {service.prefix.upper()}_ERROR_FAILED if the entry's status is not zero."
        why = operation.status_release
        lines.append(f"{failed} {_sentence(f'That is released: {why}') if why else ''}")
    return text.comment(
        _source_comment(inputs, entry), facts, "\n".join(filter(None, lines)), doc=True
    )
