"""Orders atoms into phases that alternate between the sides, and finds what must cross.

Even phases run in the host and odd ones in the TA. An atom runs in the first phase of its side
that its dependences allow, so independent work never adds a call.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate

from partitioner.model import ranges
from partitioner.model.analysis import Label, join
from partitioner.model.interface import Entry, Side
from partitioner.model.ranges import Ranges
from partitioner.placement.atoms import Atom, Outline
from partitioner.placement.facts import Accesses, Bytes, Facts, Place, merge, shared
from partitioner.placement.syntax import Syntax
from partitioner.placement.tree import Invocation


def side_of(phase: int) -> Side:
    return "ta" if phase % 2 else "host"


@dataclass(frozen=True)
class Flow:
    """Bytes that `reader` may get from `writer`."""

    writer: Atom
    reader: Atom
    place: Place
    ranges: Ranges


Phases = dict[Atom, int]


def calls_of(phases: Phases) -> int:
    return (max(phases.values()) + 1) // 2


@dataclass
class Schedule:
    phases: Phases
    inputs: dict[int, Accesses]  # by TA phase
    outputs: dict[int, Accesses]


class Graph:
    """The dependences among an entry's atoms."""

    def __init__(self, outline: Outline, root: Invocation, entry: Entry, syntax: Syntax) -> None:
        self.outline = outline
        self.entry = entry
        self.parameters = {
            Place("parameter", p.name): p for p in entry.parameters if not p.by_value
        }
        self.locals = {
            place: (frame, index)
            for frame in (root, *outline.opened.values())
            for index, place in enumerate(frame.places)
        }
        self._syntax = syntax
        # The TA holds the handles before the entry begins, and must hold them when it ends.
        begin = Atom([], Facts(writes=self._whole("handle", label=Label(secret=True))))
        self._end = Atom([], Facts(reads=self._whole("handle", "new")))
        self.atoms = [begin, *outline.atoms, self._end]
        self.writes = {atom: self._widened(atom.facts.writes) for atom in self.atoms}
        self._replaces = {atom: self._replaced_by(atom) for atom in self.atoms}
        self.needs = {atom: self._needs(position) for position, atom in enumerate(self.atoms)}
        self.flows = [
            Flow(writer, reader, place, both)
            for position, reader in enumerate(self.atoms)
            for writer, place, both in self._sources(position, self.needs[reader])
        ]
        tied = {flow.place for flow in self.flows}
        tied = {place for place in tied if not self._can_cross(place)}
        self.ties = [flow for flow in self.flows if flow.place in tied]
        self.deliveries = list(self._sources(len(self.atoms), self._whole("out", "inout")))
        self._input_users = {
            place: (whole, [a for a in self.atoms if place in self.needs[a] | self.writes[a]])
            for place, whole in self._whole("in", "inout").items()
        }
        self._after = self._dependences()

    def phases(self, hosted: Collection[Atom]) -> Phases | None:
        """None if atoms that share what cannot cross would end up in different phases."""
        phases = {atom: 0 if atom in hosted else 1 for atom in self.atoms}
        for _ in range(len(self.ties) + 1):
            latest_ta = 1
            for atom in self.atoms:
                in_ta = atom not in hosted
                earlier = (phases[other] for other in self._after[atom])
                phase = max(phases[atom], latest_ta if in_ta else 0, *earlier)
                phases[atom] = phase + (phase % 2 != in_ta)
                latest_ta = phases[atom] if in_ta else latest_ta
            apart = [tie for tie in self.ties if phases[tie.writer] != phases[tie.reader]]
            if not apart:
                return phases
            if any((tie.writer in hosted) != (tie.reader in hosted) for tie in apart):
                break
            for tie in apart:
                phases[tie.writer] = phases[tie.reader]
        return None

    def schedule(self, phases: Phases) -> Schedule:
        """Bytes cross once, just before the first phase that needs them from the other side."""
        hosted = {atom for atom, phase in phases.items() if side_of(phase) == "host"}
        self._keep_order(phases, hosted)
        last_ta = phases[self._end]
        wanted: dict[int, list[Accesses]] = defaultdict(list)
        for flow in self.flows:
            if side_of(phases[flow.writer]) != side_of(phases[flow.reader]):
                label = self.needs[flow.reader][flow.place].label
                wanted[phases[flow.reader]].append({flow.place: Bytes(flow.ranges, label)})
        for writer, place, both in self.deliveries:
            if writer not in hosted:
                wanted[last_ta + 1].append({place: Bytes(both)})
        given = self._inputs(hosted)
        wanted[1].append(given)

        schedule = Schedule(phases, {}, {})
        stale: dict[Side, Accesses] = {"host": {}, "ta": given}  # the other side has newer bytes
        for phase in range(last_ta + 2):
            side, other = side_of(phase), side_of(phase + 1)
            needs = merge(wanted[phase])
            fetched = {
                place: Bytes(both, needs[place].label)
                for place, both in shared(needs, stale[side]).items()
            }
            if side == "ta":
                schedule.inputs[phase] = fetched
            elif phase:
                schedule.outputs[phase - 1] = fetched
            writes = merge(self.writes[atom] for atom in self.atoms if phases[atom] == phase)
            fresh = merge([fetched, writes])
            stale[side] = {
                place: Bytes(ranges.without(old.ranges, fresh.get(place, Bytes()).ranges))
                for place, old in stale[side].items()
            }
            stale[other] = merge([stale[other], writes])
        return schedule

    def crossing_bytes(self, hosted: Collection[Atom]) -> int:
        """An estimate, which counts each byte once for each direction."""
        crossing: dict[tuple[Place, bool], list[Ranges]] = defaultdict(list)
        for flow in self.flows:
            if (flow.writer in hosted) != (flow.reader in hosted):
                crossing[flow.place, flow.reader in hosted].append(flow.ranges)
        for writer, place, both in self.deliveries:
            if writer not in hosted:
                crossing[place, True].append(both)
        for place, whole in self._inputs(hosted).items():
            crossing[place, False].append(whole.ranges)
        return sum(ranges.size(ranges.union(*each)) for each in crossing.values())

    def _inputs(self, hosted: Collection[Atom]) -> Accesses:
        """The entry's inputs that the TA touches. They cross whole, in the first call."""
        return {
            place: whole
            for place, (whole, users) in self._input_users.items()
            if any(atom not in hosted for atom in users)
        }

    def _keep_order(self, phases: Phases, hosted: Collection[Atom]) -> None:
        """Lets an atom of the host overtake earlier ones only if that saves a phase."""
        last = max((phases[atom] for atom in hosted), default=0)
        statements = self.atoms[1:-1]
        in_order = accumulate((phases[atom] for atom in statements), max)
        tied = {atom for tie in self.ties for atom in (tie.writer, tie.reader)}
        for atom, phase in reversed(list(zip(statements, in_order, strict=True))):
            if atom in hosted and atom not in tied:
                waiting = (phases[other] for other in self.atoms if atom in self._after[other])
                phases[atom] = min(phase + 1, last, *waiting) // 2 * 2

    def _whole(self, *flows: str, label: Label | None = None) -> Accesses:
        return {
            place: Bytes(((0, parameter.size),), label or Label())
            for place, parameter in self.parameters.items()
            if parameter.flow in flows
        }

    def _widened(self, accesses: Accesses) -> Accesses:
        """A buffer of variable length crosses whole, with the length that the entry sets."""
        wider = dict(accesses)
        for place, parameter in self.parameters.items():
            if parameter.length:
                pair = [place, Place("parameter", parameter.length.set_through or parameter.name)]
                if touched := [accesses[each].label for each in pair if each in accesses]:
                    for each in pair:
                        wider[each] = Bytes(((0, self.parameters[each].size),), join(touched))
        return wider

    def _replaced_by(self, atom: Atom) -> Accesses:
        """Writes that leave no old byte behind, unless the atom is said to read it."""
        plain = len(atom.nodes) == 1 and not atom.nodes[0].children
        return {
            place: written
            for place, written in atom.facts.writes.items()
            if plain and written == self.writes[atom][place] and not self._varies(place)
        }

    def _varies(self, place: Place) -> bool:
        return place in self.parameters and self.parameters[place].length is not None

    def _sources(self, position: int, wanted: Accesses) -> Iterator[tuple[Atom, Place, Ranges]]:
        """The earlier atoms whose writes may be what an atom finds in these bytes."""
        wanted = dict(wanted)
        for writer in reversed(self.atoms[:position]):
            for place, both in shared(self.writes[writer], wanted).items():
                yield writer, place, both
                if place in self._replaces[writer]:
                    wanted[place] = Bytes(ranges.without(wanted[place].ranges, both))

    def _needs(self, position: int) -> Accesses:
        """What an atom reads, and the old bytes that its writes may leave for later readers."""
        atom = self.atoms[position]
        reads = self._widened(atom.facts.reads)
        unsure = {p: w for p, w in self.writes[atom].items() if p not in self._replaces[atom]}
        readers = [
            self._whole("out", "inout"),
            *(a.facts.reads for a in self.atoms[position + 1 :]),
        ]
        later = merge({place: each[place]} for place in unsure for each in readers if place in each)
        kept = {place: Bytes(both) for place, both in shared(unsure, later).items()}
        for place in kept.keys() & reads.keys():
            kept[place] = Bytes(ranges.without(kept[place].ranges, reads[place].ranges))
        # A read's label covers only the bytes that it really read.
        kept |= {place: read for place, read in reads.items() if self._varies(place)}
        old = [
            {place: Bytes(both, self.writes[writer][place].label)}
            for writer, place, both in self._sources(position, kept)
        ]
        return merge([reads, *old])

    def _can_cross(self, place: Place) -> bool:
        if place.storage in ("global", "heap"):
            return True  # only ever in the TA, where it outlasts a call
        if any(place in each and each[place].label.pointer for each in self.writes.values()):
            return False
        if place in self.locals:
            return self._syntax.can_move(*self.locals[place])
        return place in self.parameters

    def _dependences(self) -> dict[Atom, set[Atom]]:
        after: dict[Atom, set[Atom]] = {atom: set() for atom in self.atoms}
        for flow in self.flows:
            after[flow.reader].add(flow.writer)
        # Each phase has its own copy of a local that carries nothing between atoms.
        carriers = {flow.place for flow in self.flows} | self.parameters.keys()
        makes_handle = bool(self._whole("new"))
        for position, atom in enumerate(self.atoms):
            for earlier in self.atoms[:position]:
                touched = [self.needs[earlier], self.writes[earlier]]
                is_check = earlier.fails or "abort" in earlier.facts.effects
                if any(carriers & shared(each, self.writes[atom]).keys() for each in touched) or (
                    is_check and (atom is not self._end or makes_handle)
                ):
                    after[atom].add(earlier)
        return after
