"""Emits ta/: the glue's commands, with OP-TEE's entry points, storage, heap and build files."""

from partitioner.base.names import OWN_PREFIX
from partitioner.glue import folder
from partitioner.glue import ta as portable
from partitioner.glue.inputs import Inputs
from partitioner.glue.render import Stock
from partitioner.glue.source_half import SourceHalf
from partitioner.model import wire
from partitioner.model.features import FEATURES
from partitioner.model.interface import Caller
from partitioner.optee import callers, libc, sizes
from partitioner.optee.sizes import Sizes


def emit(stock: Stock, inputs: Inputs, service: wire.Layout) -> tuple[folder.Folder, Sizes]:
    half = SourceHalf(inputs, "ta")
    libc.check_can_link(half)
    ta = folder.start(stock, half, service, libc.renames(half))
    needed = sizes.of(
        inputs, service, allocates=bool(half.heap_functions), has_externals=bool(ta.build.externals)
    )

    wrappers = libc.headers(stock, half)
    ta.copied |= wrappers
    context = {
        **portable.context(half, service),
        "libc": libc.FOLDER if wrappers else None,
        "may_clash": libc.may_clash(half),
        "own_prefix": OWN_PREFIX,
        "activations": inputs.analysis.activations,
        "array_bytes": inputs.analysis.array_bytes,
        "sizes": needed,
        "root": callers.identify("root", Caller("user", 0)),
        "probes": "\\n".join(f".inst {FEATURES[name].probe:#x}" for name in service.features),
        "storage": f"TEE_STORAGE_PRIVATE_{service.storage.upper()}",
    }
    ta.add_template("split_ta.c", "ta/split_ta.c", context)
    portable.add_runtime(ta, service, context)
    ta.add_runtime("ta", "measure_stack.py", "split_clients.h", "split_clients.c")
    ta.add_template("split_cpu.c", "ta/split_cpu.c", context)
    if half.heap_functions:
        ta.add_runtime("ta", "split_heap.c")
    if service.state:
        ta.add_runtime("ta", "split_storage.h", "split_files.h", "split_files.c")
    for name in ("user_ta_header_defines.h", "Makefile", "sub.mk"):
        ta.add_template(name, f"ta/{name}", {**context, "build": ta.build})
    return ta, needed
