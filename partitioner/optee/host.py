"""Emits host/: the glue's library, on the TEE client API."""

from partitioner.glue import folder, host
from partitioner.glue.inputs import Inputs
from partitioner.glue.render import Stock
from partitioner.model import wire


def emit(stock: Stock, inputs: Inputs, service: wire.Layout) -> folder.Folder:
    library = host.start(stock, inputs, service)
    library.add_runtime("host", "split_session.h", "split_session.c", "split_shield.c")
    for name in ("Makefile", "CMakeLists.txt"):
        library.add_template(name, f"host/{name}", {"service": service, "build": library.build})
    return library
