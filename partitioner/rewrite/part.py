"""Writes the body of one copy of a function."""

from collections.abc import Callable
from dataclasses import dataclass

from partitioner.base.source import Range
from partitioner.model.copies import Cache, CachedWork, Copy, Local, Redirect, Run, Step
from partitioner.model.program import Function, Statement
from partitioner.rewrite.declarations import Declarer
from partitioner.rewrite.edits import Excerpt
from partitioner.rewrite.index import Index
from partitioner.rewrite.statements import Body, Line, Standing

STATE = "split_held"


@dataclass(frozen=True)
class Clone:
    """A copy that has been written."""

    name: str
    function: Function
    prototype: str


class PartWriter:
    def __init__(
        self, copy: Copy, index: Index, standing: Standing, clone: Callable[[Copy], Clone]
    ) -> None:
        """`clone` writes a copy that this one calls."""
        self.callees: list[Clone] = []
        self._copy = copy
        self._clone = clone
        self._functions = index.program.function_by_id
        self._function = function = self._functions[copy.function]
        assert function.body
        self._statements = {statement.index: statement for statement in function.walk()}
        outline = index.outlines[function.body.file]
        self._body = Body(function, outline, standing.inside(function.body, copy.side))
        homes = {
            variable: f"{_name_of(home.cache) if home.cache else STATE}->{home.member}"
            for variable, home in copy.homes.items()
        }
        self._declarer = Declarer(function, self._body, standing, homes)

    def extra_parameters(self) -> list[str]:
        copy = self._copy
        return [
            *(f"struct {cache.record} *{_name_of(cache)}" for cache in copy.caches),
            *([f"struct {copy.state} *{STATE}"] if copy.state else []),
            *(f"void *{self._borrowed(local)}" for local in copy.borrowed),
        ]

    def write(self) -> Excerpt:
        copy, body = self._copy, self._body
        uses = {use for where in copy.evaluated for use in self._function.uses_in(where)}
        for use in sorted(uses, key=lambda use: use.range):
            if use.variable in copy.homes:
                self._declarer.dereference(use)
        for step in copy.steps:
            self._step(step)
        for each in copy.redeclarations:
            statement = self._statements[each.statement]
            call: list[Line] = [(body.take(each.then_call), ";")] if each.then_call else []
            lines = self._declarer.lines(statement, copy.needed, each.initialised)
            body.put_lines(statement, statement.extent, lines + call)
        for work in copy.cached:
            for run in work.runs:
                self._guard(work, run)
        body.drop(copy.dropped)
        if copy.is_split and (unused := self._unused()):
            body.prepend([f"(void){name};" for name in unused])
        if copy.ends_in_success:
            body.append("return 0;")
        return body.excerpt()

    def _unused(self) -> list[str]:
        copy, parameters = self._copy, self._function.parameters
        unused = [p.name for n, p in enumerate(parameters) if n not in copy.needed and p.name]
        holds = any(home.cache is None for home in copy.homes.values())
        passes = any(each.copy.state for step in copy.steps for each in step.redirects)
        return [*unused, STATE] if copy.state and not (holds or passes) else unused

    def _step(self, step: Step) -> None:
        for redirect in step.redirects:
            self._redirect(redirect)
        statement = self._statements[step.statement]
        if step.only_call and statement.kind != "declaration":
            call = self._body.take(step.only_call)
            self._body.put(statement.extent, ("return " if step.returns_call else "", call, ";"))

    def _redirect(self, redirect: Redirect) -> None:
        call, callee = redirect.call, redirect.copy
        clone = self._clone(callee)
        self.callees.append(clone)
        extra = [
            *map(_name_of, callee.caches),
            *([STATE] if callee.state else []),
            *map(self._address, callee.borrowed),
        ]
        if call.respelled is not None:
            self._write_out(call.range, clone.name, [*call.respelled, *extra])
            return
        assert call.name and call.close
        self._body.put(call.name, clone.name, [clone.name])
        if extra:
            self._body.put(call.close, f"{', ' if call.arguments else ''}{', '.join(extra)})")

    def _write_out(self, where: Range, name: str, arguments: list[Range | str]) -> None:
        """Puts a plain call in the place of a macro that expands to one."""
        taken = {a: self._body.take(a) for a in dict.fromkeys(arguments) if isinstance(a, Range)}
        texts = [taken[each] if isinstance(each, Range) else each for each in arguments]
        listed = [piece for text in texts for piece in (", ", text)][1:]
        self._body.put(where, (f"{name}(", *listed, ")"), [name])

    def _guard(self, cached: CachedWork, run: Run) -> None:
        body, cache = self._body, _name_of(cached.cache)
        statements = [self._statements[index] for index in run.statements]
        before, work = self._split_run(statements)
        restore: list[Line] = []
        for saved in run.saved:
            start, end = saved.bytes
            here, there = self._address(saved.local), f"{cache}->{saved.member}"
            here = f"(char *){here} + {start}" if start else here
            work.append((f"__builtin_memcpy({there}, {here}, {end - start});",))
            restore.append((f"__builtin_memcpy({here}, {there}, {end - start});",))
        if run is cached.runs[-1]:
            work.append((f"{cache}->{cached.ready} = 1;",))
        lines = [*before, (f"if (!{cache}->{cached.ready}) {{",), *body.indented(work)]
        if restore:
            lines += [("} else {",), *body.indented(restore)]
        body.put_lines(statements[0], body.span(statements), [*lines, ("}",)])

    def _split_run(self, statements: list[Statement]) -> tuple[list[Line], list[Line]]:
        """What stays outside the test of the flag, and what goes inside."""
        body, (first, *rest) = self._body, statements
        if first.kind != "declaration":
            return [], [(body.deeper(body.span(statements)),)]
        work = [line for index in first.declares for line in self._declarer.store(index)]
        if rest:
            work.append((body.deeper(body.span(rest)),))
        return self._declarer.lines(first, set(first.declares), set()), work

    def _address(self, local: Local) -> str:
        if local.function != self._function.id:
            return self._borrowed(local)
        if local.is_output:
            return self._function.variables[local.index].name
        return self._declarer.sized_address(local.index)

    def _borrowed(self, local: Local) -> str:
        owner = self._functions[local.function]
        return f"split_{owner.name}_{owner.variables[local.index].name}"


def _name_of(cache: Cache) -> str:
    return f"split_{cache.name}_cache"
