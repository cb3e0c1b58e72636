"""All that the earlier stages found out, with look-ups."""

from dataclasses import dataclass

from partitioner.model.analysis import Analysis, EntryFacts
from partitioner.model.halves import Halves
from partitioner.model.interface import Entry, Interface
from partitioner.model.plan import EntryPlan
from partitioner.model.program import Function, Global, Program


@dataclass
class Inputs:
    program: Program
    interface: Interface
    analysis: Analysis
    halves: Halves
    # If the host's target is not the TA's: the entries that run in the host, as read for it.
    in_host: "Inputs | None" = None

    def of(self, entry: str) -> "Inputs":
        """Those for the target on which an entry runs."""
        others = self.in_host.interface.entries if self.in_host else []
        return self.in_host if self.in_host and any(e.name == entry for e in others) else self

    @property
    def functions(self) -> dict[str, Function]:
        return self.program.function_by_id

    @property
    def globals(self) -> dict[str, Global]:
        return self.program.global_by_id

    def entry(self, name: str) -> Entry:
        return next(entry for entry in self.interface.entries if entry.name == name)

    def facts(self, name: str) -> EntryFacts:
        return next(facts for facts in self.analysis.entries if facts.name == name)

    def plan(self, name: str) -> EntryPlan:
        return self.halves.plan.entry(name)
