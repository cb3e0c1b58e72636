"""Words for labels."""

from collections.abc import Iterable

from partitioner.model.analysis import Label, Span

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
