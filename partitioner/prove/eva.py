"""Reads Eva's log. Its summary and exit status can both look clean when the code is not."""

import re

from partitioner.prove.results import Goal

OPTIONS = (
    "-eva", "-eva-no-show-progress", "-eva-no-results", "-eva-plevel", "20000",
    "-eva-msg-key=-initial-state,-final-states,-summary,-d-cvalue",
)  # fmt: skip
# Both halves are built with -fwrapv. Eva would otherwise drop every run in which a sum overflows.
AS_BUILT = (
    "-no-warn-signed-overflow", "-no-warn-left-shift-negative", "-warn-special-float", "none",
)  # fmt: skip
TAINT = ("-eva-domains", "taint", "-eva-msg-key=d-taint")
# The harness's variables, and the heap, to which no pointer outlives a call.
NOT_GLOBALS = ("split_proof_", "Frama_C_", "__malloc_", "__calloc_")

_MESSAGE = re.compile(r"^\[([\w:-]+)\] (?:(.+?):(\d+): )?(.*(?:\n .*)*)", re.MULTILINE)
_INTEGERS = re.compile(r"(\{-?\d+(?:;-?\d+)*\}|\[-?\d+\.\.-?\d+\])(?:,\d+%\d+)?")
_UNSOUND = re.compile(r"degenerat|recursive call|assembly|asm ", re.IGNORECASE)


def part(log: str, number: int) -> str:
    """What Eva said while it ran one case."""
    pieces = re.split(r"Frama_C_show_each_begun_(\d+):", log)
    return "\n".join(t for n, t in zip(pieces[1::2], pieces[2::2], strict=True) if int(n) == number)


def before(log: str, number: int) -> str:
    """All that Eva said until it had finished with one case."""
    marks = list(re.finditer(r"Frama_C_show_each_begun_(\d+):", log))
    last = max((i for i, mark in enumerate(marks) if int(mark[1]) == number), default=len(marks))
    return log[: marks[last + 1].start()] if last + 1 < len(marks) else log


def values(log: str) -> dict[int, tuple[int, int] | None]:
    """The least and the greatest value shown of each scalar. None if Eva gave no such bounds."""
    shown: dict[int, list[str]] = {}
    for _, _, _, words in _MESSAGE.findall(log):
        if found := re.match(r"\s*Frama_C_show_each_holds_(\d+):(.*)", words, re.DOTALL):
            shown.setdefault(int(found[1]), []).append("".join(found[2].split()))
    hulls: dict[int, tuple[int, int] | None] = {}
    for number, texts in shown.items():
        sets = [_INTEGERS.fullmatch(text) for text in texts]
        numbers = [int(n) for each in sets if each for n in re.findall(r"-?\d+", each[1])]
        hulls[number] = (min(numbers), max(numbers)) if all(sets) else None
    return hulls


def tainted(log: str) -> set[str] | None:
    """The variables that hold a secret or steer by one in the states dumped. None if none was."""
    dumps = re.findall(r"# taint:(.*?)==END OF DUMP==", log, re.DOTALL)
    if not dumps:
        return None
    zones = re.sub(r"\.\w+|\[[^\]]*\]|Locations \(\w+\):|\\nothing", " ", " ".join(dumps))
    return set(re.findall(r"\b[^\W\d]\w*", zones))


def doubt(log: str) -> str | None:
    """Why the analysis as a whole cannot be relied on."""
    for key, _, _, words in _MESSAGE.findall(log):
        text = " ".join(words.split())
        unknown = re.search(r"Neither code nor specification for function (\w+)", text)
        if unknown and not unknown[1].startswith("Frama_C_"):
            return f"Eva has no code or flows for `{unknown[1]}`"
        if key != "eva:alarm" and "Warning" in text and _UNSOUND.search(text):
            return text.removeprefix("Warning: ")[:200]
    return None


def alarms(log: str, entry: str) -> list[Goal]:
    found = []
    for key, file, line, words in _MESSAGE.findall(log):
        text = " ".join(words.split()).removeprefix("Warning: ")
        if key == "eva:alarm" or re.search(r"got status (invalid|unknown)", text):
            found.append(
                Goal(
                    invariant="safety",
                    entry=entry,
                    file=file,
                    line=int(line or 0),
                    claim=text[:200],
                    method="Eva",
                    verdict="alarm",
                )
            )
    return found
