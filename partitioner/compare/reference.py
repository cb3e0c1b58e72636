"""Builds the unsplit source with a half's compiler, and with a function to call each entry."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from partitioner.analyzer.compiler import FIXED_BUILTINS, header_flags
from partitioner.base import process
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.files import annotations_dir
from partitioner.build.compile import Compiled
from partitioner.compare import bodies, client, guarded, linking
from partitioner.compare.outcome import parameters
from partitioner.model import wire
from partitioner.model.interface import Entry, Kind, Side
from partitioner.model.program import Function
from partitioner.model.service import Service

# The halves zero the locals that may be read before they are written.
ZEROING = "-ftrivial-auto-var-init=zero"
# Those that say where the sources are, and what they mean. The rest are Clang's own.
_READING = ("-I", "-D", "-U", "-include", "-imacros", "-iquote", "-isystem", "-idirafter", "-std=")
_MARK = Path(__file__).with_name("as_analysed.h")


def caller_of(entry: str) -> str:
    return f"split_source_{entry}"


def destructor_of(kind: Kind) -> str:
    return f"split_source_destroy_{kind.name}"


def restorer_of(kind: Kind) -> str:
    return f"split_source_restore_{kind.name}"


def can_zero(compiled: Compiled) -> bool:
    compilers = {f"{compiled.toolchain.ta_prefix}gcc", compiled.toolchain.host_compiler}
    asked = ([each, ZEROING, "-fsyntax-only", "-x", "c", "-"] for each in compilers)
    return not any(process.attempt(each, "ask the compiler").returncode for each in asked)


def build(
    whole: Service,
    compiled: Compiled,
    model: wire.Wire,
    stood_in: Collection[str],
    zero: bool,
    side: Side = "ta",
) -> linking.Linked:
    """The host's is for the entries that run in a host of another target."""
    service, tools = whole if side == "ta" else whole.in_host, compiled.toolchain
    assert service
    program = service.program
    compiler = f"{tools.ta_prefix}gcc" if side == "ta" else tools.host_compiler
    kit = tools.dev_kit if side == "ta" else client.dev_kit_for_host(whole, compiled)
    sides: list[Side] = [side] if model.host_target else ["ta", "host"]
    added, roots = _additions(service, model, stood_in)
    interface = service.interface
    started = [entry.function for entry in interface.entries]
    started += [
        hook for kind in interface.kinds for hook in (kind.destructor, kind.restore) if hook
    ]
    started += [external.twin for external in interface.externals if external.twin]
    objects = [each for own in sides for each in bodies.compiled(compiled.generated, own, tools)]
    started += [name for each in objects for name in each.undefined]
    symbols = (
        program.function_by_id.get(name) or program.global_by_id[name]
        for name in program.reached_from(started)
    )
    units = sorted({symbol.unit for symbol in symbols if symbol.defined} | added.keys())

    def compile_unit(number: int) -> Path:
        source, digests = program.sources[number], program.units[number].digests
        if changed := [file for file, known in digests.items() if digest(Path(file)) != known]:
            raise UsageError(f"{changed[0]} changed after it was analysed: run the command again")
        folders = sorted({str(Path(file).parent) for file in digests}, key=len)
        flags = [
            f"-I{annotations_dir()}", *_for_reading(source.flags), *FIXED_BUILTINS,
            *(model.ta if side == "ta" else model.host).flags, *[ZEROING] * zero,
            *header_flags(program.target),
            "-D__NO_CTYPE", f"-idirafter{tools.dev_kit}/include",
            f'-D__BASE_FILE__="{Path(source.path).name}"',
            *(f"-fmacro-prefix-map={folder}/=" for folder in folders),
        ]  # fmt: skip
        # The annotations vanish, and yet the source is read as the analysis read it.
        flags = ["-include", str(annotations_dir() / "split.h"), "-include", str(_MARK), *flags]
        text = "".join(f"{line}\n" for line in added[number])
        flags += ["-include", source.path]
        flags = guarded.flags_for(program.units[number], service.analysis.guards, flags)
        return linking.compile_text(compiler, text, flags, source.path, *digests.values())

    with ThreadPoolExecutor(process.jobs()) as pool:
        own = list(pool.map(compile_unit, units))
    return linking.link(compiler, [*own, *(each.path for each in objects)], roots, kit)


def _for_reading(flags: Sequence[str]) -> Iterator[str]:
    for before, flag in zip(["", *flags], flags, strict=False):
        if flag.startswith(_READING) or before in _READING:
            yield flag


def _additions(
    service: Service, model: wire.Wire, stood_in: Collection[str]
) -> tuple[dict[int, list[str]], list[str]]:
    """The C that follows each unit, and the functions in it that are called from outside."""
    functions, interface = service.program.function_by_id, service.interface
    added: dict[int, list[str]] = defaultdict(list)
    roots = []

    def define(name: str, parameter: str, function: Function, body: str) -> None:
        added[function.unit].append(f"long long {name}({parameter}) {{ {body} }}")
        roots.append(name)

    elsewhere = (
        {entry.name for entry in service.in_host.interface.entries} if service.in_host else ()
    )
    for entry in (entry for entry in interface.entries if entry.name not in elsewhere):
        function = functions[entry.function]
        body = _call(entry, model.operation(entry.name), function)
        define(caller_of(entry.name), "char *split_block", function, body)
    for kind in interface.kinds:
        for name, hook in (
            (destructor_of(kind), kind.destructor),
            (restorer_of(kind), kind.restore),
        ):
            if function_ := functions.get(hook or ""):
                call = f"({function_.name})(split_object)"
                fails = hook == kind.restore and function_.result.category != "void"
                body = f"return {call} != 0;" if fails else f"{call}; return 0;"
                define(name, "void *split_object", function_, body)
    # The emulator takes the place of these, so no call of one may be optimised away.
    for function in (functions[n] for n in [*interface.random, *stood_in] if n in functions):
        if function.defined:
            declared = f"extern __typeof__({function.name}) ({function.name})"
            added[function.unit].append(f"{declared} __attribute__((noipa));")
    for number, external in enumerate(interface.externals):
        if external.twin and external.name not in stood_in and not functions[external.name].defined:
            twin = functions[external.twin]
            added[twin.unit].append(
                f'extern __typeof__({twin.name}) split_twin_{number} __asm__("{external.name}") '
                f'__attribute__((alias("{twin.name}")));'
            )
    return added, roots


def _call(entry: Entry, op: wire.Operation, function: Function) -> str:
    """A handle's word in the block holds the address of its object."""
    places = [f"(split_block + {value.offset})" for value in parameters(op)]
    arguments = []
    for parameter, place in zip(entry.parameters, places, strict=False):
        if parameter.by_value:
            spelling = linking.scalar(parameter.type) or parameter.type.spelling
            arguments.append(f"*({spelling} *){place}")
        else:
            arguments.append(f"*(void **){place}" if parameter.kind else f"(void *){place}")
    call = f"({function.name})({', '.join(arguments)})"
    if entry.result is None:
        return f"{call}; return 0;"
    if entry.result_is_status:
        return f"return {call};"
    kept = f"__builtin_memcpy({places[-1]}, &split_result, sizeof(split_result));"
    return f"__auto_type split_result = {call}; {kept} return 0;"
