"""Which bytes are secret between calls: a guess, which the secrecy check then proves to be kept.

The guess comes from our analyzer. If it is wrong, the check fails; it cannot make it pass.
"""

from collections.abc import Iterable, Mapping

from partitioner.model import ranges, wire
from partitioner.model.analysis import Span
from partitioner.model.ranges import ByteRange
from partitioner.model.service import Service


def without(whole: Iterable[ByteRange], holes: Iterable[ByteRange]) -> list[ByteRange]:
    return list(ranges.without(ranges.union(whole), ranges.union(holes)))


def _secret(spans: Iterable[Span]) -> list[ByteRange]:
    return [(span.start, span.end) for span in spans if span.label.secret]


class Labels:
    def __init__(self, service: Service) -> None:
        self._kinds: Mapping[str, list[ByteRange]] = {
            kind.name: kind.secret + _secret(service.analysis.kinds.get(kind.name, []))
            for kind in service.interface.kinds
        }
        declared = {secret.location for secret in service.interface.secrets}
        self.globals: dict[str, list[ByteRange]] = {}  # by id
        for variable in service.program.globals:
            secret = _secret(service.analysis.globals.get(variable.id, []))
            if variable.location in declared or variable.name in service.program.unfolded:
                secret = [(0, variable.type.size)]
            self.globals[variable.id] = secret

    def is_public(self, kind: str, offset: int) -> bool:
        return not any(start <= offset < end for start, end in self._kinds[kind])

    def public(self, kind: wire.Pool) -> list[ByteRange]:
        """Of a slot. The cache of a kind with any secret counts as secret."""
        secret = self._kinds.get(kind.name)
        return without([(0, kind.size)], secret) if secret else [(0, kind.slot_size)]

    def secret(self, kind: wire.Pool) -> list[ByteRange]:
        return without([(0, kind.slot_size)], self.public(kind))

    def public_within(self, kind: wire.Pool, part: Iterable[ByteRange]) -> list[ByteRange]:
        return without(part, self.secret(kind))

    def secret_within(self, kind: wire.Pool, part: Iterable[ByteRange]) -> list[ByteRange]:
        return without(part, self.public(kind))
