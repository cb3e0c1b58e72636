"""Reads Eva's log. Its summary and exit status can both look clean when the code is not."""

import re

from partitioner.prove.results import Goal

OPTIONS = (
    "-eva", "-eva-no-show-progress", "-eva-no-results", "-eva-plevel", "20000",
    "-eva-msg-key=-initial-state,-final-states,-summary",
)  # fmt: skip
TAINT = ("-eva-domains", "taint", "-eva-msg-key=d-taint,-d-cvalue")
OURS = ("split_proof_", "split_leak_", "Frama_C_")

_MESSAGE = re.compile(r"^\[([\w:-]+)\] (?:(.+?):(\d+): )?(.*(?:\n .*)*)", re.MULTILINE)
_UNSOUND = re.compile(r"degenerat|recursive call|assembly|asm ", re.IGNORECASE)


def part(log: str, number: int) -> str:
    """What Eva said while it ran one case."""
    pieces = re.split(r"Frama_C_show_each_begun_(\d+):", log)
    return "\n".join(t for n, t in zip(pieces[1::2], pieces[2::2], strict=True) if int(n) == number)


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
