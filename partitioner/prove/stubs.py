"""C that is added to the service's copy for Eva: externals' flows, and the way to its globals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from partitioner.base.files import annotations_dir
from partitioner.model.interface import Access, External
from partitioner.model.program import CType, Function, Global
from partitioner.model.ranges import ByteRange
from partitioner.model.service import Service
from partitioner.prove import frama, scalars
from partitioner.spec import store


class NotCovered(Exception):
    """The service has something that the secrecy check cannot model."""


@dataclass
class Reached:
    """A global that the harness sets before a call, and looks at afterwards."""

    address: str  # a function that gives it
    secret: list[ByteRange]
    scalars: list[scalars.Scalar]


def _is_mutable(c_type: CType) -> bool:
    if c_type.category == "array" and c_type.element:
        return not c_type.const and _is_mutable(c_type.element)
    return not c_type.const


def _extent(function: Function, access: Access) -> str:
    pointer = f"(char *)split_{access.parameter}"
    if access.size is None:
        raise NotCovered(f"the external `{function.name}` touches memory of no stated size")
    count = f" * (size_t)split_{access.count}" if access.count is not None else ""
    return f"{pointer}, {access.size}{count}"


def _statements(function: Function, external: External) -> Iterator[str]:
    yield "char flow = 0;"
    for accesses, test in ((external.reads, "valid_read"), (external.writes, "valid")):
        for access in accesses:
            pointer, size = _extent(function, access).split(", ")
            yield f"{{ char *split_at = {pointer}; size_t split_size = {size};"
            valid = rf"split_size == 0 || \{test}(split_at + (0 .. split_size - 1))"
            yield f"/*@ assert split_within_{function.name}: {valid}; */ }}"
    for index, parameter in enumerate(function.parameters):
        if parameter.type.category not in ("pointer", "array"):
            yield f"flow = split_proof_join(flow, (char *)&split_{index}, sizeof(split_{index}));"
    for read in external.reads:
        yield f"flow = split_proof_join(flow, {_extent(function, read)});"
        if read.label == "public":
            yield f"split_proof_show(external, {_extent(function, read)});"
    targets = [(write.label, _extent(function, write)) for write in external.writes]
    returns = function.result.category != "void"
    if returns:
        # Not every byte is a bool, but every one converts to one.
        is_bool = function.result.category == "bool"
        yield f"{'char' if is_bool else function.result.spelling} result;"
        targets.append((external.result, "(char *)&result, sizeof(result)"))
    for label, extent in targets:
        if label == "flow":
            yield f"split_proof_spread({extent}, flow);"
        else:
            yield f"split_proof_{'secret' if label == 'secret' else 'public'}({extent});"
    if returns:
        yield "return result;"


def _definition(function: Function, external: External) -> str:
    parameters = []
    for index, parameter in enumerate(function.parameters):
        declared = parameter.declare(f"split_{index}")
        if declared is None:
            raise NotCovered(f"the external `{function.name}` has a parameter of an unnamed type")
        parameters.append(declared)
    head = f"{function.result.spelling} {function.name}({', '.join(parameters) or 'void'})"
    return "\n".join([head, "{", *_statements(function, external), "}"])


class Stubs:
    """Writes into the workspace. `units` are the new files that Eva must also read."""

    def __init__(self, space: frama.Workspace, service: Service) -> None:
        self.space, self.service = space, service
        self.units: list[str] = []
        self.globals: list[Reached] = []
        # A service with nothing in the TA has only glue to read.
        self.shipped = space.program(space.service.ta.service or ["split_ta.c"])
        self.undefined = {each.name for each in self.shipped.functions if not each.defined}
        self.stores = {function.name for function, _, _ in store.functions(service.program)}

    def _emitted(self, file: str) -> str | None:
        origins = self.service.halves.ta.origins if self.service.halves else {}
        return next((f"ta/src/{path}" for path, source in origins.items() if source == file), None)

    def _file_of(self, variable: Global) -> str | None:
        """The emitted file that has a global of the source, unless it was pruned."""
        path = self._emitted(variable.location.file)
        namesakes = (each for each in self.shipped.globals if each.name == variable.name)
        files = {Path(each.location.file).resolve() for each in namesakes}
        return path if path and self.space.folder / path in files else None

    def _append(self, path: str, code: str) -> None:
        self.space.write(path, f"{self.space.read(path)}\n{code}\n")

    def add_externals(self) -> None:
        functions = self.service.program.function_by_id
        wanted = self.undefined - self.stores
        for external in self.service.interface.externals:
            function = functions.get(external.name)
            path = function and self._emitted(function.location.file)
            if not function or not path or function.name not in wanted:
                continue
            if external.twin:
                raise NotCovered(f"`{function.name}` is not C; choose a portable --backend")
            if path.endswith(".c"):
                self._append(path, _definition(function, external))
            else:
                self.units.append(f"external_{len(self.units)}.c")
                stub = f'#include "{path}"\n{_definition(function, external)}\n'
                self.space.write(self.units[-1], stub)

    def add_storage(self) -> None:
        """The prelude includes this header first, and changes its macro."""
        header = annotations_dir() / "split_store.h"
        self.space.write(header.name, header.read_text(encoding="utf-8"))

    def check_memory(self) -> None:
        """Eva starts each call with no heap, and so with nothing for a kept pointer to point to."""
        kinds = [(kind.name, kind.type) for kind in self.service.interface.kinds]
        variables = [(v.name, v.type) for v in self.shipped.globals if _is_mutable(v.type)]
        for name, c_type in kinds + variables:
            if scalars.holds_pointer(c_type):
                raise NotCovered(f"`{name}` holds a pointer, and is not `const`")
        spans = chain(
            *self.service.analysis.kinds.values(), *self.service.analysis.globals.values()
        )
        if any(span.label.pointer for span in spans):
            raise NotCovered("an object or a global keeps an address between calls")
        if "split_realloc" in self.undefined:
            raise NotCovered("Eva's taint does not follow `realloc`")

    def add_globals(self, secrets: Mapping[str, list[ByteRange]]) -> None:
        neighbours = [variable.type for variable in self.shipped.globals]
        for variable in self.service.program.globals:
            path, secret = self._file_of(variable), secrets[variable.id]
            if not path:
                continue
            if variable.function or not path.endswith(".c"):
                if secret:
                    where = "is static in a function or header"
                    raise NotCovered(f"the secret `{variable.name}` {where}")
                continue
            if variable.name in self.service.program.unfolded:
                raise NotCovered(f"the secret `{variable.name}` is a constant")
            # An older version may have stored any integer.
            is_stored = variable.id in self.service.interface.persistent
            unbounded = [(0, variable.type.size)] if is_stored else secret
            kept = [
                each
                for each in scalars.within(variable.type, variable.name, neighbours)
                if _is_mutable(variable.type)
                and (each.is_bool or not any(a <= each.offset < b for a, b in unbounded))
            ]
            if secret or kept:
                name = f"split_proof_global_{len(self.globals)}"
                self._append(path, f"char *{name}(void) {{ return (char *)&{variable.name}; }}")
                self.globals.append(Reached(name, secret, kept))
