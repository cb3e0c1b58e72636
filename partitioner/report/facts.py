"""Everything that report.json holds, and that report.html shows."""

from collections.abc import Iterator

from partitioner.base.source import Location
from partitioner.model import wire
from partitioner.model.analysis import Note
from partitioner.model.halves import Halves
from partitioner.model.interface import Access, Entry, External
from partitioner.model.plan import EntryPlan
from partitioner.model.program import Function
from partitioner.model.service import Generated, Service
from partitioner.report import graph, labels, listing, provenance, trusted
from partitioner.report.summary import FileNamer, Json, summarise, where
from partitioner.spec.parameters import LENGTH_REASON


class Facts:
    def __init__(
        self, service: Service, halves: Halves, generated: Generated, name: FileNamer
    ) -> None:
        self.service, self.halves, self.name = service, halves, name
        self.interface, self.analysis = service.interface, service.analysis
        self.wire, self.emitted = generated.wire, generated.files
        self.functions = service.program.function_by_id

    def collect(self) -> Json:
        interface = self.interface
        plans = {plan.name: plan for plan in self.halves.plan.entries}
        return {
            **summarise(self.service, self.name),
            "uuid": interface.uuid,
            "version": interface.version,
            "host": interface.host,
            "backend": interface.backend,
            "ta_target": self.wire.target.name,
            "host_target": (self.wire.host_target or self.wire.target).name,
            "whole": self.service.whole,
            "unsound": bool(self.service.findings),
            "entries": [self._entry(entry, plans[entry.name]) for entry in interface.entries],
            "kinds": self._kinds(),
            "globals": self._globals(),
            "reasons": list(self._reasons()),
            "entropy": [self._spoken(function) for function in interface.random],
            "externals": [self._external(external) for external in interface.externals],
            "unproved": self._notes(self.analysis.unproved),
            "waived": self._notes(self.analysis.waived),
            "zeroed": self._notes(self.analysis.zeroed),
            "trusted": trusted.count(self.emitted),
            "memory": {
                "stack_estimate": self.wire.stack_size,
                "heap": self.wire.heap_size,
                "handles": sum(kind.capacity * kind.slot_size for kind in self.wire.kinds),
                "shared": self.wire.block_size,
            },
            "callers": self._callers(),
            "storage": self._storage(),
            "sources": provenance.sources(self.service, self.name),
            "macros": provenance.macros(self.service),
            "weakened": list(self._weakened()),
            "binary": None,
            "checks": [],
            "proofs": [],
            "graph": graph.calls(self.service, self.halves, self.name),
            "source": listing.listings(self.service, self.halves, self.name),
        }

    def _weakened(self) -> Iterator[str]:
        """What the source and the spec do that makes a check worth less."""
        interface = self.interface
        if self.service.findings:
            yield "`--allow-unsound`: it was generated in spite of findings"
        if interface.host == "passive":
            yield "`host passive`: the TA trusts what the host computes"
        for function in interface.timing_ok:
            yield f"`timing_ok`: the timing of `{self._spoken(function)}` is not checked"
        for waiver in interface.bounds_ok:
            what = f"`{waiver.access}`" if waiver.access else f"line {waiver.location.line}"
            yield f"`bounds_ok`: {what} in `{self._spoken(waiver.function)}` need not be proved"
        for entry in interface.entries:
            if entry.trace_once:
                yield f"`trace_once`: `{entry.name}` is run on only one accepted input"
            if entry.trace_partly:
                yield f"`trace_partly`: the trace of `{entry.name}` need not reach its end"
        if interface.accepts_rollback:
            yield "`accept rollback`: the host can restore an old copy of the storage"

    def _callers(self) -> list[Json]:
        def meaning(caller: wire.Caller) -> str:
            if caller.login in ("user", "group"):
                who = f"any {caller.login}" if caller.id is None else f"{caller.login} {caller.id}"
                return f"a client that logs in as {who}, for which the host's kernel vouches"
            return "the host's kernel" if caller.login == "kernel" else "any client at all"

        return [{"name": each.name, "meaning": meaning(each)} for each in self.wire.callers]

    def _storage(self) -> Json:
        """The commands that the glue adds, by which the host stores and loads objects."""
        commands = [
            {"api": operation.function, "does": operation.role, "kind": operation.kind}
            for operation in self.wire.operations
            if operation.kind
        ]
        formats = [(f"{kind.name}.", kind.format) for kind in self.wire.kinds]
        assumed = [
            owner + name
            for owner, form in [*formats, ("", self.wire.state)]
            for name in (form.schema.assumed if form else [])
        ]
        return {"place": self.wire.storage, "commands": commands, "assumed_public": assumed}

    def _spoken(self, function: str) -> str:
        return self.functions[function].name if function in self.functions else function

    def _entry(self, entry: Entry, plan: EntryPlan) -> Json:
        operation = next(op for op in self.wire.entries if op.name == entry.name)
        crossings = [
            self._crossing(entry, plan, command, operation.value(t.value), t.size, direction, call)
            for call, command in enumerate(operation.commands, 1)
            for direction, transfers in (("in", command.inputs), ("out", command.outputs))
            for t in transfers
        ]
        return {
            "name": entry.name,
            "function": self._spoken(entry.function),
            "api": operation.function,
            **where(entry.location, self.name),
            "calls": len(operation.commands),
            "parts": [part.side for part in plan.parts],
            "local": entry.local,
            "batch": entry.batch,
            "callers": entry.callers,
            "crossings": crossings,
            "cached": [
                {
                    "function": hoist.function,
                    "handle": hoist.handle,
                    "bytes": hoist.size,
                    **where(hoist.location, self.name),
                }
                for hoist in plan.hoists
            ],
        }

    def _crossing(
        self,
        entry: Entry,
        plan: EntryPlan,
        command: wire.Command,
        value: wire.Value,
        size: int,
        direction: str,
        call: int,
    ) -> Json:
        name, why = value.name, value.chosen if direction == "in" else value.release
        part = plan.parts[command.part]
        cut = [
            crossing
            for crossing in (part.inputs if direction == "in" else part.outputs)
            if crossing.member == value.member
            and crossing.parameter in (None, value.handle or name)
        ]
        if value.form == "handle":
            label = "handle"
        elif value.form == "slice" and cut:
            name = f"{cut[0].name}[{value.start} .. {value.start + value.size}]"
            secret = any(crossing.label.secret for crossing in cut)
            label = "secret" if secret else "forged" if direction == "in" else "public"
        elif direction == "in":
            # What a host part has computed is no longer the caller's own choice.
            computed = any(crossing.label.integrity == "forged" for crossing in cut)
            label = "secret" if value.secret else "chosen" if why and not computed else "forged"
        elif why:
            exported = {p.name for p in entry.parameters if p.export}
            is_export = name in exported or (
                name == "return" and entry.result and entry.result.export
            )
            label = "exported" if is_export else "released"
        else:
            label = "secret" if any(crossing.label.secret for crossing in cut) else "public"
        return {
            "name": name,
            "call": call,
            "direction": direction,
            "bytes": size,
            "variable": value.variable,
            "label": label,
            "kind": value.kind,
            "why": why,
        }

    def _kinds(self) -> list[Json]:
        pools = {pool.name: pool for pool in self.wire.kinds}
        return [
            {
                "name": kind.name,
                "type": kind.type.spelling,
                **where(kind.location, self.name),
                "bytes": kind.size,
                "cache_bytes": pools[kind.name].cache_size if kind.name in pools else 0,
                "quota": kind.quota,
                "stored": kind.stored,
                "labels": labels.runs(self.analysis.kinds.get(kind.name, [])),
            }
            for kind in self.interface.kinds
        ]

    def _globals(self) -> list[Json]:
        return [
            {
                "name": variable.name,
                **where(variable.location, self.name),
                "bytes": variable.type.size,
                "persistent": variable.id in self.interface.persistent,
                "labels": labels.runs(self.analysis.globals[variable.id]),
            }
            for variable in self.service.program.globals
            if variable.id in self.analysis.globals
        ]

    def _reasons(self) -> Iterator[Json]:
        def reason(what: str, subject: str, why: str, location: Location | None) -> Json:
            return {"what": what, "subject": subject, "why": why, **where(location, self.name)}

        interface = self.interface
        for entry in interface.entries:
            for p in [*entry.parameters, *filter(None, [entry.result])]:
                subject = f"{entry.name}({p.name})" if p.name else f"the result of {entry.name}"
                if p.chosen and p.chosen != LENGTH_REASON:
                    yield reason("import" if p.secret else "chosen", subject, p.chosen, p.location)
                if p.release:
                    yield reason(
                        "export" if p.export else "release", subject, p.release, p.location
                    )
        for said in (each for each in interface.declassifications if not each.before):
            callee = self.functions[said.callee]
            target = "return" if said.parameter is None else _parameter(callee, said.parameter)
            start, end = map(str, said.bytes)
            if said.count is not None:
                count = f"{said.scale} * " * (said.scale > 1) + _parameter(callee, said.count)
                end = f"{start} + {count}".removeprefix("0 + ")
            subject = f"{callee.name}({target}[{start} .. {end}]) in {self._spoken(said.caller)}"
            yield reason(
                "export" if said.export else "declassify", subject, said.why, said.location
            )
        in_spec = {(self._spoken(d.caller), d.why) for d in interface.declassifications}
        for note in dict.fromkeys(self.analysis.declassified):
            if (self._spoken(note.function), note.text) not in in_spec:
                subject = f"in {self._spoken(note.function)}"
                yield reason("declassify", subject, note.text, note.location)
        for function, why in interface.timing_ok.items():
            yield reason(
                "timing_ok", self._spoken(function), why, self.functions[function].location
            )
        for waiver in interface.bounds_ok:
            subject = f"{waiver.access} in {self._spoken(waiver.function)}".lstrip()
            yield reason("bounds_ok", subject, waiver.why, waiver.stretches[0].begin)
        owners = [(f"{kind.name}.", kind.evolution) for kind in interface.kinds]
        for owner, evolution in [*owners, ("", interface.evolution)]:
            for field in evolution.was_public:
                yield reason("was_public", owner + field.name, field.why, field.location)
        if interface.accepts_rollback:
            yield reason("rollback", "secure storage", interface.accepts_rollback, None)

    def _external(self, external: External) -> Json:
        function = self.functions.get(external.name)

        def access(touched: Access) -> str:
            count = "" if touched.count is None else f"{_parameter(function, touched.count)} * "
            size = "all" if touched.size is None else f"{count}{touched.size}".removesuffix(" * 1")
            label = "" if touched.label == "flow" else f", {touched.label}"
            return f"{_parameter(function, touched.parameter)} ({size} bytes{label})"

        return {
            "name": external.name,
            "twin": external.twin and self._spoken(external.twin),
            "reads": [access(read) for read in external.reads],
            "writes": [access(write) for write in external.writes],
            "result": external.result,
            "stateful": external.stateful,
            "silent": external.silent,
            "bodies": {
                side: list(map(self.name, files)) for side, files in external.bodies.items()
            },
        }

    def _notes(self, notes: list[Note]) -> list[Json]:
        found = [
            {**where(n.location, self.name), "function": self._spoken(n.function), "text": n.text}
            for n in set(notes)
        ]
        return sorted(found, key=lambda note: list(note.values()))


def _parameter(function: Function | None, index: int) -> str:
    return (function and function.parameters[index].name) or f"arg{index + 1}"
