"""The trace check of a TA as it was built, remembered by content."""

from pathlib import Path

import msgspec

from partitioner.base import cache, files
from partitioner.base.digest import digest
from partitioner.model.evidence import MARK_IN_DOUBT, Evidence
from partitioner.model.service import Service

SHIPPED = "built TA"
# A verdict is only as good as the code that gave it.
_CHECKER = [files.PACKAGE / name for name in ("ct", "emulator", "model")]


def check_built(service: Service, generated: Path, elf: Path, all_inputs: bool = False) -> Evidence:
    """A verdict without findings is kept, under a hash of all that it depends on."""
    labels = service.analysis.kinds, service.analysis.globals, service.analysis.lines
    asked = msgspec.json.encode((service.interface, labels, all_inputs), order="sorted")
    kept = cache.root() / "traces" / digest(elf, asked, generated / "service.json", *_CHECKER)

    def check() -> Evidence:
        from partitioner.ct import trace
        from partitioner.emulator import image

        ta = image.load(elf)
        return trace.check(service, generated, ta, SHIPPED, thorough=True, all_inputs=all_inputs)

    return cache.remembered(kept, Evidence, check, lambda result: not result.rejects)


def needs_padding(service: Service, generated: Path, elf: Path) -> bool:
    """Whether what the check finds may be only a declassification whose place is in doubt."""
    return MARK_IN_DOUBT in check_built(service, generated, elf).notes
