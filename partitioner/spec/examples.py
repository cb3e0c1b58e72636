"""Checks a spec's examples against the entries that they call."""

from partitioner.base.diagnostics import Diagnostic, warning
from partitioner.base.errors import InputError
from partitioner.base.wording import suggestion
from partitioner.model.interface import Call, Entry, Example, Interface, Parameter, Variable
from partitioner.spec import shapes, syntax
from partitioner.spec.loader import Spec
from partitioner.spec.names import Names, unknown
from partitioner.spec.syntax import Expression, Name, Text

MAX_CALLS = 256


def read(spec: Spec, names: Names, interface: Interface) -> tuple[list[Example], list[Diagnostic]]:
    entries = {entry.name: entry for entry in interface.entries}
    examples, warnings = [], []
    for example in {e.name.text: e for e in spec.all(syntax.Example)}.values():
        name = example.name
        if len(example.calls) > MAX_CALLS:
            raise InputError(name.location, f"an example has at most {MAX_CALLS} calls")
        if absent := next((c.name for c in example.calls if c.name.text not in entries), None):
            if not names.find_function(absent):
                raise unknown("entry", absent, entries)
            message = f"the example `{name.text}` is left out, as `{absent.text}` is not offered"
            fix = f"replace it, or remove it with `example {name.text} {{ }}`"
            warnings.append(warning(message, absent.location, fix))
        elif example.calls:
            scope, called = _Scope(names), [entries[call.name.text] for call in example.calls]
            calls = list(map(scope.call, example.calls, called))
            examples.append(Example(name=name.text, caller=_caller(name, called), calls=calls))
    return examples, warnings


def _caller(example: Name, entries: list[Entry]) -> str | None:
    lists = [entry.callers for entry in entries if entry.callers]
    if not lists:
        return None
    if common := [caller for caller in lists[0] if all(caller in others for others in lists)]:
        return common[0]
    raise InputError(
        example.location,
        f"no one caller may make all the calls of `{example.text}`",
        "an example is one session",
    )


class _Scope:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._sources: dict[str, Parameter] = {}  # of each variable

    def call(self, call: syntax.Call, entry: Entry) -> Call:
        unit = next(f.unit for f in self._names.program.functions if f.id == entry.function)
        parameters = {parameter.name: parameter for parameter in entry.parameters}
        arguments: dict[str, Variable | int | bytes] = {}
        made = {}
        for argument in call.arguments:
            name = argument.name
            if name.text not in parameters:
                message = f"`{entry.name}` has no parameter `{name.text}`"
                raise InputError(name.location, message, suggestion(name.text, parameters))
            if name.text in arguments:
                raise InputError(name.location, f"`{name.text}` is listed twice")
            parameter = parameters[name.text]
            if parameter.flow in ("out", "new"):
                arguments[name.text] = variable = _output(argument)
                made[variable.name] = parameter
            else:
                arguments[name.text] = self._input(argument, parameter, unit)
        for parameter in entry.parameters:
            if parameter.flow == "handle" and parameter.name not in arguments:
                message = f"`{entry.name}` needs a `{parameter.kind}` as `{parameter.name}`"
                raise InputError(call.name.location, message)
        self._sources |= made
        return Call(entry=entry.name, location=call.name.location, arguments=arguments)

    def _input(
        self, argument: syntax.Argument, parameter: Parameter, unit: int
    ) -> Variable | int | bytes:
        value, where = argument.value, argument.name.location
        if isinstance(value, Expression) and (source := self._sources.get(value.text)):
            if source.kind != parameter.kind:
                raise InputError(
                    value.location,
                    f"`{value.text}` is {_sort(source)}, but `{parameter.name}` takes "
                    f"{_sort(parameter)}",
                )
            return Variable(value.text)
        is_number = parameter.by_value and parameter.type.category in shapes.INTEGERS
        if isinstance(value, Expression) and is_number:
            if parameter.type.category == "bool":
                return self._names.constant(value, unit, 0, 1)
            return self._constant(value, unit, parameter.size)
        if isinstance(value, Expression) and not value.text.isidentifier():
            raise InputError(
                value.location,
                f"`{parameter.name}` takes {_sort(parameter)}, not a number",
                "" if parameter.kind else f"write `{{{value.text}}}` for one element",
            )
        if isinstance(value, Expression):
            raise unknown("earlier output", Name(value.text, value.location), self._sources)
        if parameter.kind or is_number:
            wanted = _sort(parameter) if parameter.kind else "a number"
            raise InputError(where, f"`{parameter.name}` takes {wanted}")
        data = (
            value.text.encode() if isinstance(value, Text) else self._pack(value, parameter, unit)
        )
        if len(data) > parameter.size:
            raise InputError(
                where, f"`{parameter.name}` holds {parameter.size:,} bytes, not {len(data):,}"
            )
        return data

    def _pack(self, elements: tuple[Expression, ...], parameter: Parameter, unit: int) -> bytes:
        element = parameter.type.element
        size = element.size if element and element.category in shapes.INTEGERS else 1
        numbers = (self._constant(expression, unit, size) for expression in elements)
        return b"".join((number % 256**size).to_bytes(size, "little") for number in numbers)

    def _constant(self, expression: Expression, unit: int, size: int) -> int:
        return self._names.constant(expression, unit, -(256**size // 2), 256**size - 1)


def _output(argument: syntax.Argument) -> Variable:
    if isinstance(argument.value, Expression) and argument.value.text.isidentifier():
        return Variable(argument.value.text)
    raise InputError(
        argument.name.location,
        f"`{argument.name.text}` is an output",
        "give it a name for later calls to use, or leave it out",
    )


def _sort(parameter: Parameter) -> str:
    return f"a `{parameter.kind}` handle" if parameter.kind else "data"
