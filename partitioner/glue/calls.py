"""The steps of an entry in the host library: before its first command, and after it."""

from partitioner.glue import blocks, spelling, steps, thunks
from partitioner.glue.api import Argument, HostEntry
from partitioner.glue.steps import Attempt, Do, Step, Stop
from partitioner.model import lengths, wire
from partitioner.model.lengths import Expression
from partitioner.model.wire import Value

_BAD_ARGUMENT = "SPLIT_ERROR_ARGUMENT"
_FAILED = "split_status(call)"


def _args(e: HostEntry) -> list[str]:
    return [f"const {e.call_type} *args = call->args;"]


def _block(e: HostEntry) -> list[str]:
    return [*spelling.constants(e.op), "char *block = call->block;"]


def _place(value: Value) -> str:
    return f"block + {spelling.at(value)}"


def _get(value: Value) -> str:
    return f"split_get({_place(value)}, {spelling.size(value)})"


def _check_pointers(e: HostEntry) -> Step:
    if not e.required:
        return Step("Check the pointers")
    missing = " || ".join(f"!args->{argument.name}" for argument in e.required)
    return Step("Check the pointers", [Stop(missing, _BAD_ARGUMENT)], _args(e))


def _in_ta(value: Value) -> str:
    """The type that an integer has in the TA."""
    return f"{'' if value.signed else 'u'}int{8 * value.size}_t"


def _check_widths(e: HostEntry) -> Step:
    step = Step("Check that the TA's narrower integers can hold the inputs")
    for argument in e.fixed_inputs:
        if argument.value.host_size > argument.value.size:
            given = f"{'*' * (argument.mode == 'cell')}args->{argument.name}"
            step.actions.append(
                Stop(f"{given} != ({_in_ta(argument.value)}){given}", _BAD_ARGUMENT)
            )
            step.locals = _args(e)
    return step


def _send(argument: Argument) -> str:
    value, given = argument.value, f"args->{argument.name}"
    if argument.mode in ("object", "buffer"):
        address = f"&{given}" if argument.mode == "object" else given
        return f"split_move({_place(value)}, {address}, {spelling.size(value)});"
    word = {"handle": f"{given}.id", "integer": f"(uint64_t){given}", "cell": f"(uint64_t)*{given}"}
    return f"split_put({_place(value)}, {spelling.size(value)}, {word[argument.mode]});"


def _send_fixed(e: HostEntry) -> Step:
    step = Step("Send the inputs", [Do(_send(argument)) for argument in e.fixed_inputs])
    step.locals = _block(e) + _args(e) if step.actions else []
    return step


def _capacity(e: HostEntry, value: Value) -> Value | None:
    """The parameter that tells on entry how much room an output has."""
    setter = e.op.value(value.set_through) if value.set_through else None
    return setter if setter and setter.flow == "inout" else None


def _send_variable(e: HostEntry) -> Step:
    def spell(read: Expression) -> str:
        return f"split_get({_place(e.op.value(read.value))}, {read.size})"

    step = Step("Check the lengths, and send the inputs that have them")
    for index, argument in enumerate(e.variable):
        value, size, given = argument.value, f"call->sizes[{index}]", f"args->{argument.name}"
        step.locals += spelling.constants(e.op) + _args(e)
        if value.length and (too_long := spelling.too_long(value, spell)):
            step.actions.append(Stop(too_long, _BAD_ARGUMENT))
        length = value.length and lengths.in_bytes(value.length, spell, value.element)
        step.actions.append(Do(f"{size} = {length or spelling.size(value)};"))
        if room := _capacity(e, value):
            given_room = spelling.in_bytes(_get(room), value)
            step.actions.append(Do(f"{size} = {given_room};", f"{_get(room)} < {value.maximum}"))
            step.locals += _block(e)
        missing = f"!{given}" if value.set_through and not room else f"{size} && !{given}"
        step.actions.append(Stop(missing, _BAD_ARGUMENT))
        if value.flow != "out":
            step.actions.append(Do(f"split_move({_place(value)}, {given}, {size});"))
        if value.flow != "out" or lengths.reads(value.length):
            step.locals += _block(e)
    return step


def _run_part(e: HostEntry, part: wire.Part, when: str = "") -> Step:
    step, arguments = Step("Run a part in the host"), []
    for slot in thunks.slots(e.op, part):
        if slot.name in e.local or slot.value is None:
            arguments.append(f"call->local + {e.local[slot.name]}")
        else:
            arguments.append(_get(slot.value) if slot.passes == "value" else _place(slot.value))
            step.locals = _block(e)
    call = f"{e.service.callee(part.thunk)}({', '.join(arguments)})"
    if thunks.returns_word(e.op, part):
        result = None if e.op.has_status else e.op.value(blocks.RESULT)
        place = f"{_place(result)}, {result.size}" if result else "block, 8"
        call, step.locals = f"split_put({place}, {call})", _block(e)
    step.actions = [Do(f"{call};", when)]
    if part.thunk in e.service.recovering:
        held = [value for value in e.op.values if value.consumed or value.flow == "new"]
        ending = [*_release(e, held), "return SPLIT_ERROR_BOUNDS;"]
        step.actions.append(Do("{" + " ".join(ending) + "}", "split_was_stopped()"))
        step.locals = _block(e) if held else step.locals
    return step


def _release(e: HostEntry, handles: list[Value]) -> list[str]:
    cancel = ["split_cancel(call);"] if len(e.op.commands) > 1 else []
    return cancel + [f"split_discard(call, {_get(value)});" for value in handles]


def _resume(e: HostEntry, command: wire.Command) -> Step:
    call = f"split_resume(call, {command.id:#x})"
    attempt = Attempt(f"{_FAILED} ? SPLIT_OK : {call}" if e.op.has_status else call)
    return Step("Run a part in the TA", [attempt])


def _abandon(e: HostEntry) -> Step:
    step = Step("Free what the TA still holds, if a part in the host failed")
    if e.host_can_fail:
        step.actions = [Do("{" + " ".join(_release(e, e.left_over)) + "}", _FAILED)]
        step.locals = _block(e) if e.left_over else []
    return step


def _receive(e: HostEntry, argument: Argument) -> str:
    value, given = argument.value, f"args->{argument.name}"
    if argument.mode == "handle":
        return f"{given}->id = {_get(value)};"
    if argument.mode == "cell":
        extended = f"({_in_ta(value)})" if value.signed and value.host_size > value.size else ""
        return f"*{given} = ({argument.base}){extended}{_get(value)};"
    size = spelling.size(value)
    if value.set_through:
        size = spelling.in_bytes(_get(e.op.value(value.set_through)), value)
    elif value.length:
        size = f"call->sizes[{e.variable.index(argument)}]"
    return f"split_move({given}, {_place(value)}, {size});"


def _receive_outputs(e: HostEntry, name: str, on_failure: bool) -> Step:
    written = (a for a in e.arguments if a.value.flow in ("out", "inout", "new"))
    outputs = [argument for argument in written if argument.value.on_failure == on_failure]
    step = Step(name, locals=_block(e) + _args(e) if outputs else [])
    for value in (argument.value for argument in outputs):
        if value.set_through:
            most = spelling.most(value)
            if _capacity(e, value):
                index = [each.value for each in e.variable].index(value)
                most = f"call->sizes[{index}]" + f" / {value.element}" * (value.element > 1)
            too_long = f"{_get(e.op.value(value.set_through))} > {most}"
            step.actions.append(Stop(too_long, "SPLIT_ERROR_PROTOCOL"))
    narrow = (
        argument for argument in outputs if 0 < argument.value.host_size < argument.value.size
    )
    cut_short = [f"(uint64_t)({a.base}){_get(a.value)} != {_get(a.value)}" for a in narrow]
    if cut_short:
        made = [argument.value for argument in outputs if argument.value.flow == "new"]
        ending = [*_release(e, made), "return SPLIT_ERROR_PROTOCOL;"]
        step.actions.append(Do("{" + " ".join(ending) + "}", " || ".join(cut_short)))
    step.actions += [Do(_receive(e, argument)) for argument in outputs]
    return step


def _function(name: str, listed: list[Step]) -> steps.Function:
    """A step that has a local has read it from `call`."""
    unused = "" if any(step.locals for step in listed) else " __attribute__((unused))"
    declarator = f"{name}(struct split_call *call{unused})"
    return steps.function("", "enum split_error", declarator, listed, "SPLIT_OK")


def start(e: HostEntry) -> steps.Function:
    listed = [_check_pointers(e), _check_widths(e), _send_fixed(e), _send_variable(e)]
    listed += [_run_part(e, part) for part in e.leading]
    return _function(f"split_start_{e.op.name}", listed)


def finish(e: HostEntry) -> steps.Function:
    has_status = e.op.has_status
    listed = [
        _resume(e, command) if command else _run_part(e, part, f"!{_FAILED}" if has_status else "")
        for part, command in e.following
    ]
    listed += [
        _abandon(e),
        _receive_outputs(e, "Receive the outputs that are always due", on_failure=True),
        Step("Check the status", [Stop(_FAILED, "SPLIT_ERROR_FAILED")] if has_status else []),
        _receive_outputs(e, "Receive the outputs", on_failure=False),
    ]
    return _function(f"split_finish_{e.op.name}", listed)
