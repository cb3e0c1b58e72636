"""A service, generated and built in a scratch folder, for the checks and the profiler."""

from pathlib import Path

import msgspec

from partitioner.build import toolchain
from partitioner.build.compile import compile_ta
from partitioner.ct import matrix
from partitioner.ct.compilers import Cell
from partitioner.emulator.image import Image
from partitioner.model import wire
from partitioner.model.service import Service

_AS_ON_LINUX = {"aarch64": ["-mno-strict-align"], "armv7": ["-mfloat-abi=softfp"]}


class Subject:
    def __init__(self, service: Service, generated: Path, scratch: Path) -> None:
        self.service, self.generated, self._scratch = service, generated, scratch

    def built(self) -> Path:
        """The TA's ELF file, compiled as `partitioner build` compiles it."""
        uuid, target = self.service.interface.uuid, self.service.program.target
        tools = toolchain.from_environment(target, self.service.interface.host_target)
        return compile_ta(self.generated / "ta", uuid, self._scratch / "ta", tools) / f"{uuid}.elf"

    def rebuilt(self, cell: Cell, *flags: str) -> Image:
        folder = self._scratch / f"{cell.target}-{cell.compiler}-{cell.level}"
        dev_kit = toolchain.dev_kit(self.service.program.target)
        return matrix.build(self.generated, cell, dev_kit, folder, flags)

    def host(self, cell: Cell | None) -> Image | None:
        """The service's code in the host library, if it has any, without the glue for Linux.

        With no `cell` it is built for the service's target, with the library's own flags.
        """
        model = wire.load(self.generated)
        if not any(part.side == "host" for op in model.entries for part in op.parts):
            return None
        half = msgspec.structs.replace(model.host, glue=[])
        target = model.host_target or model.target
        flags = [] if cell else [*_AS_ON_LINUX[target.name], *half.flags, "-fno-lto"]
        root, dev_kit = self.generated / "host", toolchain.dev_kit(model.target)
        folder = self._scratch / "bare-host"
        return matrix.build_half(root, half, cell or Cell(target.name), dev_kit, folder, flags)
