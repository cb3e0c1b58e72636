"""Runs placement's steps in order: sides, cuts, hoists, caches, and then the text."""

import re
from dataclasses import dataclass, field

from partitioner.model.analysis import Analysis, EntryFacts, Finding
from partitioner.model.halves import EntryPlan, Half, Halves, Part
from partitioner.model.interface import Entry, Interface, Side
from partitioner.model.program import Location, Program
from partitioner.placement import caches, cuts, hoists, plans, sides, tree
from partitioner.placement.confined import secret_globals
from partitioner.placement.groups import Group
from partitioner.placement.storage import Member, Record, identifier
from partitioner.placement.syntax import Syntax
from partitioner.rewrite import declassify, slice
from partitioner.rewrite.clone import HEADER, Cloner, Rewriting
from partitioner.rewrite.edits import Edit
from partitioner.rewrite.statements import Standing

SIDES: tuple[Side, Side] = ("ta", "host")


@dataclass
class _Decision:
    entry: Entry
    facts: EntryFacts | None
    side: Side
    root: tree.Invocation | None = None
    cut: cuts.Cut | None = None
    groups: list[Group] = field(default_factory=list)


class Splitter:
    def __init__(
        self, program: Program, interface: Interface, analysis: Analysis, whole: bool
    ) -> None:
        self.program = program
        self.interface = interface
        self.analysis = analysis
        self.whole = whole
        self.syntax = Syntax(program, interface, analysis.zeroed)
        self.declassifying = declassify.edits(program, interface.declassifications)
        self.standing = Standing(program, analysis.zeroed, self.declassifying)
        self.cloner = Cloner(program, self.syntax, self.standing)
        self.records: list[Record] = []
        self.findings: list[Finding] = []
        self.buildable = True
        self.external = [*interface.random]

    def halves(self) -> Halves:
        decisions = [self._decide(entry) for entry in self.interface.entries]
        self._check_kinds()
        allotted = self._allot(decisions)
        entry_plans = [self._plan(decision, allotted) for decision in decisions]
        edits: dict[Side, list[Edit]] = {
            side: [*self.standing.edits(side), *self.cloner.additions()] for side in SIDES
        }
        roots = self._roots(decisions, entry_plans)
        users = {
            side: {user: self._reach(ids, edits[side]) for user, ids in roots[side].items()}
            for side in SIDES
        }
        self._keep_secrets_from(set().union(*users["host"].values()))
        entries: dict[str, tuple[bool, str]] = {}
        for decision, plan in zip(decisions, entry_plans, strict=True):
            why = sides.explain_entry(decision.entry, decision.facts, plan, self.whole)
            if not entries.get(decision.entry.function, (False,))[0]:
                entries[decision.entry.function] = (decision.side == "ta", why)
        return Halves(
            ta=self._emit(roots["ta"], edits["ta"]),
            host=self._emit(roots["host"], edits["host"]),
            plans=entry_plans,
            functions=sides.place_functions(self.program, self.interface, entries, users),
            caches={kind: cache.record.storage for kind, cache in allotted.items()},
            clones=self.cloner.originals,
            findings=self.findings,
            buildable=self.buildable,
        )

    def _decide(self, entry: Entry) -> _Decision:
        facts = next((each for each in self.analysis.entries if each.name == entry.name), None)
        pins = self.interface.pins | entry.pins
        if entry.local:
            for pinned in facts.functions if facts else []:
                if pins.get(pinned) == "ta":
                    name = self.syntax.functions[pinned].name
                    self._refuse(entry, f"the entry is local, but `{name}` is pinned to the TA")
            return _Decision(entry, facts, "host")
        if self.whole or facts is None or not facts.reached:
            return _Decision(entry, facts, "ta")
        if not facts.needs_ta and entry.function not in self.syntax.confined:
            return _Decision(entry, facts, "host")
        if pins.get(entry.function) == "host":
            self._refuse(entry, "the entry is pinned to the host, but needs the TA")
        if not facts.frames or pins.get(entry.function) == "host":
            return _Decision(entry, facts, "ta")
        root = tree.build(facts, self.syntax.functions)
        choice = cuts.choose(root, entry, pins, self.interface.host == "active", self.syntax)
        if choice.finding:
            self._report(choice.finding, honoured=choice.cut is not None)
        groups = hoists.find(root, entry, facts, choice.cut, self.syntax)
        return _Decision(entry, facts, "ta", root, choice.cut, groups)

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

    def _plan(self, decision: _Decision, allotted: dict[str, caches.Cache]) -> EntryPlan:
        entry, cut = decision.entry, decision.cut
        function = self.syntax.functions[entry.function]
        file = slice.emitted_unit(self.program, function.id)
        offered = [each for group in decision.groups for each in (group, *group.smaller)]
        found = {
            group: cache for cache in allotted.values() for group in offered if group in cache.slots
        }
        if decision.root is None or not (cut or found):
            part = Part(
                side=decision.side, function=function.name, returns=entry.result is not None
            )
            return EntryPlan(name=entry.name, file=file, parts=[part])
        rewriting = Rewriting(entry, cut, {g: found[g].slots[g] for g in offered if g in found})
        if cut and cut.held:
            name = identifier(entry.name)
            state = Record(f"split_held_{name}", f"What the parts of {name} pass to one another.")
            for place in cut.held:
                frame, index = cut.graph.locals[place]
                rewriting.held[place] = state.add(Member.holding(frame.function.variables[index]))
            rewriting.state = state
            self.records.append(state)
        records = {group.handle: found[group].record for group in rewriting.slots}
        return plans.plan(entry, file, decision.root, rewriting, records, self.cloner)

    def _roots(
        self, decisions: list[_Decision], entry_plans: list[EntryPlan]
    ) -> dict[Side, dict[str, list[str]]]:
        """For each side, what each entry or kind needs there."""
        roots: dict[Side, dict[str, list[str]]] = {side: {} for side in SIDES}
        for decision, plan in zip(decisions, entry_plans, strict=True):
            for part in plan.parts:
                is_clone = part.function in self.cloner.originals
                root = part.function if is_clone else decision.entry.function
                roots[part.side].setdefault(f"`{plan.name}`", []).append(root)
        for kind in self.interface.kinds:
            if needed := [each for each in (kind.destructor, kind.restore) if each]:
                roots["ta"][f"the kind `{kind.name}`"] = needed
        roots["ta"]["storage"] = self.interface.persistent
        return roots

    def _reach(self, roots: list[str], edits: list[Edit]) -> set[str]:
        reached = slice.reachable(self.program, roots, edits, self.external)
        return {self.cloner.originals.get(each, each) for each in reached}

    def _emit(self, roots: dict[str, list[str]], edits: list[Edit]) -> Half:
        ids = list(dict.fromkeys(each for needed in roots.values() for each in needed))
        half = slice.emit(self.program, ids, edits, external=self.external)
        if self.records and any(each in self.cloner.originals for each in ids):
            half.files[HEADER] = _header(self.records)
        return half

    def _keep_secrets_from(self, in_host: set[str]) -> None:
        """A local entry or a pinned function may name a secret that it never reads."""
        for variable in secret_globals(self.program, self.interface):
            if variable.id in in_host and variable.range and not self.analysis.findings:
                after = self.syntax.file(variable.range.file)[variable.range.end :]
                if re.match(r"[^;,]*=", after):
                    message = f"the host library would hold the secret `{variable.name}`"
                    fix = "name it only in functions that the host does not need"
                    self.findings.append(_unsupported(variable.location, message, fix))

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

    def _report(self, finding: Finding, honoured: bool) -> None:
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


def _unsupported(where: Location, message: str, fix: str) -> Finding:
    return Finding(
        rule="unsupported",
        file=where.file,
        line=where.line,
        column=where.column,
        message=message,
        fix=fix,
    )


def _header(records: list[Record]) -> str:
    opening = (
        "/* Memory for the locals that outlive a part or a call. All zeros is empty. */\n"
        "#ifndef SPLIT_PARTS_H\n#define SPLIT_PARTS_H"
    )
    return "\n\n".join([opening, *(record.definition() for record in records), "#endif\n"])
