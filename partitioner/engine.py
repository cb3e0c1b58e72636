"""Runs the abstract interpreter on a program and its interface."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from partitioner import native
from partitioner.errors import UsageError
from partitioner.model.analysis import Analysis, Finding
from partitioner.model.interface import ByteRange, Entry, Interface, Kind, Parameter
from partitioner.model.program import CType, Program, Statement

# Each can be raised through the environment variable PARTITIONER_<NAME>.
BUDGETS = {"steps": 1_000_000_000, "seconds": 300, "mebibytes": 4096}


def analyse(
    program: Program, interface: Interface, *, optimised: Path | None = None, memoise: bool = True
) -> Analysis:
    """Label every byte and check the rules. On `optimised` bitcode only timing is checked."""
    functions = {function.id: function for function in program.functions}
    request = {
        "bitcode": str(optimised or program.bitcode),
        "optimised": optimised is not None,
        "passive": interface.host == "passive",
        "memoise": memoise,
        "entries": [
            *(_entry(entry, interface) for entry in interface.entries),
            *(call for kind in interface.kinds for call in _calls_by_glue(kind, interface)),
        ],
        "kinds": [
            msgspec.structs.asdict(kind) | {"scalars": list(_scalars(kind.type))}
            for kind in interface.kinds
        ],
        "random": interface.random,
        "persistent": interface.persistent,
        "contracts": {
            external.name: {
                **msgspec.structs.asdict(external),
                "twin": external.twin or "",
                "reads": [_without_null_kind(access) for access in external.reads],
                "writes": [_without_null_kind(access) for access in external.writes],
            }
            for external in interface.externals
        },
        "secrets": interface.secrets,
        "waivers": [
            {"name": functions[waived].name, "location": functions[waived].location}
            for waived in interface.timing_ok
        ],
        "declassifications": interface.declassifications,
        "statements": {
            function.id: list(_in_pre_order(function.statements))
            for function in program.functions
            if function.statements and not optimised
        },
        **{name: _budget(name) for name in BUDGETS},
    }
    analysis = _run(request)
    analysis.findings = _one_for_each_cause(analysis.findings)
    return analysis


def _one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    """Forged data that reaches a function by one path has one fix, however many lines use it."""
    first: dict[object, Finding] = {}
    for index, finding in enumerate(findings):
        cause = finding.message, finding.entry, finding.function, *finding.trace
        first.setdefault(
            cause if finding.rule == "forged-input" and finding.trace else index, finding
        )
    return list(first.values())


def _run(request: object) -> Analysis:
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        file.write(msgspec.json.encode(request))
        file.flush()
        # Its standard error is the user's, for progress on long runs.
        engine = subprocess.run(
            [native.tool("engine"), file.name], stdout=subprocess.PIPE, check=False
        )
    if engine.returncode != 0:
        raise UsageError(
            f"the analysis stopped with status {engine.returncode} and gave no verdict"
        )
    return msgspec.json.decode(engine.stdout, type=Analysis)


def _budget(name: str) -> int:
    variable = f"PARTITIONER_{name.upper()}"
    text = os.environ.get(variable, str(BUDGETS[name]))
    if not (text.isascii() and text.isdigit() and 0 < len(text) < 19):
        raise UsageError(f"{variable} must be a whole number, not `{text}`")
    return int(text)


def _without_null_kind(access: msgspec.Struct) -> dict[str, object]:
    fields = msgspec.structs.asdict(access)
    return {**fields, "kind": fields["kind"] or ""}


def _scalars(record: CType, offset: int = 0) -> Iterator[ByteRange]:
    """The members of a struct that are in no array or union."""
    for field in record.fields if record.category == "struct" else []:
        start = offset + field.offset
        if field.type.category in ("bool", "integer", "enum", "pointer") and not field.bits:
            yield start, start + field.type.size
        yield from _scalars(field.type, start)


def _in_pre_order(statements: Iterable[Statement]) -> Iterator[dict[str, object]]:
    for statement in statements:
        yield {"index": statement.index, "begin": statement.begin, "end": statement.end}
        yield from _in_pre_order(statement.children)


def _entry(entry: Entry, interface: Interface) -> dict[str, object]:
    def parameter(parameter: Parameter) -> dict[str, object]:
        maxima = [
            other.length.maximum
            for other in entry.parameters
            if other.length and other.length.expression == parameter.name
        ]
        return {
            **_parameter(parameter.name, parameter.flow, parameter.size, parameter.location),
            "kind": parameter.kind or "",
            "by_value": parameter.by_value,
            "chosen": parameter.chosen is not None,
            "released": parameter.release is not None,
            "exported": parameter.export,
            "consumed": parameter.consumed,
            "maximum": min(maxima) if maxima and parameter.by_value else None,
            "secret": parameter.secret,
        }

    return {
        "name": entry.name,
        "function": entry.function,
        "location": entry.location,
        "parameters": [parameter(each) for each in entry.parameters],
        "result": parameter(entry.result) if entry.result else None,
        "local": entry.local,
        "pins": interface.pins | entry.pins,
    }


def _parameter(name: str, flow: str, size: int, location: object) -> dict[str, object]:
    return {
        "name": name,
        "flow": flow,
        "size": size,
        "location": location,
        "kind": "",
        "maximum": None,
        "secret": [],
        **dict.fromkeys(("by_value", "chosen", "released", "exported", "consumed"), False),
    }


def _calls_by_glue(kind: Kind, interface: Interface) -> Iterator[dict[str, object]]:
    """The host can make a kind's destructor and restore function run, so they are entries too."""
    for role, function, flow in (
        ("restore", kind.restore, "restore"),
        ("destructor", kind.destructor, "handle"),
    ):
        if function is None:
            continue
        handle = _parameter(kind.name, flow, kind.size, kind.location)
        # Whether a restore fails reaches the host.
        status = _parameter("", "out", 4, kind.location)
        yield {
            "name": f"{role} of {kind.name}",
            "function": function,
            "location": kind.location,
            "parameters": [handle | {"kind": kind.name, "consumed": role == "destructor"}],
            "result": status if role == "restore" else None,
            "local": False,
            "pins": interface.pins,
        }
