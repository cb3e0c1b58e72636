"""The part of host/ that any TEE needs: the API, its errors and its exports."""

from partitioner.base.names import OWN_PREFIX
from partitioner.glue import bounds, calls, folder, records, text
from partitioner.glue.api import HostEntry
from partitioner.glue.inputs import Inputs
from partitioner.glue.render import Stock
from partitioner.glue.source_half import SourceHalf
from partitioner.model import wire
from partitioner.model.features import FEATURES

# In the order of the runtime's enum split_error.
ERRORS = (
    ("OK", "no error"),
    ("ERROR_FAILED", "the entry returned a status other than zero"),
    ("ERROR_ARGUMENT", "a null pointer, or a bad length, bool or name"),
    ("ERROR_HANDLE", "the handle is closed, not this session's, or given twice"),
    ("ERROR_QUOTA", "this session or identity has reached a limit"),
    ("ERROR_DENIED", "this identity may not make the call"),
    ("ERROR_NOT_FOUND", "no stored object has that name"),
    ("ERROR_EXISTS", "a stored object already has that name"),
    ("ERROR_STORAGE", "secure storage is full or unavailable"),
    ("ERROR_CORRUPT", "a stored object is damaged or has another format"),
    ("ERROR_MEMORY", "out of memory"),
    ("ERROR_NO_TEE", "the TEE's device cannot be opened"),
    ("ERROR_NO_TA", "the TA is not installed, or its signature is refused"),
    ("ERROR_DEAD", "the TA has died; open a new session"),
    ("ERROR_PROTOCOL", "the library and the TA do not agree"),
    ("ERROR_TEE", "the TEE reported an error"),
    ("ERROR_FORKED", "another process opened this session; open a new one after fork"),
    ("ERROR_STATE_LOST", "the service's stored state is lost; restore its storage or reset it"),
    ("ERROR_NO_RPMB", "the service keeps its data in RPMB, and the TEE has none"),
    ("ERROR_DOWNGRADE", "a later version of the TA has run here, so this one is refused"),
    ("ERROR_BOUNDS", "a guard ended the call before an access out of bounds"),
    ("ERROR_CPU", "the processor lacks instructions that this build of the service needs"),
)

_PASSIVE = (
    "WARNING: built for a passive host. The TA trusts results that the normal world computes, "
    "so a host that tampers with them may learn its secrets."
)
_UNSOUND = (
    "WARNING: UNSOUND. The analysis refused this service, and it was generated with "
    "--allow-unsound. It may leak its secrets. Use it only for measurement."
)


def _exports(service: wire.Layout) -> list[str]:
    own = ["strerror", "error_name", "last_status", "last_tee_result"]
    own += ["open_session", "open_session_as", "close_session"]
    own += ["reset_lost_state"] if service.persistent else []
    own += [f"{kind.name}_close" for kind in service.kinds if kind.name != wire.CALL_KIND]
    own += [f"{entry.name}_batch" for entry in service.entries if entry.batch]
    operations = [operation.function for operation in service.operations if operation.function]
    return sorted([f"{service.prefix}_{name}" for name in own] + operations)


def _context(inputs: Inputs, service: wire.Layout) -> dict[str, object]:
    prefix = service.prefix
    kinds = [kind for kind in service.kinds if kind.name != wire.CALL_KIND]
    taken = {*_exports(service), *(f"{prefix}_{name}" for name in ("error", "session", "login"))}
    taken |= {f"{prefix}_{kind.name}_handle" for kind in kinds}
    taken |= {f"{prefix}_{entry.name}_call" for entry in service.entries if entry.batch}
    types = records.Records(prefix, taken)
    entries = [HostEntry(inputs.of(entry.name), service, entry, types) for entry in service.entries]
    quotas: dict[str, str] = {}
    macros = {f"{prefix}_{name}".upper() for name, _ in ERRORS}
    for kind in kinds:
        quotas[kind.name] = text.unused(f"{prefix}_{kind.name}_quota".upper(), macros)
        macros.add(quotas[kind.name])
    warnings = ((_PASSIVE, service.passive), (_UNSOUND, service.unsound))
    in_ta = (entry for entry in entries if entry.op.commands)
    return {
        "service": service,
        "kinds": kinds,
        "quotas": quotas,
        "entries": entries,
        "start": calls.start,
        "finish": calls.finish,
        "records": types.defined,
        "errors": ERRORS,
        "hwcaps": sum(1 << FEATURES[name].hwcap for name in service.features),
        "local_size": max((entry.local_size * entry.most_at_once for entry in in_ta), default=0),
        "warnings": [warning for warning, holds in warnings if holds],
        "notices": [
            (service.passive, "PASSIVE_HOST", "is safe only if the normal world never tampers"),
            (service.unsound, "UNSOUND", "is unsound and may leak its secrets"),
        ],
    }


def start(stock: Stock, inputs: Inputs, service: wire.Layout) -> folder.Folder:
    """The TEE's package adds split_session.h, its functions and the build files."""
    half = SourceHalf(inputs, "host")
    exports = _exports(service)
    own_names = {function.name for function in half.inputs.program.functions}
    own_names |= {variable.name for variable in half.inputs.program.globals}
    clashes = {name: f"{OWN_PREFIX}{name}" for name in exports if name in own_names & half.words}
    noted = half.heap_functions if bounds.most_allocations(half, service) else []
    reallocates = not noted and any(callee.name == "realloc" for callee, _ in half.undefined())
    wrapped = ["realloc"] if reallocates else noted
    host = folder.start(stock, half, service, clashes | {name: f"split_{name}" for name in wrapped})

    context = _context(inputs, service)
    host.add_template(f"include/{service.name}.h", "host/api.h", context)
    host.add_template("split_api.c", "host/api.c", context)
    host.add_runtime("host", "split_client.h", "split_run.c")
    if reallocates:
        host.add_runtime("host", "split_realloc.c")
    if any(operation.kind for operation in service.operations):
        host.add_runtime("host", "split_names.c")
    host.generated["exports.txt"] = "".join(f"{name}\n" for name in exports)
    return host
