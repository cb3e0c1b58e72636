"""Reads C sources with Clang, giving the Program and its linked bitcode."""

import functools
import re
import stat
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from partitioner.analyzer import compiler, global_platform, libc, native, readings
from partitioner.analyzer.budgets import budget
from partitioner.analyzer.units import Answer, Definition, complete, merge
from partitioner.base import process
from partitioner.base.digest import digest
from partitioner.base.errors import InputError, UsageError
from partitioner.base.files import annotations_dir
from partitioner.base.source import Location
from partitioner.model.interface import SecretObject
from partitioner.model.program import Compiler, CType, Field, Program, Source, Variable
from partitioner.model.target import DEFAULT, DEFINED_BEHAVIOUR, Target

_TIME_LIMIT = 300  # seconds
_OUT_OF_MEMORY = 3  # an exit status
_LEAST_MEBIBYTES = 256  # with less, Clang's threads may not start

# These follow the source's own flags, and so override them.
_FIXED_FLAGS = (
    "-w",
    "-g",
    "-gcolumn-info",
    "-fdebug-compilation-dir=/",
    "-fno-discard-value-names",
    "-fno-stack-protector",
    "-fno-common",
    *DEFINED_BEHAVIOUR,
    "-U_FORTIFY_SOURCE",
    "-D__PARTITIONER__",
    "-D__NO_CTYPE",  # or glibc's <ctype.h> would index its own tables
    *compiler.FIXED_BUILTINS,
    "-Xclang",
    "-disable-O0-optnone",
)
# Clang takes 32-bit Linux to be older than GCC and OP-TEE do.
_PROCESSOR = {"armv7": ("-march=armv7-a", "-mthumb")}
_PROBE_FLAGS = (
    "-O0",
    "-ferror-limit=0",
    "-fno-spell-checking",  # or a misspelt name would get its neighbour's value
    "-DSPLIT_QUOTED_(...)=#__VA_ARGS__",
    "-DSPLIT_EXPANDED_(...)=SPLIT_QUOTED_(__VA_ARGS__)",
)
_LEVELS = {"-O": "O1", "-Og": "O1", "-Ofast": "O3"} | {f"-O{n}": f"O{n}" for n in "0123sz"}


def read(sources: Sequence[Source], target: Target = DEFAULT) -> Program:
    """Compiles and links the sources, with `#if` resolved for the TA's compiler.

    Where Clang cannot read what is meant for that compiler, it is resolved for Clang. The halves
    hold only the branches that were read, either way.
    """
    sources = list(dict.fromkeys(_checked(source) for source in sources))
    builder = compiler.for_ta(target, sources)
    try:
        program = _read(sources, target, builder, [])
    except InputError as error:
        try:
            program = _read(sources, target, None, [])
        except UsageError:
            raise error from None
    return with_secrets(program, [])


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
    try:
        return _read(program.sources, program.target, program.compiler, unfolded)
    except InputError as error:
        error.diagnostic.fix = "a secret is no constant expression: copy it at run time"
        raise


def _innermost(type: CType) -> CType:
    return _innermost(type.element) if type.category == "array" and type.element else type


def _read(
    sources: Sequence[Source], target: Target, builder: Compiler | None, unfolded: list[str]
) -> Program:
    units = [{"arguments": [*_arguments(s, target), "-O0", s.path]} for s in sources]
    answer, bitcode = _compile(units, "always-inline", unfolded, builder)
    program = merge(sources, msgspec.json.decode(answer, type=Answer))
    program.bitcode = bitcode
    program.target = target
    program.compiler = builder
    program.unfolded = unfolded
    files = {inclusion.file for unit in program.units for inclusion in unit.inclusions}
    digests = {file: digest(Path(file)) for file in files}
    for unit in program.units:
        unit.digests = {inclusion.file: digests[inclusion.file] for inclusion in unit.inclusions}
    return program


def optimised_bitcode(
    program: Program, flags: Sequence[str], keep: Collection[str] = (), opaque: Collection[str] = ()
) -> bytes:
    """Optimises each unit as `flags` say, and links them.

    Globals and external functions keep their ids. So do the static functions that are annotated
    or listed in `keep`, which also keep their signatures. Calls of those in `opaque` stay calls.
    """
    level = next((_LEVELS[flag] for flag in reversed(flags) if flag in _LEVELS), "O0")
    kept = {function.id for function in program.functions if function.annotations}
    kept.update(keep, opaque, (variable.id for variable in program.globals))
    # The optimiser would turn these calls into others.
    flags = [*flags, *(f"-fno-builtin-{each.name}" for each in libc.called_by(program))]
    units = [
        {
            "arguments": [*_arguments(source, program.target), "-O0", *flags, source.path],
            "keep": {name: id for name, id in unit.symbols.items() if id in kept},
            "opaque": [*opaque, *(name for name, id in unit.symbols.items() if id in opaque)],
        }
        for source, unit in zip(program.sources, program.units, strict=True)
    ]
    return _compile(units, f"default<{level}>", program.unfolded, program.compiler)[1]


def edited_bitcode(program: Program, texts: Mapping[str, bytes], prelude: str) -> bytes:
    """The bitcode, if some files had these texts and each unit began with `prelude`."""
    with tempfile.TemporaryDirectory(prefix="partitioner-") as folder:
        header = Path(folder, "prelude.h")
        header.write_text(prelude)
        replaced = {file: str(Path(folder, str(number))) for number, file in enumerate(texts)}
        for file, other in replaced.items():
            Path(other).write_bytes(texts[file])
        units = [
            {"arguments": ["-include", str(header), *_arguments(s, program.target), "-O0", s.path]}
            for s in program.sources
        ]
        return _compile(units, "always-inline", program.unfolded, program.compiler, replaced)[1]


@functools.cache
def library_bitcode(target: Target) -> bytes:
    """Of partitioner/libc. It has no debug information, since findings belong at its calls."""
    with tempfile.TemporaryDirectory(prefix="partitioner-") as folder:
        unit = Source(str(Path(folder, "libc.c")), (libc.PLAIN_NAMES, "-ffreestanding"))
        Path(unit.path).write_text(libc.as_one_unit())
        units = [{"arguments": [*_arguments(unit, target), "-O0", "-g0", unit.path]}]
        return _compile(units, "always-inline", [], None)[1]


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
    if answer is None:
        return None
    found, definitions = msgspec.convert(answer, tuple[CType, list[Definition]])
    complete([found], definitions)
    return found


def is_always_int(program: Program, ctype: CType, unit: int) -> bool:
    """On 32 bits `ssize_t` is an `int` too, and that must not change what an entry means."""
    if ctype.canonical != "int" or ctype.spelling == "int" or program.target.word == DEFAULT.word:
        return ctype.canonical == "int"
    with suppress(UsageError):
        if wide := find_type(replace(program, target=DEFAULT, compiler=None), ctype.spelling, unit):
            return wide.canonical == "int"
    return ctype.spelling not in ("ssize_t", "ptrdiff_t", "intptr_t")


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
            arguments = [*_arguments(source, program.target), *flags, str(probe)]
            answer = _run({"probe": arguments}, program.compiler)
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


def _arguments(source: Source, target: Target) -> list[str]:
    headers = f"-I{annotations_dir()}"
    machine = [f"--target={target.triple}", *_PROCESSOR.get(target.name, ()), *target.machine_flags]
    machine += compiler.header_flags(target)
    return [*machine, headers, *source.flags, *_FIXED_FLAGS, "-x", "c"]


def _compile(
    units: object,
    passes: str,
    unfolded: list[str],
    builder: Compiler | None,
    replaced: Mapping[str, str] | None = None,
) -> tuple[str, bytes]:
    """What Clang says of the units, and their linked bitcode."""
    request = {"units": units, "passes": passes, "unfolded": unfolded, "replaced": replaced or {}}

    def read_anew() -> readings.Reading:
        with tempfile.TemporaryDirectory(prefix="partitioner-") as folder:
            bitcode, paths = Path(folder, "program.bc"), Path(folder, "paths.json")
            answer = _run({**request, "bitcode": str(bitcode), "looked_up": str(paths)}, builder)
            looked_up = msgspec.json.decode(paths.read_bytes())
            return readings.Reading(answer, bitcode.read_bytes(), looked_up)

    reading = readings.reused((request, budget("mebibytes")), builder, read_anew)
    return reading.answer, reading.bitcode


def _run(request: Mapping[str, object], builder: Compiler | None) -> str:
    most = max(budget("mebibytes"), _LEAST_MEBIBYTES)
    request = {**request, "mebibytes": most, **({"compiler": builder} if builder else {})}
    done = process.attempt(
        [native.tool("frontend")],
        "read the sources with Clang",
        stdin=msgspec.json.encode(request).decode(),
        seconds=_TIME_LIMIT,
    )
    if done.returncode == 0:
        return done.stdout
    message = done.stderr.strip()
    if done.returncode == _OUT_OF_MEMORY:
        raise UsageError(
            f"reading the sources takes more than the limit of {most:,} MiB",
            "give fewer sources, or raise the limit with PARTITIONER_MEBIBYTES",
        )
    if done.returncode != 2:
        raise UsageError(f"the front end stopped with status {done.returncode}: {message[-500:]}")
    raise _clang_error(message)


def _clang_error(text: str) -> UsageError:
    """From a compiler's `file:line:column: message`, with any advice on a second line."""
    if re.search(r"/usr/(include|lib)/.* file not found", text):
        text += (
            "\nthe target's C library is missing: libc6-dev-arm64-cross or libc6-dev-armhf-cross"
        )
    match = re.fullmatch(r"(/[^\n]*?):(\d+):(\d+): ([^\n]*)\n?(.*)", text, re.DOTALL)
    if not match:
        return UsageError(text)
    fix = global_platform.advice(match[4]) or match[5]
    if not fix and match[4].endswith("file not found"):
        fix = "name the header's folder with -I or a spec's `include`, or `exclude` this source"
    return InputError(Location(match[1], int(match[2]), int(match[3])), match[4], fix)
