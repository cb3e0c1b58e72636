"""A service, generated and built in a scratch folder, for the checks and the profiler."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from partitioner import diagnostics, pipeline
from partitioner.build import toolchain
from partitioner.build.compile import compile_ta
from partitioner.ct import matrix
from partitioner.ct.compilers import Cell
from partitioner.ct.image import Image
from partitioner.errors import UsageError
from partitioner.glue import wire
from partitioner.service import Service


class Subject:
    def __init__(self, service: Service, scratch: Path) -> None:
        self.service, self._scratch = service, scratch
        self.generated = scratch / service.interface.name
        try:
            # Code with findings can be examined too: nothing here is signed or kept.
            pipeline.generate(service, self.generated, allow_unsound=True)
        except pipeline.Refused:
            unsupported = [f for f in service.findings if f.rule == "unsupported"]
            shown = diagnostics.render(unsupported or service.findings)
            raise UsageError(f"no TA can be generated for this service\n\n{shown}") from None

    def built(self) -> Path:
        """The TA's ELF file, compiled as `partitioner build` compiles it."""
        uuid, tools = self.service.interface.uuid, toolchain.from_environment()
        return compile_ta(self.generated / "ta", uuid, self._scratch / "ta", tools) / f"{uuid}.elf"

    def rebuilt(self, cell: Cell, *flags: str) -> Image:
        folder = self._scratch / f"{cell.target}-{cell.compiler}-{cell.level}"
        dev_kit = toolchain.from_environment().dev_kit
        return matrix.build(self.service.interface, self.generated, cell, dev_kit, folder, flags)

    def host(self, cell: Cell | None) -> Image | None:
        """The service's code in the host library, if it has any, without the glue for Linux.

        With no `cell` it is built for AArch64, with the library's own flags.
        """
        model = wire.load(self.generated)
        if not any(part.side == "host" for op in model.entries for part in op.parts):
            return None
        half = msgspec.structs.replace(model.host, glue=[])
        flags = [] if cell else ["-mno-strict-align", *half.flags, "-fno-lto"]
        root, dev_kit = self.generated / "host", toolchain.from_environment().dev_kit
        folder = self._scratch / "bare-host"
        return matrix.build_half(root, half, cell or Cell("aarch64"), dev_kit, folder, flags)


@contextmanager
def prepared(service: Service) -> Iterator[Subject]:
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        yield Subject(service, Path(scratch))
