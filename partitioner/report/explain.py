"""Says why a function or a value is where it is."""

from collections import defaultdict
from collections.abc import Iterator

from partitioner.base.errors import InputError, UsageError
from partitioner.base.excerpt import place
from partitioner.base.source import Location, source_line
from partitioner.base.wording import suggestion
from partitioner.model.analysis import Label, Span, join
from partitioner.model.interface import Entry, Kind, Parameter
from partitioner.model.program import CType, Function, Global, Variable
from partitioner.model.service import Service
from partitioner.report import graph, labels
from partitioner.report.summary import route
from partitioner.spec import shapes
from partitioner.spec.names import spoken
from partitioner.spec.syntax import Name

_SIDES = {
    "ta": "runs in the TA",
    "host": "runs in the host",
    "both": "runs on both sides",
    "unused": "is in neither half",
}
_MOST_LINES = 8


def explain(service: Service, name: str) -> list[str]:
    """A paragraph for each thing of that name."""
    explainer = _Explainer(service)
    paragraphs = [list(lines) for lines in explainer.named(name)]
    if not paragraphs:
        hint = suggestion(name, explainer.known_names())
        raise UsageError(f"`{service.interface.name}` has nothing named `{name}`", hint)
    return [line for lines in paragraphs for line in ("", *lines)][1:]


class _Explainer:
    def __init__(self, service: Service) -> None:
        if service.halves is None:
            raise UsageError("nothing could be placed: fix what `partitioner --annotate` reports")
        self.service, self.interface, self.analysis = service, service.interface, service.analysis
        self.functions = {f.id: f for f in service.program.functions if not f.system}
        self.placed = {placed.id: placed for placed in service.halves.functions}
        self.plans = {plan.name: plan for plan in service.halves.plan.entries}
        self.facts = {facts.name: facts for facts in service.analysis.entries}
        self.written_names = service.program.written_names
        self.callees = graph.callees(service.program)

    def _aliases(self, function: Function) -> set[str]:
        return {function.name, spoken(function), *(e.name for e in self._entries_of(function))}

    def _entries_of(self, function: Function) -> list[Entry]:
        return [entry for entry in self.interface.entries if entry.function == function.id]

    def known_names(self) -> Iterator[str]:
        yield from (variable.name for variable in self.service.program.globals)
        yield from (kind.name for kind in self.interface.kinds)
        for function in self.functions.values():
            for alias in self._aliases(function):
                yield alias
                yield from (f"{alias}.{variable.name}" for variable in function.variables)

    def named(self, name: str) -> Iterator[Iterator[str]]:
        owner, _, member = name.partition(".")
        owners = [f for f in self.functions.values() if owner in self._aliases(f)]
        for function in owners:
            if not member:
                yield self._function(function)
            yield from (
                self._local(function, v) for v in function.variables if member and v.name == member
            )
        kinds = [kind for kind in self.interface.kinds if owner in (kind.name, kind.type.name)]
        yield from (self._kind(kind, member) for kind in kinds)
        for variable in self.service.program.globals:
            in_owner = variable.function in [function.id for function in owners]
            if variable.name == name or (in_owner and variable.name == member):
                yield self._global(variable)
            elif variable.name == owner and member and not owners and not kinds:
                yield self._global(variable, member)

    def _function(self, function: Function) -> Iterator[str]:
        placed = self.placed.get(function.id)
        where = f"`{spoken(function)}` ({place(function.location)})"
        if function.id in self.interface.random:
            yield f"{where} is the entropy source: each side that calls it gets a generated body"
        elif placed and placed.why.startswith("in the "):
            yield f"{where} runs {placed.why}"
        elif placed:
            yield f"{where} {_SIDES[placed.side]}: {placed.why}"
        else:
            yield f"{where} has no body in the sources"
        for entry in self._entries_of(function):
            plan = self.plans[entry.name]
            yield f"  as the entry `{entry.name}`: {route(plan, self.written_names)}"
            for part in plan.parts:
                for lines in part.statements:
                    yield _quoted(Location(lines.file, lines.first), f"{part.side:<4}")
        for entry in self.interface.entries:
            if len(chain := self._chain(entry, function.id)) > 1:
                yield f"  `{entry.name}` reaches it by {' -> '.join(chain)}"
        for plan in self.plans.values():
            for hoist in plan.hoists:
                if hoist.function == function.name:
                    yield (
                        f"  in `{plan.name}`, its call at {place(hoist.location)} depends on "
                        f"`{hoist.handle}` alone, so it runs once and is cached with that handle"
                    )
        yield from self._secret_lines(function)

    def _chain(self, entry: Entry, target: str) -> list[str]:
        """The shortest chain of calls from an entry, through functions that it may execute."""
        runs = (
            set(self.facts[entry.name].functions) | {target} if entry.name in self.facts else set()
        )
        chains = {entry.function: [entry.function]}
        queue = [entry.function]
        for caller in queue:
            for callee in self.callees.get(caller, []):
                if callee in runs and callee in self.functions and callee not in chains:
                    chains[callee] = [*chains[caller], callee]
                    queue.append(callee)
        return [spoken(self.functions[name]) for name in chains.get(target, [])]

    def _secret_lines(self, function: Function) -> Iterator[str]:
        if not function.statements:
            return
        first, last = function.statements[0].begin, function.statements[-1].end
        lines = sorted(
            seen.line
            for seen in labels.by_line(self.service)
            if seen.label.secret
            and seen.file == first.file
            and first.line <= seen.line <= last.line
        )
        if lines:
            yield "  it handles secrets at:"
            yield from (_quoted(Location(first.file, line)) for line in lines[:_MOST_LINES])
        if len(lines) > _MOST_LINES:
            yield f"    and {len(lines) - _MOST_LINES} more"

    def _local(self, function: Function, variable: Variable) -> Iterator[str]:
        placed = self.placed.get(function.id)
        is_cut = any(len(self.plans[entry.name].parts) > 1 for entry in self._entries_of(function))
        side = ", which is cut" if is_cut else f", which {_SIDES[placed.side]}" if placed else ""
        yield f"`{variable.name}` ({place(variable.location)}) is in `{spoken(function)}`{side}"
        for entry in self._entries_of(function):
            for parameter in entry.parameters:
                if parameter.location == variable.location and parameter.name == variable.name:
                    yield f"  in the entry `{entry.name}`, {_role(parameter)}"
                    facts = self.facts.get(entry.name)
                    if facts and parameter.flow not in ("in", "handle"):
                        yield from _spans(facts.parameters.get(parameter.name, []), parameter.type)
        reads = self._reads(function, variable)
        if reads:
            yield "  what is read from it:"
        for location, label in sorted(reads.items())[: 2 * _MOST_LINES]:
            yield _quoted(location, f"[{_describe(label)}]")

    def _reads(self, function: Function, variable: Variable) -> dict[Location, Label]:
        """Only calls that happen once for each call of an entry are recorded in this detail."""
        seen: dict[Location, list[Label]] = defaultdict(list)
        for frame in (frame for facts in self.facts.values() for frame in facts.frames):
            if frame.function != function.id:
                continue
            begins = {s.index: s.begin for s in function.walk()}
            for facts in frame.statements:
                for touch in facts.reads:
                    pointee = touch.storage == "parameter" and frame.parent is None
                    mine = touch.name == variable.name and (
                        pointee or touch.declared == variable.location
                    )
                    if mine and facts.index in begins and not touch.label.pointer:
                        seen[begins[facts.index]].append(touch.label)
        return {location: join(found) for location, found in seen.items()}

    def _kind(self, kind: Kind, member: str) -> Iterator[str]:
        spans = _of_member(self.analysis.kinds.get(kind.name, []), kind, member)
        yield (
            f"`{kind.name}` ({place(kind.location)}) is a kind of handle: "
            f"its {kind.size:,} bytes stay in the TA"
        )
        yield from _spans(spans, kind.type)
        for entry in self.interface.entries:
            written = self.facts[entry.name].written_handles if entry.name in self.facts else []
            for p in (p for p in entry.parameters if p.kind == kind.name):
                verb = "makes" if p.flow == "new" else "changes" if p.name in written else "reads"
                closes = " and closes" if p.consumed else ""
                yield f"  `{entry.name}` {verb}{closes} one, as `{p.name}`"

    def _global(self, variable: Global, member: str = "") -> Iterator[str]:
        where = f"`{variable.name}` ({place(variable.location)})"
        readers = [f.name for f in self.facts.values() if variable.id in f.read_globals]
        writers = [f.name for f in self.facts.values() if variable.id in f.written_globals]
        spans = self.analysis.globals.get(variable.id, [])
        if writers or any(span.label.secret for span in spans):
            why = "an entry writes it" if writers else "it is secret"
            stored = ", and in secure storage" if variable.id in self.interface.persistent else ""
            yield f"{where} is kept in the TA{stored}, as {why}"
        else:
            yield f"{where} never changes, so it goes with the functions that name it"
        yield from _spans(_of_member(spans, variable, member), variable.type)
        for verb, entries in (("written", writers), ("read", readers)):
            if entries:
                yield f"  it is {verb} under {', '.join(entries)}"
        for function in self.functions.values():
            if variable.id in function.references and function.id in self.placed:
                side = _SIDES[self.placed[function.id].side]
                yield f"  `{spoken(function)}` names it, and {side}"


def _quoted(location: Location, tag: str = "") -> str:
    code = (source_line(location.file, location.line) or "").strip()
    tag = f"{tag} " if tag else ""
    return f"    {tag}{place(Location(location.file, location.line))}: {code}"


def _describe(label: Label) -> str:
    stage = {"const": ", constant", "key": f", fixed by {', '.join(label.handles)}", "call": ""}
    return labels.words(label) + stage[label.stage]


def _of_member(spans: list[Span], owner: Kind | Global, member: str) -> list[Span]:
    if not member:
        return spans
    try:
        _, (start, end) = shapes.member(owner.type, Name(member, owner.location))
    except InputError as error:
        raise UsageError(error.diagnostic.message, error.diagnostic.fix) from None
    inside = [span for span in spans if span.start < end and start < span.end]
    return [Span(max(s.start, start), min(s.end, end), s.label) for s in inside]


def _spans(spans: list[Span], c_type: CType) -> Iterator[str]:
    record = c_type.element if c_type.category == "pointer" and c_type.element else c_type
    extents = {field.name: shapes.field_bytes(field) for field in record.fields if field.name}
    for start, end, words in labels.runs(spans):
        fields = [name for name, (first, last) in extents.items() if first < end and start < last]
        yield f"    bytes {start} .. {end}: {words}" + (f" ({', '.join(fields)})" if fields else "")


def _role(parameter: Parameter) -> str:
    if parameter.kind:
        return f"it stays in the TA, and the host holds a handle of the kind `{parameter.kind}`"
    roles = []
    if parameter.flow != "out":
        chosen = f'the host chooses it: "{parameter.chosen}"'
        roles.append(chosen if parameter.chosen else "it is host data that may influence no secret")
    if parameter.flow != "in":
        released = f'it is released: "{parameter.release}"'
        roles.append(released if parameter.release else "it is an output that may hold no secret")
    return "; ".join(roles)
