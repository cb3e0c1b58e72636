"""Compares what a command gives the host in two worlds. Only a release may differ."""

from collections.abc import Collection, Mapping

from partitioner.base.diagnostics import Diagnostic
from partitioner.model import wire
from partitioner.model.evidence import Evidence
from partitioner.model.interface import External, Interface

Answer = tuple[int, bytes]  # the TEE_Result, and the block

_FIX = (
    "look for undefined behaviour in the source, or a body that breaks its contract; "
    "otherwise this is a fault in partitioner"
)


def differing(op: wire.Operation, one: Answer, other: Answer) -> list[str]:
    """Names each part that differs, for a sentence."""
    if one[0] != other[0]:
        return ["the result code"]
    if one[1] == other[1]:
        return []
    ours, theirs = bytearray(one[1]), bytearray(other[1])

    def settle(start: int, end: int) -> bool:
        """Whether these bytes differed."""
        differed, theirs[start:end] = ours[start:end] != theirs[start:end], ours[start:end]
        return differed

    found = []
    if settle(wire.STATUS_OFFSET, wire.STATUS_OFFSET + wire.WORD) and op.status_release is None:
        found.append("the status")
    for value in op.values:
        # The host gave these, and they were made to differ.
        for start, end in value.secret if value.flow != "out" else []:
            settle(value.offset + start, value.offset + end)
        if settle(value.offset, value.offset + value.size) and value.release is None:
            found.append(_name(value))
    return found + ["a byte between the values"] * (ours != theirs)


def describe(
    interface: Interface,
    found: Mapping[tuple[str, str], bool],
    replaced: Collection[External],
    result: Evidence,
) -> None:
    """`found` says, by entry and part, whether a declassification may have been missed."""
    unmarked = [e.name for e in interface.externals if e not in replaced and _makes_public(e)]
    places = {entry.name: entry.location for entry in interface.entries}
    for (entry, name), in_doubt in found.items():
        message = f"{name} reaches the host without a release, and changes with the secrets"
        if unmarked:
            result.gaps.append(f"in `{entry}`, {message}, as `{unmarked[0]}` may by its contract")
        elif in_doubt:
            result.gaps.append(f"in `{entry}`, {message}, but may have been declassified")
        else:
            result.findings.append(
                Diagnostic.at(places.get(entry), message, _FIX, rule="secret-leak", entry=entry)
            )


def _makes_public(external: External) -> bool:
    """Such a body has no mark where it does. Those of split_store.h give nothing of a secret."""
    labels = {external.result, *(access.label for access in external.writes)}
    return ("ta" in external.bodies or not external.stateful) and bool(
        labels & {"public", "forged"}
    )


def _name(value: wire.Value) -> str:
    if value.form == "slice":
        name = (value.member or value.handle or "").rpartition(">")[2]
        return f"what a cut sends of `{name}`"
    return "the result" if value.name == "return" else f"`{value.name}`"
