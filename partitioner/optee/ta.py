"""Emits ta/."""

from typing import NamedTuple

from partitioner.glue import folder
from partitioner.glue.handlers import Handler
from partitioner.glue.inputs import Inputs
from partitioner.glue.render import Stock
from partitioner.glue.source_half import SourceHalf
from partitioner.model import wire
from partitioner.optee import libc, sizes
from partitioner.spec import store

_STORE_PROTOTYPES = {
    "find": "int split_find_%s(void *object, const void *name, size_t size)",
    "keep": "int split_keep_%s(const void *object, const void *name, size_t size)",
    "remove": "int split_remove_%s(const void *name, size_t size)",
    "list": "int split_list_%s(void *name, size_t *size, size_t index)",
}


class Sizes(NamedTuple):
    stack: int
    heap: int


def _context(half: SourceHalf, service: wire.Layout) -> dict[str, object]:
    handlers = [
        Handler(service, operation, position)
        for operation in service.entries
        for position in range(len(operation.commands))
    ]
    several = [handler for handler in handlers if handler.several]
    single = [handler for handler in handlers if not handler.several]
    store_functions = [
        (verb, service.kind(kind))
        for function, verb, kind in store.functions(half.inputs.program)
        if half.calls(function)
    ]
    by_host = {operation.kind for operation in service.operations if operation.kind}
    stored = by_host | {kind.name for _, kind in store_functions}
    framed = (h for h in single if h.fixed_end or h.variable or h.op.state_size)
    return {
        "service": service,
        "handlers": handlers,
        "uses": {
            "several": bool(several),
            "identity": service.uses_identity,
            "storage": bool(stored or service.persistent),
            "close": any(operation.role == "close" for operation in service.operations),
        },
        "frame_size": max((handler.op.frame_size for handler in framed), default=0),
        "most_made": max([1, *(len(handler.new) for handler in several)]),
        "most_spent": max([1, *(len(handler.consumed) for handler in several)]),
        "most_sizes": max([1, *(len(handler.measured) for handler in several)]),
        "destructible": [kind for kind in service.kinds if kind.destructor],
        "stored_kinds": [kind for kind in service.kinds if kind.name in stored],
        "store_functions": store_functions,
        "store_prototypes": _STORE_PROTOTYPES,
    }


def emit(stock: Stock, inputs: Inputs, service: wire.Layout) -> tuple[folder.Folder, Sizes]:
    half = SourceHalf(inputs, "ta")
    libc.check_can_link(half)
    ta = folder.start(stock, half, service, {name: f"split_{name}" for name in half.heap_functions})
    needed = Sizes(sizes.stack(inputs), sizes.heap(inputs, service, bool(ta.build.externals)))

    wrappers = libc.wrappers(half.words)
    ta.copied |= wrappers
    context = {
        **_context(half, service),
        "libc": libc.FOLDER if wrappers else None,
        "sizes": needed,
    }
    ta.add_template("split_ta.c", "ta/split_ta.c", context)
    ta.add_runtime("ta", "split_runtime.h", "split_memory.c", "measure_stack.py")
    if service.kinds:
        ta.add_runtime("ta", "split_handles.c")
    if half.heap_functions:
        ta.add_runtime("ta", "split_heap.c")
    if context["stored_kinds"]:
        ta.add_runtime("ta", "split_objects.c")
    if service.persistent:
        ta.add_runtime("ta", "split_globals.c")
    if context["stored_kinds"] or service.persistent:
        ta.add_runtime("ta", "split_storage.h", "split_files.c")
        ta.add_template("split_formats.h", "ta/split_formats.h", context)
        ta.add_template("split_formats.c", "ta/split_formats.c", context)
    for name in ("split_service.h", "user_ta_header_defines.h", "Makefile", "sub.mk"):
        ta.add_template(name, f"ta/{name}", {**context, "build": ta.build})
    return ta, needed
