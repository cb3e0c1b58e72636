"""C that is added to the service's copy for Eva: externals' flows, and the way to its globals."""

from collections.abc import Iterator
from pathlib import Path

from partitioner.base.files import annotations_dir
from partitioner.model.interface import Access, External
from partitioner.model.program import Function, Global
from partitioner.model.service import Service
from partitioner.prove import frama
from partitioner.prove.labels import SecretGlobal
from partitioner.spec import store


class NotCovered(Exception):
    """The service has something that the secrecy check cannot model."""


def _extent(function: Function, access: Access) -> str:
    pointer = f"(char *)split_{access.parameter}"
    if access.size is None:
        raise NotCovered(f"the external `{function.name}` touches memory of no stated size")
    count = f" * (size_t)split_{access.count}" if access.count is not None else ""
    return f"{pointer}, {access.size}{count}"


def _statements(function: Function, external: External) -> Iterator[str]:
    yield "char flow = 0;"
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
        self.globals: list[SecretGlobal] = []
        self.flags: list[str] = []  # functions that point to the globals of type bool
        # A service with nothing in the TA has only glue to read.
        self.shipped = space.program(space.service.ta.service or ["split_ta.c"])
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
        wanted = {each.name for each in self.shipped.functions if not each.defined} - self.stores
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

    def add_globals(self, secrets: list[SecretGlobal]) -> None:
        for secret in secrets:
            variable = secret.variable
            path = self._file_of(variable)
            if not path:
                continue
            if variable.function or not path.endswith(".c"):
                raise NotCovered(f"the secret `{variable.name}` is static in a function or header")
            if variable.name in self.service.program.unfolded:
                raise NotCovered(f"the secret `{variable.name}` is a constant")
            name = f"split_proof_global_{len(self.globals)}"
            self._append(path, f"char *{name}(void) {{ return (char *)&{variable.name}; }}")
            self.globals.append(secret)

    def add_flags(self) -> None:
        """Eva would start a bool at any byte, and find most of them invalid."""
        secret = {each.variable.id for each in self.globals}
        for variable in self.service.program.globals:
            c_type = variable.type
            if c_type.category != "bool" or c_type.const or c_type.volatile or variable.function:
                continue
            path = self._file_of(variable)
            if variable.id in secret or not path or not path.endswith(".c"):
                continue
            self.flags.append(f"split_proof_flag_{len(self.flags)}")
            self._append(path, f"_Bool *{self.flags[-1]}(void) {{ return &{variable.name}; }}")
