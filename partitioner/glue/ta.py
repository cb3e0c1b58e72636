"""The part of ta/ that any TEE needs: the commands, the handles and the stored formats."""

from collections.abc import Callable

from partitioner.glue import bounds, commands, text
from partitioner.glue.folder import Folder
from partitioner.glue.source_half import SourceHalf
from partitioner.model import wire
from partitioner.spec import store

_STORE_PROTOTYPES = {
    "find": "int split_find_%s(void *object, const void *name, size_t size)",
    "keep": "int split_keep_%s(const void *object, const void *name, size_t size)",
    "remove": "int split_remove_%s(const void *name, size_t size)",
    "remove_every": "int split_remove_every_%s(void)",
    "list": "int split_list_%s(void *name, size_t *size, size_t index)",
}


def context(half: SourceHalf, service: wire.Layout) -> dict[str, object]:
    """For the templates of ta/."""
    several = [op for op in service.entries if len(op.commands) > 1]

    def most(counts: Callable[[wire.Value], object]) -> int:
        """The room that a session needs for such values. C has no empty arrays."""
        return max([1, *(sum(bool(counts(value)) for value in op.values) for op in several)])

    store_functions = [
        (verb, service.kind(kind))
        for function, verb, kind in store.functions(half.inputs.program)
        if half.calls(function)
    ]
    stored = [kind for kind in service.kinds if kind.format]
    formats = [each for each in (service.state, *(kind.format for kind in stored)) if each]
    olds = [migration.old for each in formats for migration in each.migrations]
    return {
        "service": service,
        "commands": [
            (op, commands.build(service, op, command))
            for op in service.operations
            for command in op.commands
            if op.role != "cancel"
        ],
        "uses": {
            "several": bool(several),
            "identity": service.uses_identity,
            "storage": service.state is not None,
            "close": any(operation.role == "close" for operation in service.operations),
        },
        "most_made": most(lambda value: value.flow == "new"),
        "most_spent": most(lambda value: value.flow == "handle" and value.consumed),
        "most_sizes": most(lambda value: value.length),
        "destructible": [kind for kind in service.kinds if kind.destructor],
        "stored_kinds": stored,
        "most_stored": {
            "ENCODED": max((each.encoded_size for each in formats), default=1),
            "FIELDS": max([1, *(len(s.fields) for each in formats for s in each.schemas)]),
            "OBJECT": max((kind.size for kind in stored), default=1),
            "OLD": max((old.size for old in olds), default=1),
        },
        "notes_heap": bool(bounds.most_allocations(half, service)),
        "tag": text.tag,
        "store_functions": store_functions,
        "store_prototypes": _STORE_PROTOTYPES,
    }


def add_runtime(ta: Folder, service: wire.Layout, context: dict[str, object]) -> None:
    """Only what the service uses. The TEE's package adds split_storage.h and what it declares."""
    ta.add_runtime("ta", "split_runtime.h", "split_memory.c")
    if service.target.architecture == "arm":
        ta.add_runtime("ta", "split_wipe_arm.h")
    ta.add_template("split_service.h", "ta/split_service.h", context)
    if service.kinds:
        ta.add_runtime("ta", "split_handles.c")
    if context["stored_kinds"]:
        ta.add_runtime("ta", "split_objects.c", "split_index.c")
    if service.state:
        ta.add_runtime("ta", "split_state.c", "split_fields.c", "split_format1.c")
        ta.add_template("split_formats.h", "ta/split_formats.h", context)
        ta.add_template("split_formats.c", "ta/split_formats.c", context)
