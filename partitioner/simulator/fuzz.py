"""Makes a service's libFuzzer harness from its wire model."""

import uuid
from collections.abc import Sequence
from pathlib import Path

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.model import wire
from partitioner.model.interface import Example
from partitioner.simulator import examples as tables
from partitioner.simulator.build import SHIM, Simulated

_LOGINS = {"user": "TEEC_LOGIN_USER", "group": "TEEC_LOGIN_GROUP", "public": "TEEC_LOGIN_PUBLIC"}
_FORMS = {"integer": "INTEGER", "handle": "HANDLE", "bytes": "BYTES", "slice": "BYTES"}
_STRANGER = 4242
_FIRST_EXAMPLE = 0xE0  # an input that starts with such a byte first plays an example

# A call takes about ten bytes, so inputs start long enough to reach the later states.
OPTIONS = ["-max_len=1024", "-len_control=0", "-timeout=120", "-print_funcs=0"]


def build_fuzzer(simulated: Simulated, examples: Sequence[Example] = ()) -> Path:
    """Link the harness with a service that was built for fuzzing."""
    text = model(simulated.service, examples)

    def fill(folder: Path) -> None:
        (folder / "fuzz_model.h").write_text(text)
        flags = [f"-I{folder}", "-fsanitize=fuzzer"]
        simulated.link([SHIM / "fuzzer.c"], folder / "fuzzer", flags=flags)

    name = f"fuzzer-{digest(SHIM, text)}"
    return cache.once(simulated.folder / name, fill) / "fuzzer"


def seed_corpus(service: wire.Wire, folder: Path, examples: Sequence[Example] = ()) -> Path:
    """Start a corpus with a plain call of each command: its integers are all 0, or all 1.

    Each example is an input too. So is storing, loading and deleting what one has made, since
    chance seldom gives three calls the same name.
    """
    folder.mkdir(parents=True, exist_ok=True)
    count = sum(len(operation.commands) for operation in service.operations)
    for index in range(min(count, 256)):
        for choice in (0, 1):
            (folder / f"seed-{index}-{choice}").write_bytes(bytes([index, 0, 0, *[choice] * 8]))
    storing = _storage_calls(service)
    for index in range(min(len(tables.playable(service, examples)), 256 - _FIRST_EXAMPLE)):
        (folder / f"example-{index}").write_bytes(bytes([_FIRST_EXAMPLE + index]))
        for kind, calls in storing.items():
            played = bytes([_FIRST_EXAMPLE + index, 0, 0])  # all of it, unchanged
            (folder / f"example-{index}-{kind}").write_bytes(played + calls)
    return folder


def _storage_calls(service: wire.Wire) -> dict[str, bytes]:
    """For each stored kind, the choices that use the latest handle and the name `k`."""
    choices = {"HANDLE": b"\0", "INTEGER": b"\1", "BYTES": b"\4k"}
    commands = [(op, command) for op in service.operations for command in op.commands]
    calls: dict[str, bytes] = {}
    for role in ("store", "load", "delete"):
        for index, (op, command) in enumerate(commands[:256]):
            if op.role == role and op.kind:
                fields = (choices[_form(op, each)] for each in command.inputs if each.size)
                calls[op.kind] = calls.get(op.kind, b"") + bytes([index, 0]) + b"".join(fields)
    return calls


def _form(operation: wire.Operation, transfer: wire.Transfer) -> str:
    value = operation.value(transfer.value)
    form = _FORMS[value.form]
    # An integer behind a pointer is as likely to be a length as one passed by value.
    return "INTEGER" if form == "BYTES" and value.element == transfer.size <= wire.WORD else form


def model(service: wire.Wire, examples: Sequence[Example] = ()) -> str:
    """The tables that shim/fuzzer.c reads."""
    operations = [operation for operation in service.operations if operation.commands]
    if not operations:
        raise UsageError(f"`{service.name}` runs wholly in the host, so it has no command to fuzz")
    values = [value for operation in operations for value in operation.values]
    limits = {1, 2**31, 2**32, *(value.maximum for value in values if value.variable)}
    limits.update(each.number for value in values if value.length for each in value.length.walk())
    identities = [("user", 0), ("user", _STRANGER), ("public", 0)]
    identities += [(c.login, c.id or 0) for c in service.callers if c.login in _LOGINS]
    most_new = max(sum(v.flow == "new" for v in operation.values) for operation in operations)
    played = tables.playable(service, examples)
    return "\n".join(
        [
            f"#define SERVICE_UUID {_initializer(uuid.UUID(service.uuid))}",
            f"#define MOST_NEW_HANDLES {max(most_new, 1)}",
            f"#define FIRST_EXAMPLE {_FIRST_EXAMPLE}",
            f"#define EXAMPLES {len(played)}",
            f"#define MOST_STEPS {max((len(each.calls) for each in played), default=1)}",
            f"static const uint64_t limits[] = {{{', '.join(map(str, sorted(limits)))}}};",
            "static const uint32_t identities[][2] = {",
            *(f"\t{{{_LOGINS[login]}, {number}}}," for login, number in identities),
            "};",
            "static const struct command commands[] = {",
            *(_command(service, op, command) for op in operations for command in op.commands),
            "};",
            "static const struct example examples[] = {",
            *(_example(service, each, identities) for each in played),
            "\t{0}};",
            "",
        ]
    )


def _example(service: wire.Wire, example: Example, identities: list[tuple[str, int]]) -> str:
    wanted = [(c.login, c.id or 0) for c in service.callers if c.name == example.caller]
    who = next((identities.index(each) for each in wanted if each in identities), 0)
    steps = ",\n\t ".join(tables.steps(service, example))
    return f"\t{{{who}, {len(example.calls)}, (const struct step[]){{\n\t {steps}}}}},"


def _initializer(identifier: uuid.UUID) -> str:
    low, middle, high = identifier.fields[:3]
    return f"{{{low:#x}, {middle:#x}, {high:#x}, {{{', '.join(map(hex, identifier.bytes[8:]))}}}}}"


def _command(service: wire.Wire, operation: wire.Operation, command: wire.Command) -> str:
    def fields(transfers: list[wire.Transfer]) -> str:
        rows = []
        for transfer in filter(lambda transfer: transfer.size, transfers):
            value = operation.value(transfer.value)
            form = _form(operation, transfer)
            kind = service.kind(value.kind).number + 1 if value.kind else 0
            rows.append(
                f"{{{form}, {transfer.offset}, {transfer.size}, {kind}, {value.on_failure:d}}}, "
            )
        return f"(const struct field[]){{{''.join(rows)}{{0}}}}"

    continues = command is not operation.commands[-1]
    return (
        f'\t{{"{command.name}", {command.id:#x}, {operation.size}, {operation.batch}, '
        f"{operation.has_status:d}, {continues:d},\n"
        f"\t {fields(command.inputs)},\n\t {fields(command.outputs)}}},"
    )
