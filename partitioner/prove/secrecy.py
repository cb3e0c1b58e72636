"""I1 and the safety of the service's own code, with Eva's taint and alarms.

Each command runs with the service's real code, from any state in which only the guessed bytes are
secret, and must end in such a state. By induction the result holds for any sequence of calls.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from partitioner.model import wire
from partitioner.model.ranges import ByteRange
from partitioner.model.service import Service
from partitioner.prove import eva, frama, interface, labels, stubs, weave
from partitioner.prove.claims import Invariant
from partitioner.prove.results import Goal

COARSE = ["-eva-widening-delay", "1", "-eva-widening-period", "1"]
FINE = ["-eva-auto-loop-unroll", "256", "-eva-slevel", "20"]
STATES_WHEN_UNROLLED = 2000
MOST_BOUNDS = 4  # each costs every loop another turn

SINKS = {
    "split_leak_result": "the result code depends on no secret",
    "split_leak_reply": "the status and outputs depend on no secret, unless they are released",
    "split_leak_length": "no length depends on a secret",
    "split_leak_external": "what storage and externals show the host depends on no secret",
    "split_leak_object": "no secret is left in the public bytes of an object",
}
GLOBALS = "no secret is left in a public global"
_DECLASSIFY = re.compile(r"(#define SPLIT_DECLASSIFY\(ptr, bytes, why\)) \(\(void\)0\)")


@dataclass
class Case:
    """A command or a destructor, as the harness runs it."""

    name: str
    call: str
    size: int = wire.HEADER_SIZE
    objects: list[tuple[wire.Pool, bool]] = field(default_factory=list)  # and whether it is new
    secret_inputs: list[ByteRange] = field(default_factory=list)
    shown: list[ByteRange] = field(default_factory=list)
    keeps_objects: bool = True


def _case(service: wire.Wire, op: wire.Operation) -> Case:
    handles = [v for flow in ("handle", "new") for v in op.values if v.flow == flow]
    inputs = [value for value in op.values if value.flow in ("in", "inout")]
    secret = [(v.offset + start, v.offset + end) for v in inputs for start, end in v.secret]
    released = [(v.offset, v.offset + v.size) for v in op.values if v.release]
    unchanged = [
        (v.offset, v.offset + v.size) for v in inputs if v.secret and v.flow == "in"
    ]  # I3 shows that inputs are not written
    return Case(
        name=op.commands[0].name,
        call=f"res = run_{op.commands[0].name}(&session, block)",
        size=op.size,
        objects=[(service.kind(v.kind), v.flow == "new") for v in handles if v.kind],
        secret_inputs=secret,
        shown=labels.without([(0, op.size)], released + unchanged),
    )


def cases(service: wire.Wire) -> list[Case]:
    found = [_case(service, op) for op in service.operations if interface.is_covered(op)]
    for kind in service.kinds:
        if kind.destructor:
            call = f"{kind.destructor}(object_0)"
            found.append(Case(kind.destructor, call, objects=[(kind, False)], keeps_objects=False))
    return found


def _likely_bounds(service: Service) -> list[int]:
    """The longest arrays in structures. Eva by itself tries only the numbers that a loop names."""
    members = (member.type for named in service.program.types for member in named.type.fields)
    lengths = {member.count for member in members if member.category == "array" and member.count}
    return sorted(lengths)[-MOST_BOUNDS:]


class Checker:
    def __init__(
        self,
        space: frama.Workspace,
        service: Service,
        invariants: Sequence[Invariant],
        unrolled: Sequence[str],
    ) -> None:
        """Raises stubs.NotCovered. The loops of `unrolled` functions are followed turn by turn."""
        self.space, self.invariants = space, invariants
        self.bounds = _likely_bounds(service) if "safety" in invariants else []
        self.labels = labels.Labels(service)
        self.stubs = stubs.Stubs(space, service)
        self.stubs.add_externals()
        self.stubs.match_storage()
        self.stubs.add_globals(self.labels.globals)
        self.stubs.add_flags()
        self.source = space.read("ta/split_ta.c")
        self.lines = weave.functions(self.source)
        states = ",".join(f"{name}:{STATES_WHEN_UNROLLED}" for name in unrolled)
        unroll = ["-eva-slevel-function", states] if states else []
        # Each is tried on the commands that the one before left in doubt.
        self.precisions = [COARSE, *([COARSE + unroll] if unroll else []), FINE + unroll]
        publish = r"\1 split_proof_declassify(ptr, bytes)"
        space.write("ta/split.h", _DECLASSIFY.sub(publish, space.read("ta/split.h")))
        space.write("prelude.h", space.render("prelude.h"))

    def _goal(self, case: Case, invariant: Invariant, claim: str, holds: bool = False) -> Goal:
        lines = self.lines.get(f"run_{case.name}")
        return Goal(
            invariant=invariant,
            entry=case.name,
            line=lines.start if lines else 0,
            claim=claim,
            method="Eva",
            verdict="proved" if holds else "unproved",
        )

    def _run(self, batch: Sequence[Case], precision: list[str]) -> tuple[bool, str]:
        build, job = (
            self.space.service.ta,
            f"secrecy-{batch[0].name}-{self.precisions.index(precision)}",
        )
        has_formats = "split_formats.c" in build.glue
        harness = self.space.render(
            "secrecy.c",
            cases=batch,
            bounds=self.bounds,
            labels=self.labels,
            globals=self.stubs.globals,
            flags=self.stubs.flags,
            frames=weave.frames(self.source),
            has_storage=has_formats,
            most_objects=max(len(case.objects) for case in batch),
        )
        self.space.write(f"{job}.c", harness)
        formats = ["split_formats.c"] if has_formats else []
        units = [f"ta/{unit}" for unit in build.service + formats]
        arguments = [f"{job}.c", *units, *self.stubs.units, *eva.OPTIONS, *eva.TAINT]
        arguments += ["-lib-entry", "-main", "split_proof_main", *precision]
        return self.space.run(job, arguments, "-include prelude.h")

    def _verdicts(self, case: Case, number: int, log: str) -> Iterator[Goal]:
        part = eva.part(log, number)
        tainted = eva.tainted(part)
        doubt = eva.doubt(log)
        if not doubt and (tainted is None or f"Frama_C_show_each_served_{number}:" not in part):
            doubt = "Eva finds no run in which it succeeds"
        if doubt or tainted is None or "split_proof_source" not in tainted:
            for invariant in self.invariants:
                yield self._goal(case, invariant, f"not covered: {doubt or 'Eva lost the taint'}")
            return
        if "I1" in self.invariants:
            for sink, claim in SINKS.items():
                yield self._goal(case, "I1", claim, sink not in tainted)
            others = sorted(name for name in tainted if not name.startswith(eva.OURS))
            culprits = f" ({', '.join(others)})" if others else ""
            yield self._goal(case, "I1", GLOBALS + culprits, not others)
        if "safety" in self.invariants:
            yield from eva.alarms(part, case.name) or [
                self._goal(case, "safety", "there is no runtime error", True)
            ]

    def check(self, batch: Sequence[Case]) -> list[Goal]:
        results: dict[str, list[Goal]] = {}
        for precision in self.precisions:
            ended, log = self._run(batch, precision)
            if not ended:
                claim = f"not covered: Frama-C stopped: {frama.complaint(log)}"
                return [self._goal(batch[0], name, claim) for name in self.invariants]
            results |= {c.name: list(self._verdicts(c, n, log)) for n, c in enumerate(batch)}
            batch = [c for c in batch if any(g.verdict != "proved" for g in results[c.name])]
            if not batch or eva.doubt(log):
                break
        return [goal for goals in results.values() for goal in goals]
