"""Reads a spec with all that it extends and imports, and chooses its back end."""

import re
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from partitioner.analyzer import targets
from partitioner.base.diagnostics import Diagnostic, warning
from partitioner.base.errors import InputError, UsageError
from partitioner.base.files import annotations_dir
from partitioner.base.source import Location
from partitioner.base.wording import shown, similar_file, suggestion
from partitioner.model.target import DEFAULT, DEPLOYED, Target
from partitioner.spec import backends
from partitioner.spec.parser import MAX_NESTING, parse_file
from partitioner.spec.syntax import Backend, Clause, Service, Statement, Text, Token

SUFFIX = ".split"
MAX_FILES = 256
MAX_NAME_LENGTH = 64

# Stored keys follow the UUID, so this must never change.
_UUID_NAMESPACE = uuid.UUID("b7d1f0a4-52c9-4e63-8f2b-6a90c3d7e514")
_UUID_FORM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

_S = TypeVar("_S", bound=Statement)
_Choice = TypeVar("_Choice", bound=str)


@dataclass
class Spec:
    """The statements that hold for one service, in the order in which they apply."""

    name: str
    uuid: str
    path: Path | None = None
    backend: str | None = None
    features: list[str] = field(default_factory=list)  # that it requires of the processor
    target: Target = DEFAULT
    host_target: Target = DEFAULT
    statements: list[Statement] = field(default_factory=list)
    imported: set[str] = field(default_factory=set)  # files
    warnings: list[Diagnostic] = field(default_factory=list)
    states_uuid: bool = False  # else it is derived from the name
    files: list[str] = field(default_factory=list)  # all that were read

    def all(self, kind: type[_S]) -> list[_S]:
        return [statement for statement in self.statements if isinstance(statement, kind)]

    def clauses(self, *keywords: str) -> list[Clause]:
        return [clause for clause in self.all(Clause) if clause.keyword.text in keywords]

    def setting(self, keyword: str, choices: tuple[_Choice, ...]) -> _Choice:
        """The last word given for a setting. The first choice is the default."""
        given = [one_of(clause.tokens[0], choices) for clause in self.clauses(keyword)]
        return given[-1] if given else choices[0]


def one_of(word: Token, choices: tuple[_Choice, ...]) -> _Choice:
    for choice in choices:
        if choice == word.text:
            return choice
    raise InputError(word.location, f"unknown word `{word.text}`", suggestion(word.text, choices))


def number(token: Token, most: int) -> int:
    if not re.fullmatch(r"0|[1-9][0-9]{0,19}", token.text) or int(token.text) > most:
        raise InputError(token.location, f"expected a decimal number of at most {most:,}")
    return int(token.text)


def implied(
    path: Path,
    backend: str | None = None,
    ta_target: str | None = None,
    host_target: str | None = None,
) -> Spec:
    """The spec of a C file or folder that has none."""
    if backend is not None:
        raise UsageError("--backend needs a spec that declares back ends")
    path = path.resolve()
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", path.name if path.is_dir() else path.stem).strip("_-")
    name = (name if name[:1].isalpha() else f"service_{name}".rstrip("_"))[:MAX_NAME_LENGTH]
    spec = Spec(name, _derived_uuid(name))
    _choose_targets(spec, ta_target, host_target)
    return spec


def load(
    path: Path,
    backend: str | None = None,
    ta_target: str | None = None,
    host_target: str | None = None,
) -> Spec:
    reader = _Reader()
    spec = reader.service(path.resolve(), ())
    spec.imported = reader.imported
    spec.files = sorted(reader.services | reader.imported)
    _choose_targets(spec, ta_target, host_target)
    spec.backend = backends.choose(spec.name, spec.statements, spec.target, backend)
    spec.features = backends.features(spec.statements, spec.backend)
    spec.statements = backends.opened(spec.statements, spec.backend)
    return spec


def _choose_targets(spec: Spec, ta: str | None, host: str | None) -> None:
    stated = {
        one_of(clause.tokens[0], ("ta", "host")): one_of(clause.tokens[1], tuple(DEPLOYED))
        for clause in spec.clauses("target")
    }
    spec.target, spec.host_target = targets.choose(
        ta or stated.get("ta"), host or stated.get("host")
    )


def _derived_uuid(name: str) -> str:
    return str(uuid.uuid5(_UUID_NAMESPACE, name))


class _Reader:
    def __init__(self) -> None:
        self.imported: set[str] = set()
        self.services: set[str] = set()
        self.files_read = 0

    def service(self, path: Path, chain: tuple[Path, ...]) -> Spec:
        statements = parse_file(path)
        self.services.add(str(path))
        header = statements[0] if statements else None
        if not isinstance(header, Service):
            raise InputError(
                Location(str(path), 1), "a spec must begin with its name", "add `service NAME;`"
            )
        name = header.name
        if len(name.text) > MAX_NAME_LENGTH:
            raise InputError(name.location, f"a name has at most {MAX_NAME_LENGTH} characters")
        spec = Spec(name.text, _derived_uuid(name.text), path)
        own = []
        for statement in statements[1:]:
            if isinstance(statement, Clause) and statement.keyword.text == "uuid":
                spec.uuid, spec.states_uuid = _checked_uuid(statement.texts[0]), True
            else:
                own.append(statement)
        chain = (*chain, path)
        if header.base:
            base = self.service(self._find(header.base, [header.base.folder], chain), chain)
            # Releases belong to a UUID.
            spec.statements += [
                each
                for each in base.statements
                if base.uuid == spec.uuid
                or not (isinstance(each, Clause) and each.keyword.text == "released")
            ]
            if base.uuid == spec.uuid:
                message = f"`{spec.name}` has the UUID of its base, and so can read its stored keys"
                spec.warnings.append(warning(message, name.location, "give it a `uuid` of its own"))
        spec.statements += self._expand(own, chain, in_backend=False)
        return spec

    def _expand(
        self, statements: list[Statement], chain: tuple[Path, ...], *, in_backend: bool
    ) -> list[Statement]:
        expanded: list[Statement] = []
        for statement in statements:
            match statement:
                case Service(name=name):
                    raise InputError(
                        name.location,
                        "`service` must be the first statement, of a file that is not imported",
                        'to build on another service, write `service NAME extends "FILE";`',
                    )
                case Clause(keyword=keyword) if keyword.text == "uuid":
                    raise InputError(keyword.location, "`uuid` belongs beside `service`")
                case Clause(keyword=keyword) if keyword.text == "use" and in_backend:
                    raise InputError(keyword.location, "a back end cannot choose a back end")
                case Clause(keyword=keyword) if keyword.text == "target" and in_backend:
                    fix = "say which targets it fits with `requires`"
                    raise InputError(keyword.location, "a back end cannot choose a target", fix)
                case Clause(keyword=keyword) if keyword.text == "requires" and not in_backend:
                    raise InputError(keyword.location, "`requires` belongs in a back end")
                case Clause(keyword=keyword) if keyword.text == "import":
                    for text in statement.texts:
                        path = self._find(text, [text.folder, annotations_dir()], chain)
                        self.imported.add(str(path))
                        inner = parse_file(path)
                        expanded += self._expand(inner, (*chain, path), in_backend=in_backend)
                case Backend(name=name):
                    if in_backend:
                        raise InputError(name.location, "back ends do not nest")
                    inner = self._expand(list(statement.statements), chain, in_backend=True)
                    expanded.append(Backend(name, tuple(inner)))
                case _:
                    expanded.append(statement)
        return expanded

    def _find(self, name: Text, folders: list[Path], chain: tuple[Path, ...]) -> Path:
        self.files_read += 1
        if len(chain) > MAX_NESTING or self.files_read > MAX_FILES:
            raise InputError(
                name.location, f"specs nest at most {MAX_NESTING} deep, in {MAX_FILES} files"
            )
        path = existing(name, folders)
        if path in chain:
            raise InputError(name.location, f"{shown(path)} is built on itself")
        return path


def existing(name: Text, folders: list[Path] | None = None, *, folder: bool = False) -> Path:
    """The file, or folder, that a string of a spec names."""
    relative = name.text.replace("\\", "/")
    neighbours: list[Path] = []
    for base in folders or [name.folder]:
        path = base / relative
        try:
            if path.is_dir() if folder else path.is_file():
                return path.resolve()
            neighbours += [Path(relative).parent / p.name for p in path.parent.iterdir()]
        except (OSError, ValueError):
            continue
    raise InputError(
        name.location,
        f"there is no {'folder' if folder else 'file'} `{name.text}`",
        similar_file(Path(relative), neighbours) or "paths are relative to the spec",
    )


def _checked_uuid(text: Text) -> str:
    value = text.text.lower()
    if not _UUID_FORM.fullmatch(value) or not uuid.UUID(value).int:
        raise InputError(
            text.location, "this is not a UUID", "use 8-4-4-4-12 hex digits, as `uuidgen` prints"
        )
    return value
