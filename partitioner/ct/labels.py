"""Which bytes of a TA's objects and globals are secret, and so may be varied."""

from partitioner.base.names import OWN_PREFIX
from partitioner.emulator.image import Image
from partitioner.emulator.listing import source_name
from partitioner.model.analysis import Span
from partitioner.model.program import CType, Global
from partitioner.model.ranges import ByteRange
from partitioner.model.service import Service


class SecretBytes:
    def __init__(self, service: Service, image: Image) -> None:
        self._service, self._image = service, image
        self._kinds = {kind.name: kind for kind in service.interface.kinds}
        # Waived code may rely on what its secrets can hold, so no other values are made up.
        self._infer = not service.interface.timing_ok
        self.regions: list[tuple[int, int]] = []  # of globals: address and size
        self.missed: list[str] = []  # declared secret, but not found in the binary
        declared = {secret.location for secret in service.interface.secrets}
        for variable in service.program.globals:
            spans = service.analysis.globals.get(variable.id, [])
            ranges = _secret(spans) if self._infer or variable.location in declared else []
            if variable.location in declared and not spans:
                ranges = [(0, variable.type.size)]
            address = self._address(variable) if ranges else None
            if address is not None:
                self.regions += [(address + start, end - start) for start, end in ranges]
            elif variable.location in declared:
                self.missed.append(variable.name)

    def of_kind(self, name: str, inferred: bool) -> list[ByteRange]:
        kind = self._kinds.get(name)
        if kind is None or not self._has_known_layout(kind.type):
            return []
        spans = self._service.analysis.kinds.get(name, [])
        if inferred and self._infer:
            return _secret(spans)
        pointers = [(span.start, span.end) for span in spans if span.label.pointer]
        return [(a, b) for a, b in kind.secret if not any(a < d and c < b for c, d in pointers)]

    def _address(self, variable: Global) -> int | None:
        found = {
            symbol.address
            for symbol in self._image.objects
            if symbol.size == variable.type.size
            and variable.name
            in (source_name(symbol.name).removeprefix(OWN_PREFIX), symbol.name.rpartition(".")[2])
        }
        return found.pop() if len(found) == 1 and self._has_known_layout(variable.type) else None

    def _has_known_layout(self, ctype: CType) -> bool:
        """The labels are for the service's target, where pointers and `long` may be wider."""
        if self._image.processor.word == self._service.program.target.word:
            return True
        if ctype.category == "integer" and ctype.size == 8:
            return "64" in ctype.spelling or "long long" in ctype.canonical
        parts = [field.type for field in ctype.fields] + ([ctype.element] if ctype.element else [])
        return ctype.category != "pointer" and all(map(self._has_known_layout, parts))


def _secret(spans: list[Span]) -> list[ByteRange]:
    return [(s.start, s.end) for s in spans if s.label.secret and not s.label.pointer]
