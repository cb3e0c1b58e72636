"""A service at three stages of the pipeline."""

from dataclasses import dataclass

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


@dataclass
class Service(Declared):
    """It is also analysed and placed."""

    analysis: Analysis
    halves: Halves | None  # None if findings left too little to place
    whole: bool = False

    @property
    def findings(self) -> list[Diagnostic]:
        return self.analysis.findings + (self.halves.findings if self.halves else [])


@dataclass
class Generated:
    """Its code is written."""

    wire: Wire
    files: dict[str, str]  # by their paths in the output folder
