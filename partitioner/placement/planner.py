"""Runs placement's steps in order: sides, cuts, hoists and caches."""

from collections.abc import Collection
from dataclasses import dataclass, field

from partitioner.analyzer import divergence
from partitioner.base.diagnostics import Diagnostic
from partitioner.base.names import identifier
from partitioner.base.source import Location
from partitioner.model.analysis import Analysis, EntryFacts
from partitioner.model.interface import Entry, Interface, Side
from partitioner.model.plan import EntryPlan, Part, Plan
from partitioner.model.program import Program
from partitioner.model.storage import Member, Record
from partitioner.placement import caches, cuts, hoists, parts, sides, tree
from partitioner.placement.confined import secret_globals
from partitioner.placement.copies import Changes
from partitioner.placement.groups import Group
from partitioner.placement.syntax import Syntax


@dataclass
class _Decision:
    entry: Entry
    facts: EntryFacts | None
    side: Side
    root: tree.Invocation | None = None
    cut: cuts.Cut | None = None
    groups: list[Group] = field(default_factory=list)


def decide(
    program: Program,
    interface: Interface,
    analysis: Analysis,
    *,
    whole: bool = False,
    in_host: Collection[str] | None = None,
) -> Plan:
    """With `whole`, every entry that is not local is one TA part.

    `in_host` is for a host of another target: only those entries run there, and none is cut.

    A program with findings gets an answer too, in which pins are honoured even if secrets cross.
    """
    return _Planner(program, interface, analysis, whole, in_host).plan()


class _Planner:
    def __init__(
        self,
        program: Program,
        interface: Interface,
        analysis: Analysis,
        whole: bool,
        in_host: Collection[str] | None,
    ) -> None:
        self.program = program
        self.interface = interface
        self.analysis = analysis
        self.whole = whole
        self.in_host = in_host
        self.syntax = Syntax(program, interface, analysis)
        self.records: list[Record] = []
        self.findings: list[Diagnostic] = []
        self.buildable = True

    def plan(self) -> Plan:
        decisions = [self._decide(entry) for entry in self.interface.entries]
        self._check_kinds()
        allotted = self._allot(decisions)
        secrets = secret_globals(self.program, self.interface)
        divergent = divergence.in_source(self.program, self.interface)
        return Plan(
            entries=[self._entry_plan(decision, allotted) for decision in decisions],
            caches={kind: cache.record.storage for kind, cache in allotted.items()},
            records=self.records,
            zeroed=self.syntax.zeroed,
            guards=self.analysis.guards,
            unaliased=self.analysis.unaliased,
            # One cause gives one finding, and the analysis may have found this one.
            kept_from_host=[]
            if self.analysis.findings
            else [each.id for each in secrets if each.initialised],
            findings=self.findings + [each for each in divergent if each.level == "error"],
            buildable=self.buildable,
        )

    def _decide(self, entry: Entry) -> _Decision:
        facts = next((each for each in self.analysis.entries if each.name == entry.name), None)
        pins = self.interface.pins | entry.pins
        is_barred = self.in_host is not None and entry.name not in self.in_host
        if is_barred and (entry.local or not self.whole):
            self._refuse_host(entry, facts, pins)
        if entry.local:
            for pinned in facts.functions if facts else []:
                if pins.get(pinned) == "ta":
                    name = self.syntax.functions[pinned].name
                    self._refuse(entry, f"the entry is local, but `{name}` is pinned to the TA")
            return _Decision(entry, facts, "host")
        if self.whole or facts is None or not facts.reached:
            return _Decision(entry, facts, "ta")
        if not facts.needs_ta and entry.function not in self.syntax.confined:
            return _Decision(entry, facts, "ta" if is_barred else "host")
        if pins.get(entry.function) == "host":
            self._refuse(entry, "the entry is pinned to the host, but needs the TA")
        if not facts.frames or pins.get(entry.function) == "host":
            return _Decision(entry, facts, "ta")
        may_alias = self._can_tell_handles_apart(entry, facts)
        if may_alias and not any(pins.get(name) == "host" for name in facts.functions):
            return _Decision(entry, facts, "ta")
        root = tree.build(facts, self.syntax.functions)
        cut = None
        if not is_barred:
            choice = cuts.choose(root, entry, pins, self.interface.host == "active", self.syntax)
            cut = choice.cut
            if choice.finding:
                self._report(choice.finding, honoured=cut is not None)
        groups = [] if may_alias else hoists.find(root, entry, facts, cut, self.syntax)
        return _Decision(entry, facts, "ta", root, cut, groups)

    def _refuse_host(self, entry: Entry, facts: EntryFacts | None, pins: dict[str, Side]) -> None:
        if entry.local or (facts and any(pins.get(name) == "host" for name in facts.functions)):
            message = (
                f"`{entry.name}` must run in the host, whose target is not the TA's: such an "
                "entry cannot be cut, and its records must have the same layout on both"
            )
            fix = "use fixed-width types in its records, remove the pin, or give both one target"
            finding = _unsupported(entry.location, message, fix)
            finding.entry = entry.name
            self._report(finding, honoured=False)

    def _can_tell_handles_apart(self, entry: Entry, facts: EntryFacts) -> bool:
        """Work may then depend on whether two are one, which no cache or stand-in would show."""
        kinds = [each.kind for each in entry.parameters if each.flow == "handle"]
        functions = (self.syntax.functions.get(name) for name in facts.functions)
        return len(set(kinds)) < len(kinds) and any(f and f.compares_addresses for f in functions)

    def _allot(self, decisions: list[_Decision]) -> dict[str, caches.Cache]:
        allotted = {}
        for kind in self.interface.kinds:
            groups = [
                group
                for decision in decisions
                for group in decision.groups
                if _kind_of(decision.entry, group.handle) == kind.name
            ]
            cache = caches.allot(kind, groups, self.syntax)
            if cache.slots:
                allotted[kind.name] = cache
                self.records.append(cache.record)
        return allotted

    def _entry_plan(self, decision: _Decision, allotted: dict[str, caches.Cache]) -> EntryPlan:
        entry, cut = decision.entry, decision.cut
        offered = [each for group in decision.groups for each in (group, *group.smaller)]
        found = {
            group: cache for cache in allotted.values() for group in offered if group in cache.slots
        }
        if decision.root is None or not (cut or found):
            whole = [Part(side=decision.side, returns=entry.result is not None)]
            why = sides.explain(entry, decision.facts, whole, self.whole, self.in_host is not None)
            return EntryPlan(name=entry.name, why=why, parts=whole)
        changes = Changes(entry, cut, {g: found[g].slots[g] for g in offered if g in found})
        if cut and cut.held:
            name = identifier(entry.name)
            state = Record(f"split_held_{name}", f"What the parts of {name} pass to one another.")
            for place in cut.held:
                frame, index = cut.graph.locals[place]
                changes.held[place] = state.add(Member.holding(frame.function.variables[index]))
            changes.state = state
            self.records.append(state)
        planned = parts.of(decision.root, changes, self.syntax)
        return EntryPlan(
            name=entry.name,
            why=sides.explain(entry, decision.facts, planned, self.whole, self.in_host is not None),
            parts=planned,
            state=changes.state.storage if changes.state else None,
            caches={group.handle: found[group].record.storage for group in changes.slots},
            hoists=[each for group in changes.slots for each in parts.hoists(group, self.syntax)],
        )

    def _check_kinds(self) -> None:
        """Destructors and restore functions run wholly in the TA."""
        entries = {entry.name for entry in self.interface.entries}
        for facts in self.analysis.entries:
            pinned = [each for each in facts.functions if self.interface.pins.get(each) == "host"]
            if pinned and facts.name not in entries and not self.whole:
                function = self.syntax.functions[pinned[0]]
                message = f"`{function.name}` is pinned to the host, but the {facts.name} calls it"
                fix = "pin it for single entries instead"
                self._report(_unsupported(function.location, message, fix), honoured=False)

    def _refuse(self, entry: Entry, why: str) -> None:
        finding = _unsupported(entry.location, f"a pin cannot be honoured: {why}", "remove the pin")
        finding.entry, finding.function = entry.name, self.syntax.functions[entry.function].name
        self._report(finding, honoured=False)

    def _report(self, finding: Diagnostic, honoured: bool) -> None:
        self.buildable &= honoured
        # One cause gives one finding: the analysis may have refused this pin already.
        known = [
            *(
                each
                for each in self.analysis.findings
                if each.rule in ("secret-leak", "forged-input")
            ),
            *(
                each
                for each in self.findings
                if (each.file, each.line) == (finding.file, finding.line)
            ),
        ]
        if not known:
            self.findings.append(finding)


def _kind_of(entry: Entry, handle: str) -> str | None:
    return next(each.kind for each in entry.parameters if each.name == handle)


def _unsupported(where: Location, message: str, fix: str) -> Diagnostic:
    return Diagnostic.at(where, message, fix, rule="unsupported")
