"""Reads C sources with Clang, giving the Program and one linked bitcode file."""

import hashlib
import re
import stat
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from partitioner import native
from partitioner.errors import UsageError
from partitioner.model.interface import SecretObject
from partitioner.model.program import CType, Field, Program, Source, Variable
from partitioner.units import UnitFacts, merge

DEFAULT_TARGET = "aarch64-linux-gnu"

_TIME_LIMIT = 300  # seconds

# These follow the source's own flags, and so override them.
_FIXED_FLAGS = (
    "-w",
    "-g",
    "-gcolumn-info",
    "-fdebug-compilation-dir=/",
    "-fno-discard-value-names",
    "-fno-stack-protector",
    "-fno-common",
    "-U_FORTIFY_SOURCE",
    "-D__PARTITIONER__",
    "-Xclang",
    "-disable-O0-optnone",
)
_PROBE_FLAGS = (
    "-ferror-limit=0",
    "-fno-spell-checking",  # or a misspelt name would get its neighbour's value
    "-DSPLIT_QUOTED_(...)=#__VA_ARGS__",
    "-DSPLIT_EXPANDED_(...)=SPLIT_QUOTED_(__VA_ARGS__)",
)
_LEVELS = {"-O": "O1", "-Og": "O1", "-Ofast": "O3"} | {f"-O{n}": f"O{n}" for n in "0123sz"}


def read(sources: Sequence[Source], workdir: Path, target: str = DEFAULT_TARGET) -> Program:
    """Compiles and links the sources. The bitcode is left in `workdir`."""
    sources = list(dict.fromkeys(_checked(source) for source in sources))
    workdir.mkdir(parents=True, exist_ok=True)
    return with_secrets(_read(sources, workdir.resolve() / "program.bc", target, []), [])


def with_secrets(program: Program, secrets: Iterable[SecretObject]) -> Program:
    """The program, read again if a secret is a constant, since Clang folds reads of those.

    `read` does this for what the source annotates; a spec may name more.
    """
    named = {(secret.name, secret.location) for secret in secrets}

    def is_secret(holder: Variable | Field) -> bool:
        if (holder.name, holder.location) in named:
            return True
        marked = any(annotation.name == "secret" for annotation in holder.annotations)
        return marked or any(is_secret(field) for field in _innermost(holder.type).fields)

    variables = [*program.globals, *(each for f in program.functions for each in f.locals)]
    constants = {each.name for each in variables if each.type.const and is_secret(each)}
    if constants <= set(program.unfolded):
        return program
    unfolded = sorted(constants.union(program.unfolded))
    return _read(program.sources, program.bitcode_path, program.target, unfolded)


def _innermost(type: CType) -> CType:
    return _innermost(type.element) if type.category == "array" and type.element else type


def _read(sources: Sequence[Source], bitcode: Path, target: str, unfolded: list[str]) -> Program:
    units = [{"arguments": [*_arguments(s, target), "-O0", s.path]} for s in sources]
    answer = _compile(units, "always-inline", unfolded, bitcode)
    program = merge(sources, msgspec.json.decode(answer, type=list[UnitFacts]))
    program.bitcode = str(bitcode)
    program.target = target
    program.unfolded = unfolded
    files = {inclusion.file for unit in program.units for inclusion in unit.inclusions}
    digests = {file: digest(Path(file).read_bytes()) for file in files}
    for unit in program.units:
        unit.digests = {inclusion.file: digests[inclusion.file] for inclusion in unit.inclusions}
    return program


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def optimised_bitcode(
    program: Program, flags: Sequence[str], target: str | None = None, keep: Collection[str] = ()
) -> Path:
    """Optimises each unit as `flags` say, and links them beside the program's own bitcode.

    Globals and external functions keep their ids. So do the static functions that are annotated
    or listed in `keep`, which also keep their signatures.
    """
    target = target or program.target
    level = next((_LEVELS[flag] for flag in reversed(flags) if flag in _LEVELS), "O0")
    kept = {function.id for function in program.functions if function.annotations}
    kept.update(keep, (variable.id for variable in program.globals))
    units = [
        {
            "arguments": [*_arguments(source, target), "-O0", *flags, source.path],
            "keep": {name: id for name, id in unit.symbols.items() if id in kept},
        }
        for source, unit in zip(program.sources, program.units, strict=True)
    ]
    bitcode = program.bitcode_path.with_name(f"{level}-{digest(msgspec.json.encode(units))}.bc")
    _compile(units, f"default<{level}>", program.unfolded, bitcode)
    return bitcode


def evaluate(
    program: Program, expressions: Sequence[str], unit: int | None = None
) -> list[int | None]:
    """The values of integer constant expressions, or None for those that have none.

    Each is read at the end of `unit`, or else of the first unit in which it has a value.
    """
    answers = _probe(program, "__auto_type __split_value_{0} = ({1});", expressions, unit)
    return [None if answer is None else int(msgspec.convert(answer, str)) for answer in answers]


def find_type(program: Program, spelling: str, unit: int | None = None) -> CType | None:
    """The type that a type name such as `uint8_t[32]`, or an expression, has in a unit."""
    (answer,) = _probe(program, "__typeof__({1}) *__split_type_{0};", [spelling], unit)
    return None if answer is None else msgspec.convert(answer, CType)


def expand(program: Program, text: str, unit: int | None = None) -> str | None:
    """`text` with macros expanded at the end of `unit`, or of the first unit that changes it."""
    template = "const char *__split_text_{0} = SPLIT_EXPANDED_({1});"
    for index in range(len(program.sources)) if unit is None else [unit]:
        (answer,) = _probe(program, template, [text], index)
        if isinstance(answer, str) and (unit is not None or answer.split() != text.split()):
            return answer
    return None


def _probe(
    program: Program, template: str, questions: Sequence[str], unit: int | None
) -> list[object | None]:
    answers: list[object | None] = [None] * len(questions)
    sources = program.sources if unit is None else [program.sources[unit]]
    with tempfile.TemporaryDirectory(prefix="partitioner-") as folder:
        probe = Path(folder) / "probe.c"
        for source in sources:
            lines = [
                template.format(index, " ".join(question.split()))
                for index, question in enumerate(questions)
                if answers[index] is None and _stays_in_parentheses(question)
            ]
            if not lines:
                break
            probe.write_text("\n".join(lines) + "\n", errors="replace")
            flags = [*_PROBE_FLAGS, "-include", source.path]
            answer = _run({"probe": [*_arguments(source, program.target), *flags, str(probe)]})
            for name, value in msgspec.json.decode(answer, type=dict[str, object]).items():
                answers[int(name.rpartition("_")[2])] = value
    return answers


def _stays_in_parentheses(text: str) -> bool:
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return depth == 0 and not re.search(r'[;{}#"]|/[/*]', text)


def _checked(source: Source) -> Source:
    path = Path(source.path)
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise UsageError(f"cannot read {source.path}: it is not a regular file")
        str(path.resolve()).encode()
    except OSError as error:
        raise UsageError(f"cannot read {source.path}: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(f"cannot read {source.path!r}: its name is not valid UTF-8") from error
    # A linked file finds its neighbours beside the link, so the last part is not resolved.
    return Source(str(path.parent.resolve() / path.name), tuple(source.flags))


def _arguments(source: Source, target: str) -> list[str]:
    headers = f"-I{native.annotations_dir()}"
    return [f"--target={target}", headers, *source.flags, *_FIXED_FLAGS, "-x", "c"]


def _compile(units: object, passes: str, unfolded: list[str], bitcode: Path) -> bytes:
    return _run({"units": units, "passes": passes, "unfolded": unfolded, "bitcode": str(bitcode)})


def _run(request: Mapping[str, object]) -> bytes:
    program = native.tool("frontend")
    try:
        result = subprocess.run(
            [program], input=msgspec.json.encode(request), capture_output=True, timeout=_TIME_LIMIT
        )
    except subprocess.TimeoutExpired as error:
        raise UsageError(f"Clang did not finish with the sources in {_TIME_LIMIT} s") from error
    except OSError as error:
        raise UsageError(f"cannot run {program}: {error.strerror}") from error
    if result.returncode == 0:
        return result.stdout
    message = result.stderr.decode(errors="replace").strip()
    if result.returncode != 2:
        message = f"the front end stopped with status {result.returncode}: {message[-500:]}"
    elif re.search(r"/usr/(include|lib)/.* file not found", message):
        message += ": the target's C library is missing (for AArch64, libc6-dev-arm64-cross)"
    raise UsageError(message)
