"""The entry through which the analysis sees one operation of a generated TA."""

from msgspec.structs import replace

from partitioner.glue import blocks, thunks
from partitioner.model import wire
from partitioner.model.interface import Entry, Parameter
from partitioner.model.program import CType

_INT = CType(category="integer", spelling="int", canonical="int", size=4)


class Handler:
    """One command of an operation, as the wire model describes it."""

    def __init__(self, op: wire.Operation, command: wire.Command) -> None:
        self.command = command
        self.part = op.parts[command.part]
        self.returns_word = thunks.returns_word(op, self.part)
        self.has_status = op.has_status and self.part.returns
        self.released_status = op.status_release is not None


class Call:
    """Its inputs and handles keep their declarations, and each release is an output of its own.

    All else that the TA reads is forged, and all else that it writes must be public.
    """

    def __init__(self, service: wire.Wire, op: wire.Operation, entry: Entry) -> None:
        self.service = service
        self.op = op
        self.entry = entry
        self.function = f"recheck_entry_{op.name}"
        self.handlers = [Handler(op, command) for command in op.commands]
        self.declared = {p.name or blocks.RESULT: p for p in [*entry.parameters, entry.result] if p}
        self.frame = "frame" if op.uses_common_frame else "held"
        words = (value.offset + wire.WORD for value in op.values if blocks.is_word(value))
        self.words_end = max(words, default=0)
        handles = (v for flow in ("handle", "new") for v in op.values if v.flow == flow)
        self.objects = [(wire.CALL_KIND, "held")] if len(op.commands) > 1 else []
        self.objects += [(str(value.kind), f"given_{value.name}") for value in handles]

    def releases(self, handler: Handler) -> list[tuple[str, wire.Transfer]]:
        copies = (copy for copy in handler.command.outputs if self.op.value(copy.value).release)
        return [(f"{copy.value}_{handler.command.part}_{copy.offset}", copy) for copy in copies]

    @property
    def parameters(self) -> list[Parameter]:
        found = []
        for value in self.op.values:
            if value.form == "slice" or value.name == blocks.RESULT:
                continue
            declared = self.declared[value.name]
            # The glue's own checks must bound a length. A later call relies on those of the first,
            # which the analysis does not carry over, so there a parameter of that length says it.
            if len(self.op.commands) > 1 and declared.length and declared.length.expression:
                expression = declared.length.expression.renamed("given_{}".format)
                length = replace(declared.length, expression=expression)
                name = f"measured_{value.name}"
                found.append(replace(declared, name=name, flow="in", length=length, release=None))
            declared = replace(declared, name=f"given_{value.name}", length=None)
            if value.form == "handle":
                found.append(replace(declared, size=self.service.kind(value.kind).slot_size))
            else:
                by_value = value.form == "integer"
                found.append(replace(declared, flow="in", by_value=by_value, release=None))
        for handler in self.handlers:
            for name, copy in self.releases(handler):
                declared = replace(self.declared[copy.value], name=name, size=copy.size)
                found.append(
                    replace(
                        declared, flow="out", by_value=False, chosen=None, length=None, secret=[]
                    )
                )
        return found

    @property
    def declarations(self) -> list[str]:
        return [
            f"uint{8 * p.size}_t {p.name}" if p.by_value else f"char *{p.name}"
            for p in self.parameters
        ]

    def send(self, copy: wire.Transfer) -> str:
        """The statement that gives an input the label that it has when first read."""
        value = self.op.value(copy.value)
        place = f"sent + {copy.offset}"
        endorse = f"__split_endorse({place}, {copy.size});"
        if value.form == "handle" or value.form == "slice" or value.flow == "out":
            return endorse if value.form == "handle" or self.service.passive else ""
        source = f"given_{value.name} + {copy.offset - value.offset}"
        if value.form == "integer":
            source = f"&given_{value.name}"
        # The glue branches on a bool to check it.
        is_bool = value.form == "integer" and value.bools
        return f"memcpy({place}, {source}, {copy.size}); {endorse if is_bool else ''}"

    def _slots(self, handler: Handler) -> list[thunks.Slot]:
        return thunks.slots(self.op, handler.part)

    def thunk_type(self, handler: Handler) -> str:
        return "uint64_t" if handler.returns_word else "void"

    def thunk_parameters(self, handler: Handler) -> str:
        return ", ".join(slot.declaration for slot in self._slots(handler)) or "void"

    def buffers(self, handler: Handler) -> list[tuple[str, int, int]]:
        """The thunk's parameters that point into the frame, with offset and size."""
        return [
            (slot.name, slot.value.offset, slot.value.size)
            if slot.value
            else (slot.name, self.op.size, self.op.state_size)
            for slot in self._slots(handler)
            if slot.passes in ("bytes", "state")
        ]

    def thunk_arguments(self, handler: Handler) -> str:
        own = {name for name, _, _ in self.buffers(handler)}
        return ", ".join(f"own_{s.name}" if s.name in own else s.name for s in self._slots(handler))

    def as_entry(self) -> Entry:
        return Entry(
            name=self.entry.name,
            function=self.function,
            location=self.entry.location,
            parameters=[
                each if each.flow == "new" else replace(each, on_failure=True)
                for each in self.parameters
            ],
            # Its status only says whether the new objects are kept, and reaches no host.
            result=Parameter(
                name="",
                location=self.entry.location,
                type=_INT,
                flow="out",
                size=_INT.size,
                by_value=True,
                release="a status",
                export=True,
            ),
            result_is_status=True,
        )
