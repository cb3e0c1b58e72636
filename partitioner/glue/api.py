"""An entry as the host library offers it: its arguments, its types and its prototypes."""

from dataclasses import dataclass

from partitioner.glue import blocks, documentation, records, stack, text, thunks
from partitioner.glue.inputs import Inputs
from partitioner.model import shapes, wire
from partitioner.model.interface import Entry, Parameter
from partitioner.model.program import CType
from partitioner.model.wire import Value


@dataclass(frozen=True)
class Argument:
    """A parameter of the API. `mode` says how it reaches the block.

    An "integer" or an "object" is passed by value. A "cell" points to one integer, whose size
    may differ between the worlds. A "buffer" is copied as it is.
    """

    value: Value
    name: str
    mode: str
    declaration: str
    member: str  # its declaration in the call's struct
    base: str = ""


def _element(parameter: Parameter) -> CType:
    return shapes.element(parameter) if parameter.name else parameter.type


def _is_one_integer(parameter: Parameter, value: Value) -> bool:
    element, pointee = _element(parameter), parameter.type.element
    if parameter.type.category == "array" or (pointee and pointee.category == "void"):
        return False
    return value.size == element.size and not value.variable and shapes.is_integer(element)


def _declared(entry: Entry) -> dict[str, Parameter]:
    return {p.name or blocks.RESULT: p for p in [*entry.parameters, entry.result] if p}


def with_the_hosts_width(entry: Entry, op: wire.Operation) -> list[Value]:
    """The integers that the API declares as `long`, `size_t` or the like."""
    plain = (value for value in op.values if value.form in ("integer", "bytes"))
    pairs = ((_declared(entry)[value.name], value) for value in plain)
    return [v for p, v in pairs if _is_one_integer(p, v) and records.varies(_element(p))]


def _argument(
    parameter: Parameter, value: Value, name: str, prefix: str, types: records.Records
) -> Argument:
    if value.form == "handle":
        declaration = f"{prefix}_{value.kind}_handle {'*' * (value.flow == 'new')}{name}"
        return Argument(value, name, "handle", declaration, declaration)
    is_result = value.name == blocks.RESULT
    element = _element(parameter)
    const = "const " * (value.flow == "in")
    pointee = parameter.type.element
    untyped = pointee is not None and pointee.category == "void"
    if parameter.by_value and not is_result:
        if value.form == "integer":
            declaration = f"{records.integer(element, exact=False)} {name}"
            return Argument(value, name, "integer", declaration, declaration)
        declaration = types.declare(element, name)
        return Argument(value, name, "object", declaration, declaration)
    single = value.size == element.size and not value.variable
    if _is_one_integer(parameter, value):
        base = records.integer(element, exact=False)
        return Argument(
            value, name, "cell", f"{const}{base} *{name}", f"{const}{base} *{name}", base
        )
    if untyped:
        return Argument(value, name, "buffer", f"{const}void *{name}", f"{const}void *{name}")
    pointer = f"(*{name})" if element.category == "array" else f"*{name}"
    member = const + types.declare(element, pointer)
    if value.variable or (single and parameter.type.category != "array"):
        return Argument(value, name, "buffer", member, member)
    sized = const + types.declare(element, f"{name}[{value.maximum}]")
    return Argument(value, name, "buffer", sized, member)


class HostEntry:
    def __init__(
        self, inputs: Inputs, service: wire.Layout, op: wire.Operation, types: records.Records
    ) -> None:
        entry = inputs.entry(op.name)
        self.service = service
        self.op = op
        declared = _declared(entry)
        taken = {"session", "error", "status", f"split_entry_{op.name}"}
        self.arguments = []
        for value in op.values:
            if value.form != "slice":
                own = "result" if value.name == blocks.RESULT else value.name
                name = text.unused(own, {*taken, *types.taken, *(set(declared) - {value.name})})
                taken.add(name)
                argument = _argument(declared[value.name], value, name, service.prefix, types)
                self.arguments.append(argument)
        self.variable_name = text.unused("call", taken)
        names = {argument.value.name: argument.name for argument in self.arguments}
        self.comment = documentation.describe(inputs, service, op, names)

        fixed = [a for a in self.arguments if not a.value.variable]
        self.variable = [a for a in self.arguments if a.value.variable]
        self.fixed_inputs = [a for a in fixed if a.value.flow in ("in", "inout", "handle")]
        self.required = [a for a in fixed if a.mode in ("cell", "buffer") or a.value.flow == "new"]

        by_part = {command.part: command for command in op.commands}
        first = min(by_part, default=len(op.parts))
        self.leading = op.parts[:first]
        self.following = [(op.parts[i], by_part.get(i)) for i in range(first + 1, len(op.parts))]
        self.most_at_once = max(op.batch, 1) if len(op.commands) == 1 else 1

        # When a part in the host fails, the TA does not know to close these.
        failing = op.has_status and any(p.returns and p.side == "host" for p in op.parts)
        made = (v for v in op.values if v.consumed or (v.flow == "new" and not v.on_failure))
        self.left_over = list(made) if failing else []
        self.host_can_fail = failing and bool(self.left_over or len(op.commands) > 1)
        self.local, self.local_size = thunks.lay_out_local(service, op)
        self.stack_size = stack.of_host(inputs, op.name)

    @property
    def call_type(self) -> str:
        public = f"{self.service.prefix}_{self.op.name}_call"
        return public if self.op.batch else f"split_arguments_{self.op.name}"

    @property
    def call_struct(self) -> str:
        members = "".join(f"{argument.member};\n" for argument in self.arguments)
        outcome = f"{self.service.prefix}_error error;\nint status;\n"
        return f"typedef struct {{\n{members}{outcome}}} {self.call_type};"

    @property
    def prototype(self) -> str:
        prefix = self.service.prefix
        parameters = [f"{prefix}_session *session", *(a.declaration for a in self.arguments)]
        return f"{prefix}_error {self.op.function}({', '.join(parameters)})"

    @property
    def batch_function(self) -> str:
        return f"{self.service.prefix}_{self.op.name}_batch"

    @property
    def batch_macro(self) -> str:
        return self.batch_function.upper()

    @property
    def batch_prototype(self) -> str:
        prefix = self.service.prefix
        parameters = f"{prefix}_session *session, {self.call_type} *calls, size_t count"
        return f"{prefix}_error {self.batch_function}({parameters})"
