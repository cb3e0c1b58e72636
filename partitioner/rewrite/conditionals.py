"""Decides which #if of a file can be resolved, from what the preprocessor skipped."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from partitioner.base.lexer import Directive, Scan, Span

_OPENERS = ("if", "ifdef", "ifndef")
_FOLLOWERS = ("elif", "elifdef", "elifndef", "else", "endif")


@dataclass
class Conditionals:
    guard: list[Directive] = field(default_factory=list)  # its #ifndef, #define and #endif
    varying: list[list[Directive]] = field(default_factory=list)  # each from #if to #endif
    resolved: list[list[Directive]] = field(default_factory=list)
    dead: list[Span] = field(default_factory=list)  # branches that no reading takes


def classify(scan: Scan, readings: Sequence[Sequence[Span]]) -> Conditionals:
    """`readings` holds the skipped bytes of each time that the file was read."""
    result = Conditionals()
    for chain in _chains(scan.directives):
        outcomes = {
            _branch_taken(chain, skipped)
            for skipped in readings
            if not any(start < chain[0].start < end for start, end in skipped)
        }
        if not outcomes:
            continue
        result.dead += [
            (head.end, following.start)
            for index, (head, following) in enumerate(pairwise(chain))
            if index not in outcomes
        ]
        if 0 in outcomes and _is_guard(chain, scan):
            result.guard = [chain[0], scan.directives[1], chain[1]]
        else:
            (result.varying if len(outcomes) > 1 else result.resolved).append(chain)
    return result


def _chains(directives: Sequence[Directive]) -> list[list[Directive]]:
    chains: list[list[Directive]] = []
    unclosed: list[list[Directive]] = []
    for directive in directives:
        if directive.name in _OPENERS:
            unclosed.append([directive])
            chains.append(unclosed[-1])
        elif directive.name in _FOLLOWERS and unclosed:
            unclosed[-1].append(directive)
            if directive.name == "endif":
                unclosed.pop()
    return chains


def _branch_taken(chain: Sequence[Directive], skipped: Sequence[Span]) -> int | None:
    """A skip starts at one directive of the chain and ends within a later one."""
    for index, (head, following) in enumerate(pairwise(chain)):
        if not any(start <= head.start and following.start < end for start, end in skipped):
            return index
    return None


def _is_guard(chain: Sequence[Directive], scan: Scan) -> bool:
    first, last = scan.directives[0], scan.directives[-1]
    if list(chain) != [first, last]:
        return False
    if scan.tokens and not first.end <= scan.tokens[0][0] <= scan.tokens[-1][0] < last.start:
        return False
    define = scan.directives[1]
    test = [word for word in first.words if word not in "()"]
    tests = (["ifndef", define.subject], ["if", "!", "defined", define.subject])
    return define.name == "define" and test in tests
