"""Runs the abstract interpreter on a program and its interface."""

import os
import re
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from partitioner.analyzer import frontend, global_platform, libc, links, native, stored
from partitioner.analyzer.budgets import BUDGETS, budget
from partitioner.base import cache, process
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.files import write_tree
from partitioner.model import request, shapes
from partitioner.model.analysis import Analysis, StoredRange
from partitioner.model.interface import (
    Access,
    Entry,
    External,
    Interface,
    Kind,
    Migration,
    Parameter,
)
from partitioner.model.program import CType, Program
from partitioner.model.ranges import ByteRange
from partitioner.model.wire import Spot

SECONDS_WORTH_KEEPING = 1.0


def analyse(
    program: Program,
    interface: Interface,
    *,
    optimised: bytes | None = None,
    memoise: bool = True,
    with_glue: bool = False,
    checked: list[StoredRange] | None = None,
) -> Analysis:
    """Label every byte and check the rules. On `optimised` bitcode only timing is checked.

    It may ask for stored fields to be checked when they are loaded, unless those are `checked`.
    """
    wanted = _request(program, interface, bool(optimised), memoise)
    if with_glue:
        # Only placement needs the facts of each statement, and they cost most of the time.
        wanted.interruptible, wanted.statements = False, {}
    if checked is not None:
        wanted.stored_fields = stored.limited(wanted.stored_fields, checked)
    library = frontend.library_bitcode(program.target) if libc.called_by(program) else b""
    analysis = _answer(wanted, optimised or program.bitcode, library)
    analysis.findings = _one_for_each_cause(analysis.findings)
    _use_written_names(analysis.findings, program.written_names)
    for finding in analysis.findings:
        finding.fix = global_platform.advice(finding.message) or finding.fix
    return analysis


def _answer(wanted: request.Request, bitcode: bytes, library: bytes) -> Analysis:
    """A slow answer with no finding is kept, under a hash of the engine and all that it reads."""
    tool, folder = native.tool("engine"), cache.root() / "analyses"
    called = libc.FOLDER if library else b""
    name = digest(tool, bitcode, called, msgspec.json.encode(wanted, order="deterministic"))
    with suppress(OSError, msgspec.DecodeError):
        kept = folder / f"answer-{name}"
        analysis = msgspec.json.decode((kept / "answer.json").read_bytes(), type=Analysis)
        os.utime(kept)
        return analysis

    started = time.monotonic()
    answer = _run(tool, wanted, bitcode, library)
    analysis = msgspec.json.decode(answer, type=Analysis)
    if not analysis.findings and time.monotonic() - started >= SECONDS_WORTH_KEEPING:
        # The analysis needs no cache, so one that cannot be written is no error.
        with suppress(OSError, UsageError):
            cache.latest(folder, "answer", name, partial(write_tree, files={"answer.json": answer}))
    return analysis


def _run(tool: Path, wanted: request.Request, bitcode: bytes, library: bytes) -> str:
    with tempfile.TemporaryDirectory(prefix="partitioner-") as folder:
        program, asked = Path(folder, "program.bc"), Path(folder, "request.json")
        program.write_bytes(bitcode)
        if library:
            wanted = replace(wanted, library=str(Path(folder, "library.bc")))
            Path(wanted.library).write_bytes(library)
        asked.write_bytes(msgspec.json.encode(replace(wanted, bitcode=str(program))))
        # Its standard error is the user's, for progress on long runs.
        done = process.attempt([tool, asked], "analyse", stderr="shown")
    if done.returncode != 0:
        raise UsageError(f"the analysis stopped with status {done.returncode} and gave no verdict")
    return done.stdout


def _request(
    program: Program, interface: Interface, optimised: bool, memoise: bool
) -> request.Request:
    def waivers(names: Iterable[str]) -> list[request.Waiver]:
        functions = (program.function_by_id[name] for name in names)
        return [request.Waiver(function.name, function.location) for function in functions]

    return request.Request(
        bitcode="",
        library="",
        optimised=optimised,
        passive=interface.host == "passive",
        memoise=memoise,
        interruptible=not optimised,
        entries=[
            *(_entry(entry, interface) for entry in interface.entries),
            *(call for kind in interface.kinds for call in _calls_by_glue(kind, interface)),
            *(_migration(each, [], interface) for each in interface.evolution.migrations),
        ],
        kinds=[_kind(kind) for kind in interface.kinds],
        stored_fields=stored.fields(program, interface),
        random=interface.random,
        persistent=interface.persistent,
        contracts={external.name: _contract(external, program) for external in interface.externals},
        declared_links=links.declared(program) if interface.externals else [],
        owners=links.owned(interface.owners, program),
        secrets=interface.secrets,
        waivers=waivers(interface.timing_ok),
        bounds_waivers=[each for waiver in interface.bounds_ok for each in waiver.stretches],
        declassifications=interface.declassifications,
        statements={
            function.id: [request.Statement(s.index, s.begin, s.end) for s in function.walk()]
            for function in program.functions
            if function.statements and not optimised
        },
        **{name: budget(name) for name in BUDGETS},
    )


def _use_written_names(findings: list[Diagnostic], names: dict[str, str]) -> None:
    def reworded(text: str) -> str:
        return re.sub(r"(?<=`)\w+(?=`)", lambda match: names.get(match[0], match[0]), text)

    for finding in findings:
        finding.message, finding.fix = reworded(finding.message), reworded(finding.fix)
        finding.trace = [replace(step, note=reworded(step.note)) for step in finding.trace]


def _one_for_each_cause(findings: list[Diagnostic]) -> list[Diagnostic]:
    """Forged data that reaches a function by one path has one fix, however many lines use it."""
    first: dict[object, Diagnostic] = {}
    for index, finding in enumerate(findings):
        cause = finding.message, finding.entry, finding.function, *finding.trace
        first.setdefault(
            cause if finding.rule == "forged-input" and finding.trace else index, finding
        )
    return list(first.values())


def _scalars(record: CType, offset: int = 0) -> Iterator[ByteRange]:
    """The members of a struct that are in no array or union."""
    for field in record.fields if record.category == "struct" else []:
        start = offset + field.offset
        if field.type.category in ("bool", "integer", "enum", "pointer") and not field.bits:
            yield start, start + field.type.size
        yield from _scalars(field.type, start)


def _kind(kind: Kind) -> request.Kind:
    return request.Kind(
        name=kind.name,
        location=kind.location,
        size=kind.size,
        public=kind.public,
        secret=kind.secret,
        stored=kind.stored,
        restore=kind.restore,
        destructor=kind.destructor,
        loadable=bool(kind.stored) and kind.host_storage and not kind.restore,
        scalars=list(_scalars(kind.type)),
    )


def _may_fail(external: External, program: Program) -> bool:
    """Whether it has a way to report a failure: a result, or a status that it writes."""
    function = program.function_by_id.get(external.name)
    if function is None:
        return False
    return function.result.category != "void" or any(
        _may_hold_status(each, function.parameters[each.parameter].type.element or shapes.BYTE)
        for each in external.writes
    )


def _may_hold_status(write: Access, element: CType) -> bool:
    """A status is a number on its own, where data comes in arrays."""
    if element.category in ("bool", "enum") or element.canonical == "int":
        return True
    if element.fields:
        return _has_lone_number(element)
    return write.count is None and (write.size or 0) <= max(element.size, 1)


def _has_lone_number(ctype: CType) -> bool:
    if ctype.category == "array":
        return bool(ctype.element and ctype.element.fields and _has_lone_number(ctype.element))
    return not ctype.fields or any(_has_lone_number(each.type) for each in ctype.fields)


def _layout(ctype: CType, program: Program) -> request.PointerLayout:
    pointers, stride = shapes.pointer_bytes(ctype), max(ctype.size, 1)
    return request.PointerLayout(
        pointers, stride, links.of(ctype, program), ctype.category == "void"
    )


def _contract(external: External, program: Program) -> request.Contract:
    function = program.function_by_id.get(external.name)
    types = dict(enumerate(each.type for each in (function.parameters if function else [])))
    # Clang passes nothing for an empty struct.
    empty = [
        i for i, each in types.items() if each.category in ("struct", "union") and not each.size
    ]

    def place(parameter: int) -> int:
        return parameter - sum(each < parameter for each in empty)

    def access(each: Access) -> request.Access:
        declared = types.get(each.parameter, shapes.BYTE)
        return request.Access(
            parameter=place(each.parameter),
            size=each.size,
            count=None if each.count is None else place(each.count),
            label=each.label,
            kind=each.kind or "",
            layout=_layout(declared.element or declared, program),
        )

    return request.Contract(
        name=external.name,
        location=external.location,
        reads=[access(each) for each in external.reads],
        writes=[access(each) for each in external.writes],
        result=external.result,
        result_layout=_layout(function.result if function else shapes.BYTE, program),
        by_value=[
            access(Access(parameter=i, size=each.size))
            for i, each in types.items()
            if each.category not in ("pointer", "array") and i not in empty
        ],
        stateful=external.stateful,
        fallible=_may_fail(external, program),
        twin=external.twin or "",
        bodies=external.bodies,
    )


def _places(spots: Iterable[Spot]) -> list[ByteRange]:
    return [(at, at + spot.size) for spot in spots for at in shapes.offsets(spot)]


def _entry(entry: Entry, interface: Interface) -> request.Entry:
    def parameter(parameter: Parameter) -> request.Parameter:
        element = shapes.element(parameter) if parameter.name else parameter.type
        whole = bool(element.size) and parameter.size % element.size == 0
        arrives, leaves = parameter.flow in ("in", "inout"), parameter.flow in ("out", "inout")
        return request.Parameter(
            name=parameter.name,
            location=parameter.location,
            flow=parameter.flow,
            size=parameter.size,
            kind=parameter.kind or "",
            by_value=parameter.by_value,
            chosen=parameter.chosen is not None,
            released=parameter.release is not None,
            exported=parameter.export,
            consumed=parameter.consumed,
            on_failure=parameter.on_failure,
            scalar=parameter.by_value and shapes.is_integer(element),
            length=parameter.length.expression if parameter.length else None,
            element=element.size if whole else 1,
            padding=_places(shapes.padding(element) if whole and leaves else []),
            bools=_places(shapes.bools(element) if whole and arrives else []),
            secret=parameter.secret,
        )

    return request.Entry(
        name=entry.name,
        function=entry.function,
        location=entry.location,
        parameters=[parameter(each) for each in entry.parameters],
        result=parameter(entry.result) if entry.result else None,
        local=entry.local,
        status=entry.result_is_status,
        pins=interface.pins | entry.pins,
    )


def _migration(
    migration: Migration, new: list[request.Parameter], interface: Interface
) -> request.Entry:
    """The old data is the service's own, but nothing is known of its values."""
    where = migration.location
    old = request.Parameter(
        name="the old data",
        location=where,
        flow="in",
        size=migration.old.size,
        chosen=True,
        secret=migration.secret,
    )
    return request.Entry(
        name=f"migration {migration.function}",
        function=migration.function,
        location=where,
        parameters=[*new, old],
        result=request.Parameter(name="", location=where, flow="out", size=4),
        status=True,
        pins=interface.pins,
    )


def _calls_by_glue(kind: Kind, interface: Interface) -> Iterator[request.Entry]:
    """The host can make a kind's destructor and restore function run, so they are entries too."""
    loaded = request.Parameter(
        name=kind.name, location=kind.location, flow="restore", size=kind.size, kind=kind.name
    )
    yield from (_migration(each, [loaded], interface) for each in kind.evolution.migrations)
    for role, function in (("restore", kind.restore), ("destructor", kind.destructor)):
        if function is None:
            continue
        restores = role == "restore"
        handle = request.Parameter(
            name=kind.name,
            location=kind.location,
            flow="restore" if restores else "handle",
            size=kind.size,
            kind=kind.name,
            consumed=not restores,
        )
        # Whether a restore fails reaches the host.
        status = request.Parameter(name="", location=kind.location, flow="out", size=4)
        yield request.Entry(
            name=request.hook_name(role, kind.name),
            function=function,
            location=kind.location,
            parameters=[handle],
            result=status if restores else None,
            status=restores,
            destructor=not restores,
            pins=interface.pins,
        )
