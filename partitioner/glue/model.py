"""Builds the wire model of a service from its interface and its halves."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from partitioner.errors import UsageError
from partitioner.glue import blocks, builtins, shapes, text, wire
from partitioner.glue.blocks import round_up
from partitioner.model.analysis import Analysis
from partitioner.model.halves import EntryPlan, Halves
from partitioner.model.interface import Caller, Entry, Interface, Kind
from partitioner.model.program import Function, Global, Program

MIB = 1 << 20
MAX_BLOCK = 4 * MIB
MAX_POOLS = 64 * MIB
POOL_BUDGET = 2 * MIB
FULL_SESSIONS = 4  # that can fill their quotas at once
CALLS_UNDER_WAY = 32

# The namespace in which the Linux TEE driver hashes a uid or a gid into a client's UUID.
_CLIENT_NAMESPACE = uuid.UUID("58ac9ca0-2086-4683-a1b8-ec4bc08e01b6")

_LIBRARY_NAMES = (
    "open_session", "open_session_as", "close_session", "session", "login", "error",
    "strerror", "error_name", "last_status", "last_tee_result",
)  # fmt: skip


@dataclass
class Inputs:
    """All that the earlier stages found out, with look-ups."""

    program: Program
    interface: Interface
    analysis: Analysis
    halves: Halves

    @cached_property
    def functions(self) -> dict[str, Function]:
        return {function.id: function for function in self.program.functions}

    @cached_property
    def globals(self) -> dict[str, Global]:
        return {variable.id: variable for variable in self.program.globals}

    def entry(self, name: str) -> Entry:
        return next(entry for entry in self.interface.entries if entry.name == name)

    def plan(self, name: str) -> EntryPlan:
        return next(plan for plan in self.halves.plans if plan.name == name)

    def c_name(self, function: str) -> str:
        return self.functions[function].name if function in self.functions else function

    def reached_from(self, roots: Iterable[str | None]) -> set[str]:
        """The ids of the functions and globals that `roots` name, at any depth."""
        reached: set[str] = set()
        pending = [root for root in roots if root]
        while pending:
            name = pending.pop()
            item = self.functions.get(name) or self.globals.get(name)
            if item and name not in reached:
                reached.add(name)
                pending += item.references
        return reached


def _alignment(inputs: Inputs) -> int:
    interface, halves = inputs.interface, inputs.halves
    wanted = [kind.type.align for kind in interface.kinds]
    wanted += [shapes.element(p).align for entry in interface.entries for p in entry.parameters]
    wanted += [plan.state.align for plan in halves.plans if plan.state]
    return max([32, *wanted, *(cache.align for cache in halves.caches.values())])


def _entry(inputs: Inputs, entry: Entry, alignment: int) -> wire.Operation:
    plan = inputs.plan(entry.name)
    operation = blocks.lay_out(entry, plan, alignment, inputs.c_name)
    facts = next(facts for facts in inputs.analysis.entries if facts.name == entry.name)
    for value in operation.values:
        value.written |= value.flow == "handle" and value.name in facts.written_handles
    operation.saves_globals = not set(facts.written_globals).isdisjoint(inputs.interface.persistent)
    shared = operation.size * max(operation.batch, 1)
    if operation.commands and shared > MAX_BLOCK:
        raise UsageError(
            f"{entry.location.file}:{entry.location.line}: `{entry.name}` needs {shared:,} bytes "
            f"of shared memory and the limit is {MAX_BLOCK:,}: lower its lengths or its batch"
        )
    return operation


def _kind(inputs: Inputs, kind: Kind, number: int, alignment: int) -> wire.Kind:
    cache = inputs.halves.caches.get(kind.name)
    cache_offset = round_up(max(kind.size, 1), alignment)
    hooks = inputs.reached_from([kind.destructor, kind.restore])
    return wire.Kind(
        name=kind.name,
        number=number,
        size=kind.size,
        cache_offset=cache_offset,
        slot_size=cache_offset + (round_up(cache.size, alignment) if cache else 0),
        quota=kind.quota,
        capacity=kind.quota,
        stored=kind.stored,
        tag=text.tag(f"kind {kind.name}"),
        destructor=f"split_destroy_{kind.name}" if kind.destructor else None,
        restore=f"split_restore_{kind.name}" if kind.restore and kind.stored else None,
        saves_globals=not hooks.isdisjoint(inputs.interface.persistent),
    )


def _kinds(inputs: Inputs, entries: list[wire.Operation], alignment: int) -> list[wire.Kind]:
    declared = inputs.interface.kinds
    kinds = [_kind(inputs, kind, number, alignment) for number, kind in enumerate(declared)]
    one_session = sum(kind.quota * kind.slot_size for kind in kinds)
    if one_session > MAX_POOLS or len(kinds) > 255:
        raise UsageError(
            f"{len(kinds)} kinds of handle need {one_session:,} bytes in the TA, and the limits "
            f"are 255 and {MAX_POOLS:,}: lower their quotas"
        )
    for kind in kinds:
        kind.capacity *= min(max(POOL_BUDGET // one_session, 1), FULL_SESSIONS)
    frame = max((entry.frame_size for entry in entries if len(entry.commands) > 1), default=0)
    if frame:
        kinds.append(
            wire.Kind(
                name=wire.CALL_KIND,
                number=len(kinds),
                size=frame,
                cache_offset=frame,
                slot_size=frame,
                quota=1,
                capacity=min(max(POOL_BUDGET // frame, 1), CALLS_UNDER_WAY),
            )
        )
    for before, kind in pairwise(kinds):
        kind.pool_start = before.pool_end
    return kinds


def _caller(name: str, caller: Caller) -> wire.Caller:
    derived = None
    if caller.id is not None and caller.login in ("user", "group"):
        derived = str(uuid.uuid5(_CLIENT_NAMESPACE, f"{caller.login[0]}id={caller.id:x}"))
    return wire.Caller(name=name, login=caller.login, id=caller.id, uuid=derived)


def _global(variable: Global) -> wire.Global:
    if variable.function:
        raise UsageError(
            f"{variable.location.file}:{variable.location.line}: `{variable.name}` is a static "
            "local, so it cannot be persistent: move it to file scope"
        )
    return wire.Global(
        name=variable.name,
        thunk=f"split_global_{text.identifier(variable.id)}",
        size=variable.type.size,
        tag=text.tag(f"global {variable.name}"),
    )


def _name_functions(service: wire.Service) -> None:
    taken = set(_LIBRARY_NAMES)
    for kind in service.kinds:
        taken |= {f"{kind.name}_{word}" for word in ("handle", "close", *builtins.STORAGE_ROLES)}
    for entry in service.entries:
        taken |= {f"{entry.name}_batch", f"{entry.name}_call"} if entry.batch else set()
    for operation in service.operations:
        if operation.kind:
            operation.function = f"{service.prefix}_{operation.kind}_{operation.role}"
        elif operation.role == "entry":
            name = operation.name
            while name in taken:
                name += "_entry"
            taken.add(name)
            operation.function = f"{service.prefix}_{name}"


def _check_distinct(service: wire.Service) -> None:
    commands = [command for operation in service.operations for command in operation.commands]
    named: list[list[tuple[int | str, str]]] = [
        [(command.id, command.name) for command in commands],
        [(command.name, command.name) for command in commands],
        [(kind.tag, kind.name) for kind in service.kinds if kind.stored],
        [(variable.tag, variable.name) for variable in service.persistent],
    ]
    for pairs in named:
        seen: dict[int | str, str] = {}
        for key, name in pairs:
            if key in seen:
                raise UsageError(f"the TA cannot tell `{name}` from `{seen[key]}`: rename one")
            seen[key] = name


def build(inputs: Inputs, *, unsound: bool) -> wire.Service:
    """The model, without the sizes and builds that depend on the emitted files."""
    interface = inputs.interface
    if interface.name == "split":
        raise UsageError(
            "the generated code has the prefix `split_`: give the service another name"
        )
    alignment = _alignment(inputs)
    operations = [_entry(inputs, entry, alignment) for entry in interface.entries]
    kinds = _kinds(inputs, operations, alignment)
    callers = {name for operation in operations if operation.commands for name in operation.callers}
    if any(len(operation.commands) > 1 for operation in operations):
        operations.append(builtins.cancel())
    if interface.kinds:
        operations.append(builtins.close())
    for kind in interface.kinds:
        if kind.stored and kind.host_storage:
            operations += [builtins.storage(kind.name, role) for role in builtins.STORAGE_ROLES]
    in_ta = inputs.reached_from(entry.function for entry in interface.entries)
    service = wire.Service(
        name=interface.name,
        prefix=text.identifier(interface.name),
        uuid=interface.uuid,
        version=interface.version,
        passive=interface.host == "passive",
        unsound=unsound,
        alignment=alignment,
        operations=operations,
        kinds=kinds,
        callers=[_caller(name, interface.callers[name]) for name in sorted(callers)],
        persistent=[_global(inputs.globals[name]) for name in interface.persistent],
        storage=interface.storage,
        keep_alive=bool(in_ta & set(inputs.analysis.globals) - set(interface.persistent)),
    )
    _name_functions(service)
    _check_distinct(service)
    return service
