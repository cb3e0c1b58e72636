"""A service at two stages of the pipeline."""

from dataclasses import dataclass

from partitioner.excerpt import Caution
from partitioner.model.analysis import Analysis, Finding
from partitioner.model.halves import Halves
from partitioner.model.interface import Interface
from partitioner.model.program import Program
from partitioner.spec.loader import Spec


@dataclass
class Declared:
    """Its sources are read, and its annotations and spec are merged and checked."""

    spec: Spec
    program: Program
    interface: Interface
    warnings: list[Caution]


@dataclass
class Service(Declared):
    """It is also analysed and placed."""

    analysis: Analysis
    halves: Halves | None  # None if findings left too little to place
    whole: bool = False

    @property
    def findings(self) -> list[Finding]:
        return self.analysis.findings + (self.halves.findings if self.halves else [])
