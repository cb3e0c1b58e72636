"""Reads the emitted TA with a harness for each operation, and runs the engine on it."""

import itertools
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from partitioner import optee
from partitioner.analyzer import engine, frontend, native
from partitioner.base import cache, process
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.digest import digest
from partitioner.base.files import PACKAGE, write_tree
from partitioner.base.names import OWN_PREFIX
from partitioner.base.source import Location
from partitioner.glue import render
from partitioner.glue.folder import SOURCE
from partitioner.glue.source_half import HEAP_FUNCTIONS
from partitioner.model import guards, wire
from partitioner.model.evidence import Evidence
from partitioner.model.halves import Half
from partitioner.model.interface import BoundsWaiver, Entropy, Evolution, Interface, SecretObject
from partitioner.model.program import Field, Program, Source, Stretch, Variable
from partitioner.model.service import Service
from partitioner.recheck.harness import Call
from partitioner.rewrite import slice as slicer
from partitioner.rewrite.index import Index
from partitioner.spec import shapes, store

_TWIN = "split_twin_"
# A verdict is only as good as the code that gave it.
_CHECKER = [PACKAGE / name for name in ("recheck", "analyzer", "libc", "model", "optee/include")]

# The checks of runtime/recheck.h, in a user's words.
_FAULTS = {
    "recheck_read_once": "a shared byte is read twice, or is not an input of the command",
    "recheck_private_copy": "the service's code is given something other than its private copy",
    "recheck_kind": "a handle is looked up as the wrong kind",
    "recheck_cache": "untrusted host data reaches a cache",
    "recheck_wiped": "a secret stays in the TA's frame after the call",
    "recheck_reply": "a secret reaches a reply, a length or a result code without a release",
}


def _processor(program: Program) -> list[str]:
    """Intrinsics can be read only for a processor that has their instructions."""
    flags = (flag for source in program.sources for flag in source.flags)
    return list(dict.fromkeys(flag for flag in flags if flag.startswith(("-march=", "-mcpu="))))


def _twins(service: Service, folder: Path) -> tuple[Half, list[Source]]:
    """The C that stands for assembly, renamed so that it clashes with nothing in the TA."""
    program = service.program
    roots = [external.twin for external in service.interface.externals if external.twin]
    if not roots:
        return Half(files={}, units=[]), []
    half = slicer.emit(Index(program), roots)
    reached = set(half.symbols)
    write_tree(folder, half.files)
    names = {f.name for f in program.functions if f.defined and f.id in reached}
    names |= {g.name for g in program.globals if g.id in reached and g.linkage != "static"}
    flags = (*_processor(program), *(f"-D{name}={_TWIN}{name}" for name in sorted(names)))
    return half, [Source(str(folder / unit), flags) for unit in half.units]


def _secrets(service: Service, emitted: Program, halves: Mapping[Path, Half]) -> list[SecretObject]:
    """The same objects in the emitted source, whose halves are given by their folders."""
    program = service.program
    declared = set(service.interface.secrets)
    # A local that is declared again stands at some line of its old statement.
    statements = {
        function.variables[index].location: range(each.begin.line, each.end.line + 1)
        for function in program.functions
        for each in function.walk()
        if each.kind == "declaration"
        for index in each.declares
    }
    wanted = {
        (each.name, each.type.category, each.location.file, line)
        for each in program.objects()
        if SecretObject(each.name, each.location) in declared
        for line in statements.get(each.location, [each.location.line])
    }
    files = {
        str((folder / name).resolve()): (half, name)
        for folder, half in halves.items()
        for name in half.origins
    }

    def is_secret(each: Variable | Field) -> bool:
        if shapes.find(each.annotations, "secret"):
            return True
        if each.location.file not in files:
            return False
        half, name = files[each.location.file]
        lines = half.source_lines(name, each.location.line)
        return any((each.name, each.type.category, half.origins[name], n) in wanted for n in lines)

    found = {
        SecretObject(each.name, each.location) for each in filter(is_secret, emitted.objects())
    }
    return sorted(found, key=lambda secret: (secret.location, secret.name))


def _waivers(service: Service, halves: Mapping[Path, Half]) -> Iterator[BoundsWaiver]:
    """Each covers the emitted lines that come from its own."""
    for waiver in service.interface.bounds_ok:
        own = {
            (each.begin.file, line)
            for each in waiver.stretches
            for line in range(each.begin.line, each.end.line + 1)
        }
        lines = [
            (str((folder / name).resolve()), number)
            for folder, half in halves.items()
            for name, origin in half.origins.items()
            for number, sources in enumerate(half.lines[name], 1)
            if any((origin, line) in own for line in sources)
        ]
        whole = [Stretch(Location(*line), Location(*line, sys.maxsize)) for line in lines]
        yield replace(waiver, stretches=whole)


def _stored(service: Service) -> dict[str, tuple[str, str]]:
    """The storage functions that take an object, with their verbs and kinds."""
    found = store.functions(service.program)
    return {f.name: (verb, kind) for f, verb, kind in found if verb in ("find", "keep")}


def _interface(
    service: Service,
    model: wire.Wire,
    calls: list[Call],
    emitted: Program,
    secrets: list[SecretObject],
) -> Interface:
    """What the service declared, said of the emitted functions."""
    declared = service.interface
    symbols = [*service.program.functions, *service.program.globals]
    names = {symbol.id: symbol.name for symbol in symbols}  # type: ignore[attr-defined]
    clones = service.halves.clones if service.halves else {}

    def ids(original: str | None, prefix: str = "") -> list[str]:
        own = {each + names.get(original or "", "") for each in (prefix, prefix or OWN_PREFIX)}
        own |= {clone for clone, source in clones.items() if source == original}
        return [f.id for f in emitted.functions if f.name in own] + [
            g.id for g in emitted.globals if g.name in own
        ]

    def first(original: str | None, prefix: str = "") -> str | None:
        return next(iter(ids(original, prefix)), None) if original else None

    def evolved(evolution: Evolution) -> Evolution:
        migrations = [replace(m, function=ids(m.function)[0]) for m in evolution.migrations]
        return Evolution(migrations=migrations)

    kinds = [
        replace(
            kind,
            size=model.kind(kind.name).slot_size,
            destructor=first(kind.destructor),
            restore=first(kind.restore),
            evolution=evolved(kind.evolution),
        )
        for kind in declared.kinds
    ]
    stored = _stored(service)
    externals = [
        replace(e, name=f"slot_{e.name}" if e.name in stored else e.name, twin=first(e.twin, _TWIN))
        for e in declared.externals
    ]
    # The other declassifications of a spec are in the emitted source, as macros.
    exports = [
        replace(export, caller=function.id, callee=callee)
        for export in declared.declassifications
        for callee in ids(export.callee)
        for function in emitted.functions
        if export.export
        and function.name.startswith("split_")
        and callee in function.references
        and function.name.endswith(f"_in_{names[export.caller]}")
    ]
    return replace(
        declared,
        entries=[call.as_entry() for call in calls],
        kinds=kinds,
        random={each.id: Entropy() for each in emitted.functions if each.name == "split_random"},
        externals=externals,
        secrets=secrets,
        declassifications=exports,
        timing_ok={new: why for old, why in declared.timing_ok.items() for new in ids(old)},
        pins={},
        evolution=evolved(declared.evolution),
        persistent=[new for old in declared.persistent for new in ids(old)],
    )


def _reworded(finding: Diagnostic) -> Diagnostic:
    fault = _FAULTS.get(finding.trace[-1].function if finding.trace else "")
    if not fault:
        return finding
    in_ta = [step for step in finding.trace if "recheck" not in Path(step.file).name]
    fix = "this is a fault in partitioner, or ta/ was edited"
    place = in_ta[-1] if in_ta else None
    return replace(
        finding,
        message=fault,
        fix=fix,
        function=place.function if place else "",
        file=place.file if place else "",
        line=place.line if place else 0,
        column=place.column if place else 0,
        trace=in_ta,
    )


def check(service: Service, files: Mapping[str, str], folder: Path) -> Evidence:
    """Analyse `files`, which were emitted for `service`. The findings point into `folder`.

    A verdict without findings is kept, under a hash of all that it depends on.
    """
    read = sorted(item for item in files.items() if re.match(r"ta/|service\.json$", item[0]))
    sources = [unit.digests for unit in service.program.units]
    asked = (service.interface, sources, service.program.sources, service.program.compiler)
    tools = [process.stamp(str(native.tool(name))) for name in native.TOOLS]
    name = digest(
        msgspec.json.encode(asked, order="sorted"), *itertools.chain(*read), *tools, *_CHECKER
    )
    return cache.remembered(
        cache.root() / "rechecks" / name,
        Evidence,
        lambda: _check(service, files, folder),
        is_worth_keeping=lambda result: not result.rejects,
    )


def _check(service: Service, files: Mapping[str, str], folder: Path) -> Evidence:
    model = msgspec.json.decode(files["service.json"], type=wire.Wire)
    entries = {entry.name: entry for entry in service.interface.entries}
    calls = [Call(model, op, entries[op.name]) for op in model.entries if op.commands]
    evidence = Evidence(check="recheck", build="generated TA")
    if not calls:
        return evidence

    # The real split.h takes the place of the TA's, so that declassifications count again.
    kept = {name: text for name, text in files.items() if re.match(r"ta/(?!split\.h$)", name)}
    write_tree(folder, kept)
    ta = folder / "ta"
    shutil.copytree(optee.HEADERS, ta, dirs_exist_ok=True)
    stock = render.Stock(Path(__file__).parent)
    context = {
        "calls": calls,
        "stored": [(verb, model.kind(kind)) for verb, kind in _stored(service).values()],
        "has_identity": model.uses_identity,
    }
    write_tree(
        ta,
        {
            "recheck.c": stock.template("recheck.c", context),
            "recheck.h": stock.runtime("recheck.h"),
        },
    )

    flags = (*_processor(service.program), *(f"-I{ta / name}" for name in model.ta.include_dirs))
    flags += tuple(f"-Dsplit_{name}={name}" for name in HEAP_FUNCTIONS)
    flags += (f"-D{guards.FAILURE}=abort",)  # all that counts is that it does not return
    sources = [Source(str(ta / unit), flags) for unit in [*model.ta.service, "recheck.c"]]
    twins, twin_sources = _twins(service, folder / "twins")
    emitted = frontend.read(sources + twin_sources, service.program.target)
    assert service.halves
    halves = {ta / SOURCE: service.halves.ta, folder / "twins": twins}
    interface = _interface(service, model, calls, emitted, _secrets(service, emitted, halves))
    interface.bounds_ok = list(_waivers(service, halves))
    emitted = frontend.with_secrets(emitted, interface.secrets)
    renamed = dict(zip(service.interface.persistent, interface.persistent, strict=True))
    checked = [
        replace(each, owner=renamed[each.owner]) if each.is_global else each
        for each in service.analysis.stored_ranges
    ]
    findings = engine.analyse(emitted, interface, with_glue=True, checked=checked).findings
    evidence.findings = [_reworded(each) for each in findings]
    return evidence
