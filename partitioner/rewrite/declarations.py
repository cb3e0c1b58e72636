"""Writes a declaration again, when its locals move or its initialisers run elsewhere."""

from dataclasses import dataclass

from partitioner.base.source import Range
from partitioner.model.program import Function, Statement, Use, Variable
from partitioner.rewrite.statements import Body, Line, Standing

_SCALARS = ("bool", "integer", "enum", "float", "pointer")


@dataclass
class Declarer:
    function: Function
    body: Body
    standing: Standing
    homes: dict[int, str]  # by variable: the member that it lives in

    def lines(self, statement: Statement, wanted: set[int], initialised: set[int]) -> list[Line]:
        """Declares the wanted variables, and gives some of them their initial values."""
        lines: list[Line] = []
        for index in statement.declares:
            variable = self.function.variables[index]
            value = variable.declaration.initialiser if variable.declaration else None
            if index not in wanted:
                continue
            if index in self.homes:
                lines.append((self._pointer(variable, self.homes[index]),))
                lines.append((_same_size(variable, self.homes[index]),))
                lines += self.store(index) if index in initialised else []
            elif value and index in initialised:
                lines.append((f"{_declare(variable)} = ", self.body.take(value), ";"))
            else:
                name = variable.name
                lines.append((f"{_declare(variable)};",))
                if self.standing.is_zeroed(variable):
                    lines.append((f"__builtin_memset(&{name}, 0, sizeof({name}));",))
        return lines

    def store(self, index: int) -> list[Line]:
        """Gives a variable that is already declared its initial value."""
        variable = self.function.variables[index]
        if not (variable.declaration and variable.declaration.initialiser):
            return []
        value = variable.declaration.initialiser
        text = self.body.take(value)
        has_braces = variable.declaration.initialiser_form in ("zeros", "list")
        if variable.type.category in _SCALARS and not has_braces:
            return [(f"{'*' if index in self.homes else ''}{variable.name} = ", text, ";")]
        address = self.address(index)
        inner: list[Line] = [
            (f"{variable.declare('split_initial')} = ", text, ";"),
            (f"__builtin_memcpy({address}, &split_initial, sizeof(split_initial));",),
        ]
        return [("{",), *self.body.indented(inner), ("}",)]

    def dereference(self, use: Use) -> None:
        """Rewrites a use of a local that is now a pointer, with brackets only where needed."""
        name, where = self.function.variables[use.variable].name, use.range
        if use.context == "address":
            self.body.put(Range(where.file, where.start - 1, where.end), name)
        elif use.context == "member":
            self.body.put(Range(where.file, where.start, where.end + 1), f"{name}->")
        else:
            self.body.put(where, f"*{name}" if use.context == "whole" else f"(*{name})")

    def address(self, index: int) -> str:
        name = self.function.variables[index].name
        return name if index in self.homes else f"&{name}"

    def sized_address(self, index: int) -> str:
        """For bytes that are copied by their offsets. It compiles only if the size is right."""
        size = self.function.variables[index].type.size
        return (
            self.address(index)
            if index in self.homes
            else f"SPLIT_SIZED({self.address(index)}, {size})"
        )

    @staticmethod
    def _pointer(variable: Variable, home: str) -> str:
        name = f"*const {variable.name}"
        needs_brackets = variable.around_name and variable.around_name[1]
        return f"{variable.declare(f'({name})' if needs_brackets else name)} = (void *){home};"


def _same_size(variable: Variable, home: str) -> str:
    return f'_Static_assert(sizeof(*{variable.name}) == sizeof({home}), "as analysed");'


def _declare(variable: Variable) -> str:
    align = f"_Alignas({variable.alignment}) " if variable.alignment else ""
    return f"{align}{variable.declare(variable.name)}"
