"""Labels, joined and put into words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from partitioner.model.analysis import Label, LineLabel, Span
from partitioner.model.program import Statement
from partitioner.service import Service

_INTEGRITY = ("trusted", "chosen", "forged")
_STAGES = ("const", "key", "call")


def join(labels: Iterable[Label]) -> Label:
    result = Label()
    for label in labels:
        result = Label(
            secret=result.secret or label.secret,
            integrity=max(result.integrity, label.integrity, key=_INTEGRITY.index),
            stage=max(result.stage, label.stage, key=_STAGES.index),
            handles=tuple(sorted({*result.handles, *label.handles})),
        )
    return result


def by_line(service: Service) -> list[LineLabel]:
    """What each line handles. A call also takes on what its callee handles, where that is known."""
    seen: dict[tuple[str, int], list[Label]] = defaultdict(list)
    for line in service.analysis.lines:
        seen[line.file, line.line].append(line.label)
    functions = {function.id: function for function in service.program.functions}
    for frame in (frame for entry in service.analysis.entries for frame in entry.frames):
        if frame.function in functions:
            statements = {s.index: s for s in flattened(functions[frame.function].statements)}
            for facts in frame.statements:
                statement = statements.get(facts.index)
                if statement and facts.calls and statement.kind != "loop":
                    seen[statement.begin.file, statement.begin.line].append(facts.seen)
    return [LineLabel(file, line, join(found)) for (file, line), found in sorted(seen.items())]


def flattened(statements: Iterable[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from flattened(statement.children)


def words(label: Label) -> str:
    return f"{'secret' if label.secret else 'public'}, {label.integrity}"


def colour(label: Label) -> str:
    """The one word that matters most to a reviewer."""
    if label.secret:
        return "secret"
    return "public" if label.integrity == "trusted" else label.integrity


def runs(spans: Iterable[Span]) -> list[tuple[int, int, str]]:
    """Byte ranges with their words, neighbours that read alike being joined."""
    result: list[tuple[int, int, str]] = []
    for span in sorted(spans, key=lambda span: span.start):
        if result and result[-1][1:] == (span.start, words(span.label)):
            result[-1] = (result[-1][0], span.end, result[-1][2])
        else:
            result.append((span.start, span.end, words(span.label)))
    return result
