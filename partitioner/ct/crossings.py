"""Compares what a command gives the host in two worlds. Only a release may differ."""

from partitioner.model import wire

Answer = tuple[int, bytes]  # the TEE_Result, and the block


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


def _name(value: wire.Value) -> str:
    if value.form == "slice":
        name = (value.member or value.handle or "").rpartition(">")[2]
        return f"what a cut sends of `{name}`"
    return "the result" if value.name == "return" else f"`{value.name}`"
