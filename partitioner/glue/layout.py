"""Lays out the operations and pools of a service, from its interface and its halves."""

from collections.abc import Callable
from itertools import pairwise

from partitioner.base.errors import InputError, UsageError
from partitioner.base.names import identifier
from partitioner.glue import api, blocks, bounds, builtins, formats, released, saving, text
from partitioner.glue.inputs import Inputs
from partitioner.model import stored, wire
from partitioner.model.interface import Caller, Kind
from partitioner.model.program import Global
from partitioner.model.ranges import round_up

MIB = 1 << 20
MAX_BLOCK = 4 * MIB
MAX_POOLS = 64 * MIB
POOL_BUDGET = 2 * MIB
FULL_SESSIONS = 4  # that can fill their quotas at once
CALLS_UNDER_WAY = 32
RESERVE_BUDGET = MIB  # for other identities, once one has taken its share
STORED_OBJECTS = 1024  # of one kind and owner, by default
STORED_BUDGET = 8 * MIB


_LIBRARY_NAMES = (
    "open_session", "open_session_as", "close_session", "session", "login", "error",
    "strerror", "error_name", "last_status", "last_tee_result", "reset_lost_state",
)  # fmt: skip


def _alignment(inputs: Inputs) -> int:
    interface, halves = inputs.interface, inputs.halves
    wanted = [kind.type.align for kind in interface.kinds]
    wanted += [blocks.alignment_of(entry, inputs.plan(entry.name)) for entry in interface.entries]
    return max([32, *wanted, *(cache.align for cache in halves.plan.caches.values())])


def _entry(inputs: Inputs, name: str) -> wire.Operation:
    entry, plan = inputs.entry(name), inputs.plan(name)
    operation = blocks.lay_out(entry, plan, inputs.halves.entries[name].functions)
    if host := inputs.interface.host_target:
        for value in api.with_the_hosts_width(entry, operation):
            value.host_size = host.word
    facts = inputs.facts(entry.name)
    for value in operation.values:
        value.written |= value.flow == "handle" and value.name in facts.written_handles
    operation.saves_globals = saving.saves(inputs, facts)
    reached = inputs.program.reached_from([entry.function])
    stores = any(each.stateful and each.name in reached for each in inputs.interface.externals)
    operation.uses_storage = operation.saves_globals or stores
    operation.can_undo = saving.can_undo(inputs, entry, facts)
    shared = operation.size * max(operation.batch, 1)
    if operation.commands and shared > MAX_BLOCK:
        raise InputError(
            entry.location,
            f"`{entry.name}` needs {shared:,} bytes of shared memory "
            f"and the limit is {MAX_BLOCK:,}",
            "lower its lengths or its batch",
        )
    return operation


def _kind(inputs: Inputs, kind: Kind, number: int, alignment: int) -> wire.Pool:
    cache = inputs.halves.plan.caches.get(kind.name)
    cache_offset = round_up(max(kind.size, 1), alignment)
    hooks = inputs.program.reached_from(kind.hooks)
    form = formats.of_kind(inputs, kind) if kind.stored else None
    limit = min(STORED_OBJECTS, max(STORED_BUDGET // form.encoded_size, kind.quota)) if form else 0
    return wire.Pool(
        name=kind.name,
        number=number,
        size=kind.size,
        cache_offset=cache_offset,
        slot_size=cache_offset + (round_up(cache.size, alignment) if cache else 0),
        quota=kind.quota,
        share=kind.quota,
        capacity=0,
        stored=kind.stored,
        format=form,
        limit=kind.limit or limit,
        tag=formats.tag_of(kind),
        destructor=f"split_destroy_{kind.name}" if kind.destructor else None,
        restore=f"split_restore_{kind.name}" if kind.restore and kind.stored else None,
        saves_globals=not hooks.isdisjoint(inputs.interface.persistent),
    )


def _kinds(inputs: Inputs, entries: list[wire.Operation], alignment: int) -> list[wire.Pool]:
    declared = inputs.interface.kinds
    kinds = [_kind(inputs, kind, number, alignment) for number, kind in enumerate(declared)]
    one_session = sum(kind.quota * kind.slot_size for kind in kinds)
    if one_session > MAX_POOLS or len(kinds) > 255:
        raise UsageError(
            f"{len(kinds)} kinds of handle need {one_session:,} bytes in the TA, and the limits "
            f"are 255 and {MAX_POOLS:,}: lower their quotas"
        )
    for kind in kinds:
        kind.share *= min(max(POOL_BUDGET // one_session, 1), FULL_SESSIONS)
    frame = max((entry.frame_size for entry in entries if len(entry.commands) > 1), default=0)
    if frame := round_up(frame, alignment):
        kinds.append(
            wire.Pool(
                name=wire.CALL_KIND,
                number=len(kinds),
                size=frame,
                cache_offset=frame,
                slot_size=frame,
                quota=1,
                share=min(max(POOL_BUDGET // frame, 1), CALLS_UNDER_WAY),
                capacity=0,
            )
        )
    shares = sum(kind.share * kind.slot_size for kind in kinds)
    for kind in kinds:
        reserve = min(kind.share, -(-kind.share * RESERVE_BUDGET // shares))
        kind.capacity = kind.share + reserve
    for before, kind in pairwise(kinds):
        kind.pool_start = before.pool_end
    return kinds


def _global(variable: Global) -> wire.Global:
    if variable.function:
        raise InputError(
            variable.location,
            f"`{variable.name}` is a static local, so it cannot be persistent",
            "move it to file scope",
        )
    return wire.Global(
        name=variable.name,
        thunk=f"split_global_{identifier(variable.id)}",
        size=variable.type.size,
    )


def _guards(inputs: Inputs, service: wire.Layout, state: stored.Format) -> dict[str, wire.Guard]:
    called = {
        op.parts[command.part].thunk: op.name for op in service.entries for command in op.commands
    }
    for kind in inputs.interface.kinds:
        pool = service.kind(kind.name)
        for role, thunk in (("destructor", pool.destructor), ("restore", pool.restore)):
            called |= {thunk: f"{role} of {kind.name}"} if thunk else {}
        for each in kind.evolution.migrations:
            called[formats.thunk_of(each, kind.name)] = f"migration {each.function}"
    found = {thunk: saving.guard(inputs, inputs.facts(n), state) for thunk, n in called.items()}
    return {thunk: guard for thunk, guard in found.items() if guard}


def _name_functions(service: wire.Layout) -> None:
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


def _check_distinct(service: wire.Layout) -> None:
    commands = [command for operation in service.operations for command in operation.commands]
    named: list[list[tuple[int | str, str]]] = [
        [(command.id, command.name) for command in commands],
        [(command.name, command.name) for command in commands],
        [(kind.tag, kind.name) for kind in service.kinds if kind.stored],
        [(text.tag(f"global {variable.name}"), variable.name) for variable in service.persistent],
    ]
    for pairs in named:
        seen: dict[int | str, str] = {}
        for key, name in pairs:
            if key in seen:
                raise UsageError(f"the TA cannot tell `{name}` from `{seen[key]}`: rename one")
            seen[key] = name


def build(
    inputs: Inputs, identify: Callable[[str, Caller], wire.Caller], *, unsound: bool
) -> wire.Layout:
    """`identify` says how the TEE knows a caller."""
    interface = inputs.interface
    if interface.name == "split":
        raise UsageError(
            "the generated code has the prefix `split_`: give the service another name"
        )
    alignment = _alignment(inputs)
    operations = [_entry(inputs.of(entry.name), entry.name) for entry in interface.entries]
    kinds = _kinds(inputs, operations, alignment)
    callers = {name for operation in operations if operation.commands for name in operation.callers}
    if any(len(operation.commands) > 1 for operation in operations):
        operations.append(builtins.cancel())
    if interface.kinds:
        operations.append(builtins.close())
    for kind in interface.kinds:
        if kind.stored and kind.host_storage:
            operations += [builtins.storage(kind.name, role) for role in builtins.STORAGE_ROLES]
    in_ta = inputs.program.reached_from(entry.function for entry in interface.entries)
    service = wire.Layout(
        name=interface.name,
        prefix=identifier(interface.name),
        uuid=interface.uuid,
        version=interface.version,
        soname=interface.soname,
        target=inputs.program.target,
        host_target=interface.host_target,
        features=interface.features,
        passive=interface.host == "passive",
        unsound=unsound,
        alignment=alignment,
        operations=operations,
        kinds=kinds,
        callers=[identify(name, interface.callers[name]) for name in sorted(callers)],
        persistent=[_global(inputs.globals[name]) for name in interface.persistent],
        dropped=[change.old for change in interface.evolution.changes if not change.new],
        storage=interface.storage,
        keep_alive=bool(in_ta & set(inputs.analysis.globals) - set(interface.persistent)),
    )
    _name_functions(service)
    _check_distinct(service)
    if service.persistent or service.dropped or any(kind.stored for kind in kinds):
        service.state = formats.of_globals(inputs)
        service.guards = _guards(inputs, service, service.state)
    service.recovering = bounds.recovering(inputs, service)
    released.check(service, interface.released)
    return service
