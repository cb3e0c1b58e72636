"""Makes a service's libFuzzer harness from its wire model."""

import uuid
from pathlib import Path

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.model import wire
from partitioner.simulator.build import SHIM, Simulated

_LOGINS = {"user": "TEEC_LOGIN_USER", "group": "TEEC_LOGIN_GROUP", "public": "TEEC_LOGIN_PUBLIC"}
_FORMS = {"integer": "INTEGER", "handle": "HANDLE", "bytes": "BYTES", "slice": "BYTES"}
_STRANGER = 4242

# A call takes about ten bytes, so inputs start long enough to reach the later states.
OPTIONS = ["-max_len=1024", "-len_control=0", "-timeout=120", "-print_funcs=0"]


def build_fuzzer(simulated: Simulated) -> Path:
    """Link the harness with a service that was built for fuzzing."""

    def fill(folder: Path) -> None:
        (folder / "fuzz_model.h").write_text(model(simulated.service))
        flags = [f"-I{folder}", "-fsanitize=fuzzer"]
        simulated.link([SHIM / "fuzzer.c"], folder / "fuzzer", flags=flags)

    name = f"fuzzer-{digest(SHIM, model(simulated.service))}"
    return cache.once(simulated.folder / name, fill) / "fuzzer"


def seed_corpus(service: wire.Wire, folder: Path) -> Path:
    """Start a corpus with a plain call of each command: its integers are all 0, or all 1."""
    folder.mkdir(parents=True, exist_ok=True)
    count = sum(len(operation.commands) for operation in service.operations)
    for index in range(min(count, 256)):
        for choice in (0, 1):
            (folder / f"seed-{index}-{choice}").write_bytes(bytes([index, 0, 0, *[choice] * 8]))
    return folder


def model(service: wire.Wire) -> str:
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
    return "\n".join(
        [
            f"#define SERVICE_UUID {_initializer(uuid.UUID(service.uuid))}",
            f"#define MOST_NEW_HANDLES {max(most_new, 1)}",
            f"static const uint64_t limits[] = {{{', '.join(map(str, sorted(limits)))}}};",
            "static const uint32_t identities[][2] = {",
            *(f"\t{{{_LOGINS[login]}, {number}}}," for login, number in identities),
            "};",
            "static const struct command commands[] = {",
            *(_command(service, op, command) for op in operations for command in op.commands),
            "};",
            "",
        ]
    )


def _initializer(identifier: uuid.UUID) -> str:
    low, middle, high = identifier.fields[:3]
    return f"{{{low:#x}, {middle:#x}, {high:#x}, {{{', '.join(map(hex, identifier.bytes[8:]))}}}}}"


def _command(service: wire.Wire, operation: wire.Operation, command: wire.Command) -> str:
    def fields(transfers: list[wire.Transfer]) -> str:
        rows = []
        for transfer in filter(lambda transfer: transfer.size, transfers):
            value = operation.value(transfer.value)
            form = _FORMS[value.form]
            # An integer behind a pointer is as likely to be a length as one passed by value.
            if form == "BYTES" and value.element == transfer.size <= wire.WORD:
                form = "INTEGER"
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
