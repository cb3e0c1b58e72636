"""A service at three stages of the pipeline."""

from collections.abc import Callable
from dataclasses import dataclass, field

from partitioner.base.diagnostics import Diagnostic
from partitioner.model.analysis import Analysis
from partitioner.model.halves import Halves
from partitioner.model.interface import Interface
from partitioner.model.program import Program
from partitioner.model.wire import Wire


@dataclass
class Declared:
    """Its sources are read, and its annotations and spec are merged and checked."""

    program: Program
    interface: Interface
    warnings: list[Diagnostic]
    # Reads it again for the host's target, if that is not the TA's.
    for_host: "Callable[[], Declared] | None" = field(default=None, kw_only=True)


@dataclass
class Service(Declared):
    """It is also analysed and placed."""

    analysis: Analysis
    halves: Halves | None  # None if findings left too little to place
    whole: bool = False
    # If the host's target is not the TA's: the entries that run in the host, as read for it.
    in_host: "Service | None" = None

    @property
    def findings(self) -> list[Diagnostic]:
        own = self.analysis.findings + (self.halves.findings if self.halves else [])
        places = {(each.rule, each.location) for each in own}
        in_host = self.in_host.findings if self.in_host else []
        return own + [each for each in in_host if (each.rule, each.location) not in places]


@dataclass
class Generated:
    """Its code is written."""

    wire: Wire
    files: dict[str, str]  # by their paths in the output folder
