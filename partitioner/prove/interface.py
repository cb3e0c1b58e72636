"""I2 and I3, with WP and RTE: the dispatcher, each command, and the table of handles."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from partitioner.model import wire
from partitioner.prove import claims, contracts, frama
from partitioner.prove.results import Goal

STEPS = 200_000  # several times what any goal has needed
TABLE_FUNCTIONS = ("split_find", "split_open", "split_close", "split_close_all", "split_has_tag")
SOURCES = {"dispatch": "split_ta.c", "commands": "split_ta.c", "handles": "split_handles.c"}

# The second means that it is proved given others, each of which is a goal or an assumption.
_PROVED = ("Valid", "Partially proven")
_OPTIONS = (
    "-wp", "-wp-rte", "-wp-model", "Typed+cast", "-wp-check-memory-model",
    "-wp-prover", "cvc4", "-wp-steps", str(STEPS), "-wp-timeout", "120", "-wp-par", "1",
)  # fmt: skip
# A command needs none, since its false goal follows from any contradiction in its preconditions.
_SMOKE = ["-wp-smoke-tests", "-wp-no-smoke-dead-code", "-wp-no-smoke-dead-call"]
# On a command, these simplifications and hypotheses cost several times what they save.
_LEAN = [
    f"-wp-no-{option}"
    for option in (
        "pruning", "ground", "extensional", "filter", "reduce", "parasite", "prenex",
        "simplify-land-mask", "simplify-is-cint", "callee-precond",
    )
]  # fmt: skip


def is_covered(op: wire.Operation) -> bool:
    return len(op.commands) == 1 and op.role != "cancel"


def _has_several_calls(service: wire.Wire) -> bool:
    return any(len(op.commands) > 1 for op in service.operations)


def prepare(space: frama.Workspace) -> None:
    service = space.service
    entries = [contracts.EntryContract(service, op) for op in service.entries if is_covered(op)]
    space.detect_provers()
    space.write("commands.c", space.render("commands.c", entries=entries, any_of=contracts.any_of))
    space.write("dispatch.c", space.render("dispatch.c", several=_has_several_calls(service)))
    if service.kinds:
        space.write("handles.c", space.render("handles.c"))


def functions(service: wire.Wire) -> dict[str, list[str]]:
    """What is to be proved, by unit."""
    covered = [op for op in service.operations if is_covered(op)]
    dispatch = ["TA_InvokeCommandEntryPoint", "dispatch"]
    dispatch += [f"batch_{op.name}" for op in covered if op.batch]
    return {
        "commands": [f"run_{op.commands[0].name}" for op in covered],
        "dispatch": dispatch + (["TA_CloseSessionEntryPoint"] if service.kinds else []),
        "handles": list(TABLE_FUNCTIONS) if service.kinds else [],
    }


def not_covered(service: wire.Wire) -> Iterator[Goal]:
    for op in service.entries:
        if len(op.commands) > 1:
            for invariant in ("I2", "I3"):
                claim = "not covered: the entry is cut into several calls of the TA"
                yield Goal(invariant=invariant, entry=op.name, claim=claim, verdict="unproved")


def _goal(function: str, unit: str, line: int, name: str, proved: bool) -> Goal:
    invariant, claim = claims.WORDS.get(name, claims.OTHER)
    return Goal(
        invariant=invariant,
        entry=function.removeprefix("run_"),
        file=f"ta/{SOURCES[unit]}",
        line=line,
        claim=claim,
        verdict="proved" if proved else "unproved",
    )


def _failure(entry: str, unit: str, claim: str) -> Goal:
    file = f"ta/{SOURCES[unit]}"
    return Goal(invariant="I3", entry=entry, file=file, claim=claim, verdict="unproved")


def read_goals(
    unit: str, names: Sequence[str], lines: dict[str, int], table: str, log: str
) -> list[Goal]:
    """The verdicts in WP's table of properties, checked against its log."""
    goals, seen = [], set()
    for row in csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE):
        function, kind = row["function"], row["property kind"]
        # A function's own preconditions are goals where it is called.
        if function not in names or kind == "precondition":
            continue
        label = re.match(r"(?:(?:loop invariant|assert) )?(\w+):", row["property"])
        name = label[1] if label and label[1] in claims.WORDS else kind
        if "wp_smoke" in row["property"]:
            continue
        line = int(row["line"]) if row["file"] == SOURCES[unit] else lines[function]
        proved = row["status"] in _PROVED
        # Proving the false goal shows a fault. Failing to prove it shows nothing: see witness.py.
        if name != "reachable":
            goals.append(_goal(function, unit, line, name, proved))
            seen.add(function)
        elif proved:
            goals.append(_goal(function, unit, line, name, False))
    for function in names:
        if function not in seen:
            goals.append(_failure(function, unit, "Frama-C gave no verdict on it"))
        if re.search(rf"\[Failed\] Smoke-test \w*_{function}_wp_smoke", log):
            goals.append(_failure(function, unit, "its assumptions do not contradict"))
    verdicts = re.findall(r"^\[wp\] \[[^\]]*\] Goal (\w+) : (\w+)", log, re.MULTILINE)
    still_open = [n for n, v in verdicts if v != "Valid" and not n.endswith("ensures_reachable")]
    doubts = still_open or "[Failed] Smoke-test" in log or not verdicts
    if doubts and all(goal.verdict == "proved" for goal in goals):
        goals.append(_failure(unit, unit, "WP's log and its table of properties agree"))
    return goals


def check(space: frama.Workspace, unit: str, names: Sequence[str]) -> list[Goal]:
    lines = space.lines(SOURCES[unit])
    if missing := [name for name in names if name not in lines]:
        return [_failure(name, unit, "the glue defines it") for name in missing]
    job = f"{unit}-{names[0]}"
    arguments = [f"{unit}.c", *_OPTIONS, "-wp-fct", ",".join(names)]
    arguments += _LEAN if unit != "handles" else []
    arguments += _SMOKE if unit != "commands" else []
    ended, log = space.run(job, [*arguments, "-then", "-report-csv", f"{job}.csv"])
    if not ended:
        return [_failure(unit, unit, f"Frama-C stopped: {frama.complaint(log)}")]
    return read_goals(unit, names, lines, space.read(f"{job}.csv"), log)
