"""C that is added to the service's copy for Eva: externals' flows, and the way to its globals."""

import re
from collections.abc import Iterator

from partitioner.model.interface import Access, External
from partitioner.model.program import Function
from partitioner.model.service import Service
from partitioner.prove import frama
from partitioner.prove.labels import SecretGlobal

_TYPED_POINTER = re.compile(r"\b(?:type|uint8_t) \*?(object|name)\b(?:\[\w+\])?")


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

    def _emitted(self, file: str) -> str | None:
        origins = self.service.halves.ta.origins if self.service.halves else {}
        return next((f"ta/src/{path}" for path, source in origins.items() if source == file), None)

    def _mentions(self, path: str | None, name: str) -> bool:
        return bool(path and re.search(rf"\b{re.escape(name)}\b", self.space.read(path)))

    def _append(self, path: str, code: str) -> None:
        self.space.write(path, f"{self.space.read(path)}\n{code}\n")

    def add_externals(self) -> None:
        functions = self.service.program.function_by_id
        formats = "ta/split_formats.c" if "split_formats.c" in self.space.service.ta.glue else None
        for external in self.service.interface.externals:
            function = functions.get(external.name)
            path = function and self._emitted(function.location.file)
            if not function or not path or not self._mentions(path, function.name):
                continue
            if external.twin:
                raise NotCovered(f"`{function.name}` is not C; choose a portable --backend")
            if self._mentions(formats, function.name):
                continue
            if path.endswith(".c"):
                self._append(path, _definition(function, external))
            else:
                self.units.append(f"external_{len(self.units)}.c")
                stub = f'#include "{path}"\n{_definition(function, external)}\n'
                self.space.write(self.units[-1], stub)

    def match_storage(self) -> None:
        """Frama-C links SPLIT_STORE's functions only if they are declared as they are defined."""
        for header in (self.space.folder / "ta").rglob("split_store.h"):
            path = str(header.relative_to(self.space.folder))
            self.space.write(path, _TYPED_POINTER.sub(r"void *\1", self.space.read(path)))

    def add_globals(self, secrets: list[SecretGlobal]) -> None:
        for secret in secrets:
            variable = secret.variable
            path = self._emitted(variable.location.file)
            if not path or not self._mentions(path, variable.name):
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
            path, c_type = self._emitted(variable.location.file), variable.type
            if c_type.category != "bool" or c_type.const or c_type.volatile or variable.function:
                continue
            if variable.id in secret or not path or not path.endswith(".c"):
                continue
            declaration = rf"^\w[^;(){{}}]*\b{re.escape(variable.name)}\b\s*[;,=]"
            if re.search(declaration, self.space.read(path), re.MULTILINE):  # it may be pruned
                self.flags.append(f"split_proof_flag_{len(self.flags)}")
                self._append(path, f"_Bool *{self.flags[-1]}(void) {{ return &{variable.name}; }}")
