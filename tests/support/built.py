"""Compiles a service as `partitioner build` does, for the tests of the checks before signing."""

from pathlib import Path

from partitioner import optee
from partitioner.base.files import write_tree
from partitioner.build import toolchain
from partitioner.build.compile import Compiled, compile_service
from partitioner.model.service import Service


def compiled(service: Service, folder: Path, *faults: tuple[str, str, str]) -> Compiled:
    """A fault is the end of a generated file's path, some text in it, and what to put there."""
    files = optee.emit(service).files
    for ending, old, new in faults:
        [name] = [name for name in files if name.endswith(ending) and old in files[name]]
        files[name] = files[name].replace(old, new)
    write_tree(folder / "generated", files)
    tools = toolchain.from_environment(service.program.target, service.interface.host_target)
    return compile_service(folder / "generated", folder / "built", tools)
