"""Shows that each command can succeed, by running it.

A proof about a command that refuses every request would be empty, and a prover that fails to show
that it does so has shown nothing. The glue is built for this machine with the real table of
handles. The service and storage are stubs that succeed, as their contracts allow.
"""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from partitioner.base import llvm, process
from partitioner.emulator.blocks import Block
from partitioner.model import wire
from partitioner.model.target import DEFINED_BEHAVIOUR
from partitioner.prove import claims, frama
from partitioner.prove.contracts import Thunk
from partitioner.prove.results import Goal

ENTRY_POINT = "TA_InvokeCommandEntryPoint"
SECONDS = 60


@dataclass
class Request:
    op: wire.Operation
    nonzero: list[tuple[int, int]]  # offset and byte
    login: str
    identity: bytes  # a TEE_UUID


def _request(service: wire.Wire, op: wire.Operation) -> Request:
    block = Block(op)
    block.fit({})
    caller = next((each for each in service.callers if op.admits(each)), None)
    login = caller.login if caller else "public"
    return Request(
        op=op,
        nonzero=[(offset, byte) for offset, byte in enumerate(block.data) if byte],
        login="REE_KERNEL" if login == "kernel" else login.upper(),
        identity=uuid.UUID(caller.uuid).bytes_le if caller and caller.uuid else bytes(16),
    )


def _served(space: frama.Workspace, operations: Sequence[wire.Operation]) -> list[str]:
    service = space.service
    stubs = [Thunk(op, part) for op in service.entries for part in op.parts if part.side == "ta"]
    requests = [_request(service, op) for op in operations]
    space.write("witness.c", space.render("witness.c", stubs=stubs, requests=requests))
    sources = ["witness.c", "ta/split_memory.c", *(["ta/split_handles.c"] if service.kinds else [])]
    # The linker drops the entry points that are not run, and with them their need for a TEE.
    flags = ["-w", "-Ita", "-Itee", *DEFINED_BEHAVIOUR, "-ffunction-sections", "-Wl,--gc-sections"]
    flags.append("-D_Static_assert(...)=")  # This machine need not have the TA's widths.
    process.call(
        [llvm.CLANG, *flags, *sources, "-o", "witness"], "build the glue", cwd=space.folder
    )
    done = process.attempt([space.folder / "witness"], "run the glue", seconds=SECONDS)
    space.write("witness.log", done.stdout + done.stderr)
    return done.stdout.split()


def check(
    space: frama.Workspace, operations: Sequence[wire.Operation], functions: Sequence[str]
) -> list[Goal]:
    """A goal for each of `functions` that is the entry point, or runs one of `operations`."""
    served = _served(space, operations)
    succeeds = {f"run_{op.commands[0].name}": op.commands[0].name in served for op in operations}
    succeeds[ENTRY_POINT] = bool(served)
    invariant, claim = claims.WORDS["reachable"]
    return [
        Goal(
            invariant=invariant,
            entry=name.removeprefix("run_"),
            line=space.lines("split_ta.c").get(name, 0),
            claim=claim,
            method="run",
            verdict="proved" if succeeds[name] else "unproved",
        )
        for name in functions
        if name in succeeds
    ]
