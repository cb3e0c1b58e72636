"""Merges the annotations of a program and its spec into one checked Interface."""

from partitioner.analyzer import order
from partitioner.base.diagnostics import Diagnostic, warning
from partitioner.base.errors import InputError
from partitioner.model.interface import Interface, SecretObject, Side
from partitioner.model.program import Program
from partitioner.spec import (
    contracts,
    dialect,
    entries,
    entropy,
    evolution,
    examples,
    marks,
    owners,
    policy,
    sources,
    syntax,
)
from partitioner.spec.kinds import Kinds
from partitioner.spec.loader import Spec, number
from partitioner.spec.names import Names
from partitioner.spec.policy import MAX_UINT32, Callers


def merge(program: Program, spec: Spec) -> tuple[Interface, list[Diagnostic]]:
    names = Names(program, syntax.expressions(spec.statements))
    said = marks.read(spec, names)
    kinds = Kinds(spec.all(syntax.Kind), names, said)
    callers = Callers(spec)
    offered = entries.read(spec, names, said, kinds, callers)
    externals = contracts.externals(spec, names, kinds)
    versions = [number(clause.tokens[0], MAX_UINT32) for clause in spec.clauses("version")]
    sonames = [number(clause.tokens[0], MAX_UINT32) for clause in spec.clauses("soname")]
    # An entry's parameters say for themselves which of their bytes are secret.
    described = {SecretObject(p.name, p.location) for entry in offered for p in entry.parameters}

    interface = Interface(
        name=spec.name,
        spec=str(spec.path) if spec.path else None,
        spec_files=spec.files,
        backend=spec.backend,
        features=spec.features,
        host_target=None if spec.host_target == spec.target else spec.host_target,
        states_uuid=spec.states_uuid,
        uuid=spec.uuid,
        version=versions[-1] if versions else 1,
        soname=sonames[-1] if sonames else 1,
        released=evolution.releases(spec),
        evolution=evolution.read(spec.clauses(*evolution.WORDS), None, names, said),
        host=spec.setting("host", ("active", "passive")),
        entries=offered,
        kinds=list(kinds.used.values()),
        random={
            name: entropy.read(program.function_by_id[name], claim, names)
            for name, claim in said.random.items()
        },
        externals=externals,
        secrets=sorted(said.secrets - described, key=lambda secret: (secret.location, secret.name)),
        declassifications=contracts.declassifications(spec, names, said),
        timing_ok=said.timing_ok,
        bounds_ok=list(said.bounds_ok.values()),
        owners=owners.read(spec, names),
        pins=said.pins,
        callers=callers.declared,
        storage=spec.setting("storage", ("ree", "rpmb")),
        accepts_rollback=policy.accepted_rollback(spec, said),
        flags={side: _flags(program, spec, side) for side in marks.SIDES},
    )
    may_roll_back = interface.storage == "ree" and interface.accepts_rollback is None
    interface.persistent = policy.persistent(spec, names, may_roll_back=may_roll_back)
    for migration in [] if interface.persistent else interface.evolution.migrations:
        fix = "a kind's `migrate` stands among its options"
        raise InputError(migration.location, "there is no persistent global to migrate", fix)
    interface.examples, left_out = examples.read(spec, names, interface)
    warnings = spec.warnings + said.warnings + left_out + _warnings(interface, spec)
    warnings += [each for each in order.check(program, interface) if each.level == "warning"]
    return interface, list({(w.message, w.location): w for w in warnings}.values())


def _flags(program: Program, spec: Spec, side: Side) -> list[str]:
    target = spec.target if side == "ta" else spec.host_target
    # The host's floating point follows its C library, whatever the TA's is.
    machine = target.machine_flags if side == "ta" or target.neon else ()
    own = [*machine, *sources.flags(spec, side)]
    return dialect.for_half(program.sources, side, own, is_as_read=target == spec.target)


def _warnings(interface: Interface, spec: Spec) -> list[Diagnostic]:
    warnings = []
    if interface.host == "passive":
        warnings.append(
            warning(
                "the host is assumed to be passive: one that tampers may learn the secrets",
                spec.clauses("host")[-1].tokens[0].location,
            )
        )
    parameters = [parameter for entry in interface.entries for parameter in entry.parameters]
    made = {parameter.kind for parameter in parameters if parameter.flow == "new"}
    made |= {kind.name for kind in interface.kinds if kind.stored and kind.host_storage}
    unmade = {p.kind: p for p in reversed(parameters) if p.kind and p.kind not in made}
    return warnings + [
        warning(
            f"no entry makes a `{kind}`, so the entries that take one can never run",
            parameter.location,
            "offer an entry with a `SPLIT_NEW` parameter of this kind",
        )
        for kind, parameter in unmade.items()
    ]
