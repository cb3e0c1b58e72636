"""The steps of a command that runs an entry, or one TA part of it. STEPS gives their order."""

from collections.abc import Callable, Iterator
from itertools import combinations

from partitioner.base.names import identifier
from partitioner.glue import blocks, spelling, thunks
from partitioner.glue.commands.context import Context
from partitioner.glue.steps import SUCCESS, Action, Do, Step, Stop
from partitioner.model import lengths, wire
from partitioner.model.lengths import Expression

BAD_PARAMETERS = "TEE_ERROR_BAD_PARAMETERS"
BAD_STATE = "TEE_ERROR_BAD_STATE"
BAD_HANDLE = "SPLIT_ERROR_HANDLE"
QUOTA = "SPLIT_ERROR_QUOTA"
OUT_OF_BOUNDS = "SPLIT_ERROR_BOUNDS"
UNSAVED = "TEE_ERROR_STORAGE_NOT_AVAILABLE"
_RELEASED = '"the entry releases it"'


def admit(c: Context) -> Step:
    strangers = " && ".join(f"!is_{identifier(name)}(session)" for name in c.op.callers)
    refusal = Stop(strangers, "TEE_ERROR_ACCESS_DENIED")
    return Step("Check the caller", [refusal] if strangers else [])


def hold(c: Context) -> Step:
    step = Step("Find the frame that the session holds")
    if c.several:
        kind = f"KIND_{wire.CALL_KIND}"
        step.locals = [f"char *{c.frame} = NULL;"]
        step.actions = [
            *([Do(f"session->call = split_open(session, {kind});")] if c.first else []),
            Do(f"{c.frame} = split_find(session, {kind}, session->call);"),
            Stop(f"!{c.frame}", QUOTA if c.first else BAD_STATE),
        ]
    return step


def read(c: Context) -> Step:
    """A lone command takes its words straight from the block, as it declares them."""
    source = c.frame if c.several else "shared"
    words = [
        ("uint64_t ", f"value_{v.name}", "0", f"split_get({source} + {spelling.at(v)}, {v.size})")
        for v in c.integers
    ]
    for value in c.handles:
        handle, get = f"handle_{value.name}", f"split_get({source} + {spelling.at(value)}, 8)"
        find = f"split_find(session, KIND_{value.kind}, {handle})"
        words += [("uint64_t ", handle, "0", get), ("char *", f"object_{value.name}", "NULL", find)]
    step = Step("Read the integers and handles")
    if c.several:
        step.actions = [Do(c.copy_in(copy)) for copy, value in c.inputs if blocks.is_word(value)]
        step.actions += [Do(f"{name} = {content};") for _, name, _, content in words]
    for c_type, name, zero, content in words:
        step.locals.append(f"{c_type}{name} = {zero if c.several else content};")
    return step


def check_handles(c: Context) -> Step:
    faults = [f"!object_{value.name}" for value in c.handles]
    for one, other in combinations(c.handles, 2):
        if one.kind == other.kind and any(v.written or v.consumed for v in (one, other)):
            faults.append(f"object_{one.name} == object_{other.name}")
    return Step("Check the handles", [Stop(" || ".join(faults), BAD_HANDLE)] if faults else [])


def clear(c: Context) -> Step:
    step = Step("Clear the frame")
    if c.several:
        return step
    if c.fixed:
        end = "fixed_bytes" if c.variable else f"BLOCK_{c.command.name}"
        step.cleanup.append(f"split_wipe({c.frame}, {end});")
    if c.op.state_size:
        step.cleanup.append(f"split_wipe({c.frame} + at_{c.state}, bytes_{c.state});")
    step.actions = [Do(wipe) for wipe in step.cleanup]
    return step


def fetch(c: Context) -> Step:
    fixed = (copy for copy, value in c.inputs if value in c.fixed)
    return Step("Fetch the inputs", [Do(c.copy_in(copy)) for copy in fixed])


def _spell(read: Expression) -> str:
    return f"value_{read.value}"


def measure(c: Context) -> Step:
    step = Step("Check the lengths")
    for index, value in enumerate(c.measured):
        assert value.length
        length, kept = f"length_{value.name}", f"session->sizes[{index}]"
        step.locals.append(f"size_t {length} = 0;")
        if not c.first:
            step.actions.append(Do(f"{length} = {kept};"))
            step.actions.append(Stop(f"{length} > {spelling.size(value)}", BAD_STATE))
            continue
        if too_long := spelling.too_long(value, _spell):
            step.actions.append(Stop(too_long, BAD_PARAMETERS))
        computed = lengths.in_bytes(value.length, _spell, value.element)
        step.actions.append(Do(f"{length} = {computed};"))
        if c.several:
            step.actions.append(Do(f"{kept} = {length};"))
    return step


def fetch_variable(c: Context) -> Step:
    """What no input fills is cleared. A frame that the session holds starts as zeros."""
    step = Step("Fetch or clear the values of variable length")
    filled = [value for copy, value in c.inputs if copy.extent == "length" and c.is_exact(value)]
    for value in [] if c.several else c.variable:
        wipe = f"split_wipe({c.private(value)}, {c.extent(value)});"
        step.cleanup.append(wipe)
        if value not in filled:
            step.actions.append(Do(wipe))
    step.actions += [Do(c.copy_in(copy)) for copy, value in c.inputs if value.variable]
    return step


def check_bools(c: Context) -> Step:
    step = Step("Check the bools")
    fetched = [value for _, value in c.inputs] + ([] if c.several else c.integers)
    for value in (value for value in c.op.values if value.bools and value in fetched):
        if value.form == "integer":
            step.actions.append(Stop(f"value_{value.name} > 1", BAD_PARAMETERS))
            continue
        for loops, at, _ in c.spots(value, value.bools, "read_once: KEPT(fetched)", "fetched"):
            step.actions.append(Stop(f"split_get({at}, 1) > 1", BAD_PARAMETERS, loops))
    return step


def open_objects(c: Context) -> Step:
    step = Step("Open the new objects")
    destroy = "constructed" if c.may_drop_constructed else "false"
    for value in c.new:
        made, found, kind = c.made(value), f"object_{value.name}", f"KIND_{value.kind}"
        if not c.several:
            step.locals.append(f"uint64_t {made} = 0;")
            step.cleanup.append(f"split_close(session, {made}, {destroy});")
        step.locals.append(f"char *{found} = NULL;")
        if c.first:
            step.actions.append(Do(f"{made} = split_open(session, {kind});"))
        step.actions.append(Do(f"{found} = split_find(session, {kind}, {made});"))
        step.actions.append(Stop(f"!{found}", QUOTA))
    return step


def _arguments(c: Context) -> Iterator[str]:
    for slot in thunks.slots(c.op, c.part):
        if slot.value is None:
            yield f"{c.frame} + at_{c.state}"
        elif slot.passes == "cache":
            yield f"object_{slot.value.name} + AT_CACHE_{slot.value.kind}"
        elif slot.passes == "bytes":
            yield c.private(slot.value)
        else:
            yield f"{slot.passes}_{slot.value.name}"


def call(c: Context) -> Step:
    step = Step("Call the service")
    assignment = ""
    if thunks.returns_word(c.op, c.part):
        word = "status" if c.has_status else "result"
        step.locals.append(f"uint64_t {word} = 0;")
        assignment = f"{word} = "
    step.actions.append(
        Do(f"{assignment}{c.service.callee(c.part.thunk)}({', '.join(_arguments(c))});")
    )
    if c.has_status and c.op.status_release is not None:
        step.actions.append(Do(f"SPLIT_DECLASSIFY(&status, sizeof(status), {_RELEASED});"))
    return step


def end_early(c: Context) -> Step:
    """Whatever the entry may have left half written is discarded, with no destructor."""
    saves = c.part.thunk in c.service.guards
    cause = "it could not save before a declassification" if saves else "a guard failed"
    step = Step(f"End here, if {cause}")
    if c.part.thunk not in c.service.interruptible:
        return step
    step.locals = ["bool stopped = false;"]
    step.actions = [Do("stopped = split_was_stopped();")]
    for value in c.handles:
        if not (value.written or value.consumed) and c.service.kind(value.kind).cache_size:
            step.actions.append(Do(_wipe_cache(value), "stopped"))
    for value in (value for value in c.handles if value.written or value.consumed):
        destroy = "false" if value.written else "true"
        step.actions.append(Do(f"split_close(session, handle_{value.name}, {destroy});", "stopped"))
    step.actions.append(Stop("stopped", UNSAVED if saves else OUT_OF_BOUNDS))
    return step


def note_constructed(c: Context) -> Step:
    step = Step("Note whether the new objects need their destructors")
    if c.may_drop_constructed:
        step.locals.append("bool constructed = false;")
        step.actions.append(Do(f"constructed = {'!status' if c.has_status else 'true'};"))
    return step


def _wipe_cache(value: wire.Value) -> str:
    return f"split_wipe(object_{value.name} + AT_CACHE_{value.kind}, CACHE_BYTES_{value.kind});"


def drop_caches(c: Context) -> Step:
    step = Step("Wipe the caches of the objects that it may have changed")
    for value in c.handles:
        if value.written and not value.consumed and c.service.kind(value.kind).cache_size:
            step.actions.append(Do(_wipe_cache(value)))
    return step


def consume(c: Context) -> Step:
    """The session closes them for an entry of several commands, when that ends."""
    step = Step("Give up the consumed handles")
    for index, value in enumerate(c.consumed):
        if not c.several:
            step.actions.append(Do(f"split_close(session, handle_{value.name}, true);"))
        elif c.first:
            step.actions.append(Do(f"session->spent[{index}] = handle_{value.name};"))
    return step


def save(c: Context) -> Step:
    refusal = Stop(f"split_save_globals({str(c.op.can_undo).lower()})", UNSAVED)
    return Step("Save the persistent globals", [refusal] if c.op.saves_globals else [])


def _send(c: Context, copy: wire.Transfer, value: wire.Value) -> Iterator[Action]:
    if value.form == "handle":
        yield Do(f"split_put(shared + {spelling.at(value)}, 8, {c.made(value)});")
        yield Do(f"{c.made(value)} = 0;")
    elif value.form == "integer":
        yield Do(f"split_put(shared + {spelling.at(value)}, {value.size}, result);")
    else:
        zeroed = f"right_reply: ONLY_ZEROED({spelling.at(value)}, {spelling.size(value)})"
        for loops, at, size in c.spots(value, value.padding, zeroed, "held, pool_wiped"):
            yield Do(f"split_wipe({at}, {size});", loops=loops)
        yield Do(c.copy_out(copy))


def _with_outputs(c: Context, step: Step, on_failure: bool) -> Step:
    """Every length that the entry set is checked before any of these outputs is written."""
    outputs = [(copy, value) for copy, value in c.outputs if value.on_failure == on_failure]
    for value in (value for copy, value in outputs if copy.extent == "set"):
        setter, count = c.op.value(value.set_through or ""), f"set_{value.name}"
        place = f"{c.private(setter)}, {spelling.size(setter)}"
        step.locals.append(f"uint64_t {count} = 0;")
        if setter.release:
            step.actions.append(Do(f"SPLIT_DECLASSIFY({place}, {_RELEASED});"))
        step.actions.append(Do(f"{count} = split_get({place});"))
        step.actions.append(Stop(f"{count} > {spelling.most(value)}", "TEE_ERROR_OVERFLOW"))
    step.actions += [action for copy, value in outputs for action in _send(c, copy, value)]
    return step


def report(c: Context) -> Step:
    """The status, and the outputs that are due whatever it is."""
    status: list[Action] = [Do("split_put(shared, 8, status);")] if c.has_status else []
    step = _with_outputs(c, Step("Report how it ended", status), on_failure=True)
    if c.has_status and (c.next or any(not value.on_failure for _, value in c.outputs)):
        step.actions.append(Stop("status", SUCCESS))
    return step


def reply(c: Context) -> Step:
    return _with_outputs(c, Step("Reply"), on_failure=False)


def expect_next(c: Context) -> Step:
    step = Step("Expect the next part")
    if c.next:
        step.actions.append(Do(f"session->next = CMD_{c.next.name};"))
    return step


STEPS: tuple[Callable[[Context], Step], ...] = (
    admit,
    hold,
    read,
    check_handles,
    clear,
    fetch,
    measure,
    fetch_variable,
    check_bools,
    open_objects,
    call,
    end_early,
    note_constructed,
    drop_caches,
    consume,
    save,
    report,
    reply,
    expect_next,
)
