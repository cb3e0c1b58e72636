"""Decides what the copy of a function holds: its statements, its locals and its cached work."""

from dataclasses import dataclass, field

from partitioner.base.names import identifier
from partitioner.base.source import Range
from partitioner.model.copies import (
    Cache,
    CachedWork,
    Copy,
    Home,
    Local,
    Redeclaration,
    Redirect,
    Run,
    Saved,
    Step,
)
from partitioner.model.interface import Entry
from partitioner.model.storage import Record
from partitioner.placement import groups
from partitioner.placement.caches import Slot
from partitioner.placement.cuts import Cut
from partitioner.placement.facts import Place
from partitioner.placement.groups import Group
from partitioner.placement.schedule import side_of
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation, Node


@dataclass
class Changes:
    """All that changes in one entry."""

    entry: Entry
    cut: Cut | None
    slots: dict[Group, Slot]
    state: Record | None = None
    held: dict[Place, str] = field(default_factory=dict)  # the member of the state for each local


def of(frame: Invocation, phase: int, changes: Changes, syntax: Syntax) -> Copy:
    """The copy that runs in `phase`, with the copies that it calls."""
    return _Share(frame, phase, changes, syntax).copy()


class _Share:
    """What one phase has of one invocation."""

    def __init__(self, frame: Invocation, phase: int, changes: Changes, syntax: Syntax) -> None:
        self.frame = frame
        self.function = frame.function
        self.phase = phase
        self.changes = changes
        self.syntax = syntax
        self.cut = cut = changes.cut
        # The cut, if it passes through this function.
        self.split = cut if cut and cut.is_split(frame) else None
        # The hoisted work in this function and below it.
        self.below = [
            group
            for group in changes.slots
            if frame in group.frame.outwards()
            and (not cut or cut.phase_of(group.nodes[0]) == phase)
        ]
        self.groups = [group for group in self.below if group.frame is frame]
        self.running = [
            node for node in frame.body if not self.split or phase in self.split.phases_of(node)
        ]

    def copy(self) -> Copy:
        needed, evaluated, kept = self._needs()
        steps = [self._step(node) for node in self.running]
        dropped = set(self.frame.body) - kept
        homes = self._homes(needed)
        closes = self._closes(self.frame)
        returns = self.function.result.category != "void" and (closes or self._fails(self.frame))
        caches = {group.handle: self._cache(group) for group in self.below}
        callers = list(self.frame.outwards())[1:]
        saved = (local for group in self.below for run in group.runs for local in run.saved)
        state = self.changes.state
        return Copy(
            function=self.function.id,
            side=side_of(self.phase),
            is_split=self.split is not None,
            returns=returns,
            caches=[caches[p.name] for p in self.changes.entry.parameters if p.name in caches],
            state=state.tag if state and self.split else None,
            borrowed=[_local(each) for each in dict.fromkeys(saved) if each.frame in callers],
            needed=needed,
            homes=homes,
            evaluated=evaluated,
            steps=steps,
            redeclarations=self._redeclarations(dropped, needed),
            cached=[self._cached(group) for group in self.groups],
            dropped={node.index for node in dropped},
            ends_in_success=returns and not closes and not (steps and steps[-1].returns_call),
        )

    # Which statements it has

    def _closes(self, frame: Invocation) -> bool:
        """Whether this phase is the one that gives a function's result."""
        cut = self.cut
        if not cut or not cut.is_split(frame):
            return True
        return any(
            frame in a.closes and cut.schedule.phases[a] == self.phase for a in cut.outline.atoms
        )

    def _fails(self, frame: Invocation) -> bool:
        cut = self.cut
        return cut is not None and any(
            atom.fails
            and cut.schedule.phases[atom] == self.phase
            and frame in atom.nodes[-1].frame.outwards()
            for atom in cut.outline.atoms
        )

    def _only_call(self, node: Node) -> Range | None:
        """The call of a wrapper, where that is all that is left of a statement."""
        callee = self.split.outline.opened.get(node) if self.split else None
        return callee.call.range if callee and callee.call and not self._closes(callee) else None

    def _step(self, top: Node) -> Step:
        only_call = self._only_call(top)
        redirects = [
            Redirect(callee.call, of(callee, self.phase, self.changes, self.syntax))
            for node in ([top] if only_call else top.walk())
            for callee in node.callees
            if callee.call and self._is_copied(callee)
        ]
        returns = bool(only_call) and top.statement.kind == "return" and self._fails(top.callees[0])
        return Step(
            statement=top.index, redirects=redirects, only_call=only_call, returns_call=returns
        )

    def _is_copied(self, callee: Invocation) -> bool:
        has_hoists = any(callee in group.frame.outwards() for group in self.below)
        return has_hoists or bool(self.cut and self.cut.is_split(callee))

    # Which locals it has

    def _needs(self) -> tuple[set[int], list[Range], set[Node]]:
        """The variables that it needs, the text that it evaluates, and the statements it keeps."""
        function, kept = self.function, set(self.running)
        if not self.split:
            assert function.body
            return set(range(len(function.variables))), [function.body], kept
        evaluated: list[Range] = []
        whole = (node for node in self.running if not self._only_call(node))
        needed = {index for node in whole for index in node.statement.declares}

        def evaluate(where: Range) -> None:
            evaluated.append(where)
            needed.update(use.variable for use in function.uses_in(where))

        for node in self.running:
            evaluate(self._only_call(node) or node.range)
        # A declaration needs only what comes before it.
        for node in reversed(self.frame.body):
            if node not in kept and not self._declares_for(node, needed, evaluated):
                continue
            kept.add(node)
            for index in reversed(node.statement.declares):
                declaration = function.variables[index].declaration
                value = declaration.initialiser if declaration else None
                if value and index in needed and self._is_repeatable(index):
                    evaluate(value)
            # Its types may name variables too, as `sizeof x` and `__typeof__(x)` do.
            if node not in self.running and not self._is_redeclared(node, needed, runs_here=False):
                evaluate(node.range)
        return needed, evaluated, kept

    def _is_repeatable(self, index: int) -> bool:
        return self.cut is not None and self.frame.places[index] in self.cut.outline.repeatable

    def _declares_for(self, node: Node, needed: set[int], evaluated: list[Range]) -> bool:
        """Whether a statement that does not run here declares something for those that do."""
        statement = node.statement
        if statement.kind not in ("declaration", "macro"):
            return False
        if not needed.isdisjoint(statement.declares):
            return True
        statics = {
            each.id
            for each in self.syntax.statics(self.function)
            if each.range and node.range.holds(each.range)
        }
        if statics:
            return any(statics & self.function.named_in(where) for where in evaluated)
        return statement.declares_other

    def _homes(self, needed: set[int]) -> dict[int, Home]:
        held = self.changes.held
        homes = {
            index: Home(None, held[place])
            for index, place in enumerate(self.frame.places)
            if place in held and index in needed
        }
        for group in self.groups:
            for local, member in zip(group.moved, self.changes.slots[group].members, strict=False):
                homes[local.index] = Home(self._cache(group), member)
        return homes

    def _redeclarations(self, dropped: set[Node], needed: set[int]) -> list[Redeclaration]:
        hoisted = {node for group in self.groups for node in group.nodes}
        found = []
        for top in (node for node in self.frame.body if node not in dropped):
            then_call = self._only_call(top) if top in self.running else None
            runs_here = top in self.running and not then_call
            for node in top.walk() if runs_here else [top]:
                if node not in hoisted and self._is_redeclared(node, needed, runs_here):
                    initialised = self._initialised(node, runs_here)
                    found.append(
                        Redeclaration(
                            statement=node.index, initialised=initialised, then_call=then_call
                        )
                    )
        return found

    def _is_redeclared(self, node: Node, needed: set[int], runs_here: bool) -> bool:
        if node.statement.kind != "declaration":
            return False
        declared, in_place = set(node.statement.declares), needed - set(self._homes(needed))
        has_values = self._with_values(declared) <= self._initialised(node, runs_here)
        return not (declared <= in_place and has_values) and self.syntax.can_redeclare(node)

    def _initialised(self, node: Node, runs_here: bool) -> set[int]:
        return {i for i in node.statement.declares if runs_here or self._is_repeatable(i)}

    def _with_values(self, variables: set[int]) -> set[int]:
        declarations = ((i, self.function.variables[i].declaration) for i in variables)
        return {index for index, each in declarations if each and each.initialiser}

    # What it caches

    def _cached(self, group: Group) -> CachedWork:
        slot = self.changes.slots[group]
        members = iter(slot.members[len(group.moved) :])
        runs = [
            Run(
                [node.index for node in run.nodes],
                [
                    Saved(_local(local), piece, next(members))
                    for local, pieces in run.saved.items()
                    for piece in pieces
                ],
            )
            for run in group.runs
        ]
        return CachedWork(self._cache(group), slot.ready, runs)

    def _cache(self, group: Group) -> Cache:
        parameters = self.changes.entry.parameters
        kind = next(each.kind for each in parameters if each.name == group.handle)
        alike = [each for each in parameters if each.kind == kind and each.flow == "handle"]
        name = identifier(kind or "") if len(alike) == 1 else group.handle
        return Cache(group.handle, name, self.changes.slots[group].record)


def _local(local: groups.Local) -> Local:
    return Local(local.frame.function.id, local.index, local.is_output)
