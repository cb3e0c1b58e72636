"""Analyses a program, with a guard wherever the engine finds that it only lacks precision.

The verdict is on source that has the guards in it, so a guard that does not help is a finding.
"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from partitioner.analyzer import engine, frontend
from partitioner.base import lexer, source
from partitioner.base.source import Location, Range
from partitioner.model.analysis import Analysis
from partitioner.model.guards import AT_MOST, NOT_ZERO, Guard, Wrapper, insertions
from partitioner.model.interface import Interface
from partitioner.model.program import Check, Function, Program

# One guard may bring the next within reach, as a divisor does an index that is the quotient.
_MOST_ROUNDS = 3
_WORD = "unsigned long long"
# The engine has models of these two.
_PRELUDE = f"""
{_WORD} __{AT_MOST}({_WORD}, {_WORD});
{_WORD} __{NOT_ZERO}({_WORD});
#define {AT_MOST} __{AT_MOST}
#define {NOT_ZERO} __{NOT_ZERO}
"""


def analyse(program: Program, interface: Interface) -> Analysis:
    analysis = engine.analyse(program, interface)
    guards: dict[Location, Guard] = {}
    for _ in range(_MOST_ROUNDS):
        wanted = set(analysis.imprecise) - guards.keys()
        if not (new := dict(_guards_at(wanted, program, interface))):
            break
        guards |= new
        bitcode = frontend.edited_bitcode(program, _edited(list(guards.values())), _PRELUDE)
        analysis = engine.analyse(replace(program, bitcode=bitcode), interface)
    analysis.guards = [guards[site] for site in sorted(guards)]
    analysis.proved = max(analysis.proved - len(guards), 0)
    return analysis


def _guards_at(
    sites: set[Location], program: Program, interface: Interface
) -> Iterator[tuple[Location, Guard]]:
    checks: dict[Location, dict[str, list[Check]]] = defaultdict(dict)
    texts: dict[Location, Range] = {}
    for function in program.functions if sites else []:
        for hazard in function.hazards:
            for site in sites.intersection(hazard.sites):
                usable = [c for c in hazard.checks if _has_size(c, function, program, interface)]
                checks[site].setdefault(function.id, []).extend(usable)
                if usable:
                    texts.setdefault(site, hazard.range)
    # A twin is not what runs.
    twins = program.reached_from(each.twin for each in interface.externals)
    for site, text in texts.items():
        own, *others = checks[site].values()
        if all(other == own for other in others) and twins.isdisjoint(checks[site]):
            guard = Guard(
                location=site,
                functions=list(checks[site]),
                text=source.spelling(text),
                wrappers=[_wrapper(check) for check in own],
                repeats_text=any(check.offsets for check in own),
            )
            yield site, guard


def _has_size(check: Check, function: Function, program: Program, interface: Interface) -> bool:
    """An array parameter has its declared size only if the glue makes every call."""
    if check.parameter is None:
        return True
    callers = (each.references for kind in (program.functions, program.globals) for each in kind)
    given = [e.parameters[check.parameter] for e in interface.entries if e.function == function.id]
    return (
        bool(given)
        and all(not each.length and each.size == check.count * check.element for each in given)
        and not any(function.id in references for references in callers)
    )


def _wrapper(check: Check) -> Wrapper:
    if check.kind == "divisor":
        before, after = f"({check.type}){NOT_ZERO}(", ")"
    else:
        before, after = f"{AT_MOST}(", f", {_most(check)})"
    if "," in lexer.words(source.spelling(check.operand)):
        before, after = f"{before}(", f"){after}"
    return Wrapper(check.operand, check.location, before, after)


def _most(check: Check) -> str:
    if check.kind != "length":
        return str(check.count - 1)
    if not check.offsets:
        return str(check.count * check.element)
    offsets = [source.spelling(each) for each in check.offsets]
    offset = " + ".join(each if each.isidentifier() else f"({each})" for each in offsets)
    room = f"{check.count} - {AT_MOST}({offset}, {check.count})"
    return room if check.element == 1 else f"({room}) * {check.element}"


def _edited(guards: list[Guard]) -> dict[str, bytes]:
    """The files that have guards. All that was there keeps its line and its column."""
    starts = {each.operand: each.location for guard in guards for each in guard.wrappers}
    original = {operand.file: source.content(operand.file) for operand in starts}
    edited = dict(original)
    for at, text in reversed(insertions(guards).items()):
        before, lines = original[at.file][: at.start], source.Lines(original[at.file])
        operand = next(each for each in starts if each.holds(at))
        line = starts[operand].line + lines.at(at.start) - lines.at(operand.start)
        column = at.start - max(before.rfind(b"\n"), before.rfind(b"\r")) - 1
        added = f"{text}\n#line {line}\n{' ' * column}".encode(errors="surrogateescape")
        edited[at.file] = before + added + edited[at.file][at.start :]
    return edited
