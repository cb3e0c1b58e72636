"""Writes the body of one copy of a function."""

import re
from typing import TYPE_CHECKING

from partitioner.model.program import Range
from partitioner.placement.groups import Group, Local, Run
from partitioner.placement.schedule import side_of
from partitioner.placement.storage import identifier
from partitioner.placement.syntax import uses_in
from partitioner.placement.tree import Invocation, Node
from partitioner.rewrite.declarations import Declarer
from partitioner.rewrite.edits import Excerpt
from partitioner.rewrite.statements import Body, Line

if TYPE_CHECKING:
    from partitioner.rewrite.clone import Clone, Cloner, Rewriting

STATE = "split_held"


class PartWriter:
    def __init__(
        self, frame: Invocation, phase: int, rewriting: "Rewriting", cloner: "Cloner"
    ) -> None:
        assert frame.function.body
        self.frame = frame
        self.function = frame.function
        self.phase = phase
        self.rewriting = rewriting
        self.cloner = cloner
        self.syntax = cloner.syntax
        self.cut = cut = rewriting.cut
        self.is_split = cut is not None and cut.is_split(frame)
        standing = cloner.standing.inside(frame.function.body, side_of(phase))
        self.body = Body(frame.function.body, self.syntax, standing)
        self.declarer = Declarer(self.body, self.syntax)
        self.callees: list[Clone] = []

        # The hoisted work in this function and below it.
        self.below = [
            group
            for group in rewriting.slots
            if frame in group.frame.outwards()
            and (not cut or cut.phase_of(group.nodes[0]) == phase)
        ]
        self.groups = [group for group in self.below if group.frame is frame]
        used = {group.handle for group in self.below}
        self.handles = [each.name for each in rewriting.entry.parameters if each.name in used]
        outer = list(frame.outwards())[1:]
        saved = (local for group in self.below for run in group.runs for local in run.saved)
        self.borrowed = [local for local in dict.fromkeys(saved) if local.frame in outer]
        self.takes_state = self.is_split and rewriting.state is not None
        self.closes = self._closes(frame)
        self.returns = self.function.result.category != "void" and (
            self.closes or self._fails(frame)
        )

    def summary(self) -> str:
        name = f"{self.function.written_name or self.function.name}()"
        if not self.is_split:
            return f"{name}, with the work that depends only on a handle done once."
        return f"The {'TA' if side_of(self.phase) == 'ta' else 'host'}'s share of {name}."

    def extra_parameters(self) -> list[str]:
        tags = {group.handle: self.rewriting.slots[group].record for group in self.below}
        state = self.rewriting.state
        return [
            *(f"struct {tags[handle]} *{self._cache(handle)}" for handle in self.handles),
            *([f"struct {state.tag} *{STATE}"] if state and self.takes_state else []),
            *(f"void *{self._borrowed(local)}" for local in self.borrowed),
        ]

    def write(self) -> Excerpt:
        running = [node for node in self.frame.body if self._runs(node)]
        ranges = [self._text_of(node) for node in running]
        named = self._named(running, ranges)
        self._move_locals(ranges if self.is_split else [self.body.range], named)
        for top in running:
            self._redirect_calls(top)
        hoisted = {node for group in self.groups for node in group.nodes}
        dropped = set()
        for top in self.frame.body:
            is_here = top in running and self._is_whole(top)
            if top not in running and not self._declares_something_needed(top, named, ranges):
                dropped.add(top)
                continue
            for node in top.walk() if is_here else [top]:
                if node.statement.kind == "declaration" and node not in hoisted:
                    self._redeclare(node, named, runs_elsewhere=not is_here)
        for group in self.groups:
            self._guard(group)
        self.body.drop(self.frame.body, dropped)
        if self.is_split:
            self._finish(running, named)
        return self.body.excerpt()

    # Which statements this part has

    def _runs(self, node: Node) -> bool:
        return not (self.cut and self.is_split) or self.phase in self.cut.phases_of(node)

    def _closes(self, frame: Invocation) -> bool:
        """Whether this part of a function is the one that gives its result."""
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

    def _is_whole(self, node: Node) -> bool:
        """False where only the call of a wrapper is left of a statement."""
        callee = self.cut.outline.opened.get(node) if self.cut and self.is_split else None
        return callee is None or self._closes(callee)

    def _text_of(self, node: Node) -> Range:
        call = None if self._is_whole(node) else node.callees[0].call
        return call.range if call else node.range

    def _named(self, running: list[Node], ranges: list[Range]) -> set[int]:
        """The variables that this part needs."""
        if not (self.cut and self.is_split):
            return set(range(len(self.function.variables)))
        named = {use.variable for where in ranges for use in uses_in(self.function, where)}
        named |= {i for node in running if self._is_whole(node) for i in node.statement.declares}
        for index, variable in reversed(list(enumerate(self.function.variables))):
            value = variable.declaration.initialiser if variable.declaration else None
            if value and index in named and self.frame.places[index] in self.cut.outline.repeatable:
                named |= {use.variable for use in uses_in(self.function, value)}
                ranges.append(value)
        return named

    def _declares_something_needed(self, node: Node, named: set[int], ranges: list[Range]) -> bool:
        statement = node.statement
        statics = [
            each.name
            for each in self.syntax.statics(self.function)
            if each.range and node.range.holds(each.range)
        ]
        if statement.kind not in ("declaration", "macro"):
            return False
        if statics:
            text = " ".join(self.syntax.code(where) for where in ranges)
            return any(re.search(rf"\b{name}\b", text) for name in statics)
        return statement.declares_other or not named.isdisjoint(statement.declares)

    def _finish(self, running: list[Node], named: set[int]) -> None:
        unused = [
            p.name for n, p in enumerate(self.function.parameters) if n not in named and p.name
        ]
        uses_state = any(home.startswith(f"{STATE}->") for home in self.declarer.homes.values())
        if self.takes_state and not uses_state and not any(c.takes_state for c in self.callees):
            unused.append(STATE)
        if unused:
            self.body.prepend([f"(void){name};" for name in unused])
        ends_in_return = running and running[-1].statement.kind == "return"
        if (
            self.returns
            and not self.closes
            and not (ends_in_return and self._passes_on(running[-1]))
        ):
            self.body.append("return 0;")

    def _passes_on(self, node: Node) -> bool:
        return self._fails(node.callees[0])

    # Locals

    def _move_locals(self, ranges: list[Range], named: set[int]) -> None:
        homes = self.declarer.homes
        for index, place in enumerate(self.frame.places):
            if place in self.rewriting.held and index in named:
                homes[index] = f"{STATE}->{self.rewriting.held[place]}"
        for group in self.groups:
            for local, member in zip(
                group.moved, self.rewriting.slots[group].members, strict=False
            ):
                homes[local.index] = f"{self._cache(group.handle)}->{member}"
        uses = {use for where in ranges for use in uses_in(self.function, where)}
        for use in sorted(uses, key=lambda use: use.range):
            if use.variable in homes:
                self.declarer.dereference(self.function, use)

    def _redeclare(self, node: Node, named: set[int], runs_elsewhere: bool) -> None:
        declared = set(node.statement.declares)
        if not self.syntax.can_redeclare(node):
            return
        initialised = declared
        if self.cut and runs_elsewhere:
            initialised = {
                i for i in declared if self.frame.places[i] in self.cut.outline.repeatable
            }
        values = {
            index
            for index in declared
            if (each := self.function.variables[index].declaration) and each.initialiser
        }
        if declared <= named and values <= initialised and declared.isdisjoint(self.declarer.homes):
            return
        call: list[Line] = []
        if self._runs(node) and not self._is_whole(node):
            call = [(self.body.take(self._text_of(node)), ";")]
        lines = self.declarer.lines(node, named, initialised)
        self.body.put_lines(node, node.range, lines + call)

    # Calls

    def _redirect_calls(self, top: Node) -> None:
        cut = self.cut
        for node in top.walk() if self._is_whole(top) else [top]:
            for callee in node.callees:
                has_hoists = any(callee in group.frame.outwards() for group in self.below)
                if has_hoists or (cut and cut.is_split(callee)):
                    self._redirect(callee)
        if not self._is_whole(top) and top.statement.kind != "declaration":
            call = self.body.take(self._text_of(top))
            passes_on = top.statement.kind == "return" and self._passes_on(top)
            self.body.put(top.range, ("return " if passes_on else "", call, ";"))

    def _redirect(self, callee: Invocation) -> None:
        call = callee.call
        assert call and call.name and call.close
        clone = self.cloner.clone(callee, self.phase, self.rewriting)
        self.callees.append(clone)
        extra = [
            *(self._cache(handle) for handle in clone.handles),
            *([STATE] if clone.takes_state else []),
            *(self._address(local) for local in clone.borrowed),
        ]
        self.body.put(call.name, clone.name, [clone.name])
        if extra:
            self.body.put(call.close, f"{', ' if call.arguments else ''}{', '.join(extra)})")

    # Caches

    def _guard(self, group: Group) -> None:
        slot, cache = self.rewriting.slots[group], self._cache(group.handle)
        members = iter(slot.members[len(group.moved) :])
        for run in group.runs:
            before, work = self._split_run(run)
            restore: list[Line] = []
            for local, saved in run.saved.items():
                for start, end in saved:
                    here, there = self._address(local), f"{cache}->{next(members)}"
                    here = f"(char *){here} + {start}" if start else here
                    work.append((f"__builtin_memcpy({there}, {here}, {end - start});",))
                    restore.append((f"__builtin_memcpy({here}, {there}, {end - start});",))
            if run is group.runs[-1]:
                work.append((f"{cache}->{slot.ready} = 1;",))
            lines = [*before, (f"if (!{cache}->{slot.ready}) {{",), *self.body.indented(work)]
            if restore:
                lines += [("} else {",), *self.body.indented(restore)]
            self.body.put_lines(run.nodes[0], self.body.span(run.nodes), [*lines, ("}",)])

    def _split_run(self, run: Run) -> tuple[list[Line], list[Line]]:
        """What stays outside the test of the flag, and what goes inside."""
        first, *rest = run.nodes
        if first.statement.kind != "declaration":
            return [], [(self.body.deeper(self.body.span(run.nodes)),)]
        declared = first.statement.declares
        work = [line for index in declared for line in self.declarer.store(first, index)]
        if rest:
            work.append((self.body.deeper(self.body.span(rest)),))
        return self.declarer.lines(first, set(declared), set()), work

    def _cache(self, handle: str) -> str:
        """Named by kind, so that entries which name the handle differently can share a copy."""
        parameters = self.rewriting.entry.parameters
        kind = next(each.kind for each in parameters if each.name == handle)
        alike = [each.name for each in parameters if each.kind == kind and each.flow == "handle"]
        return f"split_{identifier(kind or '') if len(alike) == 1 else handle}_cache"

    def _address(self, local: Local) -> str:
        if local.frame is not self.frame:
            return self._borrowed(local)
        if local.is_output:
            return local.name
        return self.declarer.address(self.function.variables[local.index], local.index)

    @staticmethod
    def _borrowed(local: Local) -> str:
        return f"split_{local.frame.function.name}_{local.name}"
