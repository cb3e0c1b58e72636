"""Plays a spec's examples, which reach states of a protocol that guessed calls do not."""

import random

from partitioner.base.excerpt import place
from partitioner.emulator.blocks import Block
from partitioner.emulator.inputs import Inputs, takes
from partitioner.emulator.machine import Stuck
from partitioner.emulator.scenario import Reply, Runner
from partitioner.model import wire
from partitioner.model.interface import Call, Example, Variable


def play(
    model: wire.Wire, runner: Runner, example: Example, thorough: bool, in_host: bool = False
) -> set[str]:
    """Gives the operations that succeeded, and raises Stuck unless every call does.

    With `in_host`, the runner also runs the host's parts.
    """
    inputs = Inputs(random.Random(0))
    variables: dict[str, bytes] = {}
    newest: dict[str | None, int] = {}  # handle, by kind
    runner.start(next((c for c in model.callers if c.name == example.caller), None))
    for call in example.calls:
        op = model.operation(call.entry)
        try:
            block = request(op, call, variables)
            for spoilt in inputs.spoil(block, thorough):
                runner.probe(spoilt)
            reply = runner.commit(block)
            variables |= _outputs(call, reply, in_host)
        except Stuck as error:
            raise Stuck(f"`{call.entry}` at {place(call.location)}: {error}") from None
        newest |= {v.kind: reply.block.number(v) for v in op.values if v.flow == "new"}
    stored = _store_and_load(model, runner, newest)
    runner.finish()
    return stored | {call.entry for call in example.calls}


def _store_and_load(model: wire.Wire, runner: Runner, handles: dict[str | None, int]) -> set[str]:
    succeeded = set()
    for op in model.operations:
        if op.role in ("store", "load") and op.kind in handles:
            block = Block(op)
            block.put(op.value("name"), b"e")
            block.put_number(op.value("name_size"), 1)
            block.put_number(op.value("handle"), handles[op.kind])
            if runner.commit(block).succeeded:
                succeeded.add(op.name)
    return succeeded


def request(op: wire.Operation, call: Call, variables: dict[str, bytes]) -> Block:
    block, numbers = Block(op), {}
    sizes = {value.name: 0 for value in op.values if value.length and takes(value)}
    for name, given in call.arguments.items():
        value = op.value(name)
        if value.flow in ("out", "new"):
            continue
        data = variables[given.name] if isinstance(given, Variable) else given
        if isinstance(data, int) or value.form != "bytes":
            numbers[name] = data if isinstance(data, int) else int.from_bytes(data, "little")
        elif len(data) > value.size:
            raise Stuck(f"`{name}` holds {value.size:,} bytes, not {len(data):,}")
        else:
            block.put(value, data)
            sizes[name] = len(data)
    block.offer_room()
    block.fit(sizes)
    for name, number in numbers.items():
        block.put_number(op.value(name), number)
    if not block.lengths_are_valid:
        raise Stuck("a length is above its maximum")
    return block


def _outputs(call: Call, reply: Reply, in_host: bool) -> dict[str, bytes]:
    op = reply.block.operation
    if reply.result:
        raise Stuck(f"the TA gave {reply.result:#x}")
    if status := reply.block.status:
        raise Stuck(f"it failed with status {(status + 2**31) % 2**32 - 2**31}")
    outputs = {
        given.name: reply.block.get(op.value(name))
        for name, given in call.arguments.items()
        if isinstance(given, Variable) and op.value(name).flow in ("out", "inout", "new")
    }
    if outputs and not in_host and any(part.side == "host" for part in op.parts):
        raise Stuck("its outputs cannot be named, as the host's parts of an entry are not run")
    return outputs
