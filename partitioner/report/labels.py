"""Labels, joined and put into words."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from partitioner.model.analysis import Label, LineLabel, Span, join
from partitioner.model.service import Service


def by_line(service: Service) -> list[LineLabel]:
    """What each line handles. A call also takes on what its callee handles, where that is known."""
    seen: dict[tuple[str, int], list[Label]] = defaultdict(list)
    for line in service.analysis.lines:
        seen[line.file, line.line].append(line.label)
    functions = service.program.function_by_id
    for frame in (frame for entry in service.analysis.entries for frame in entry.frames):
        if frame.function in functions:
            statements = {s.index: s for s in functions[frame.function].walk()}
            for facts in frame.statements:
                statement = statements.get(facts.index)
                if statement and facts.calls and statement.kind != "loop":
                    seen[statement.begin.file, statement.begin.line].append(facts.seen)
    # That a line handles an address tells a reviewer nothing.
    joined = ((place, replace(join(found), pointer=False)) for place, found in sorted(seen.items()))
    return [LineLabel(*place, label) for place, label in joined]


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
