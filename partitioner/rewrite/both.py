"""Emits both halves: the copies that a plan asks for, and all that each side needs."""

from partitioner.analyzer import divergence
from partitioner.base.diagnostics import Diagnostic
from partitioner.model import guards, storage
from partitioner.model.halves import Emitted, Half, Halves
from partitioner.model.interface import Interface, Side
from partitioner.model.plan import Plan
from partitioner.model.program import Program
from partitioner.rewrite import declassify, sides, slice
from partitioner.rewrite.clone import HEADER, Cloner
from partitioner.rewrite.edits import Edit, Replace
from partitioner.rewrite.index import Index
from partitioner.rewrite.statements import Standing
from partitioner.spec import dialect

_SIDES: tuple[Side, Side] = ("ta", "host")

# The ids that each entry or kind needs on one side, by its name in a sentence.
_Roots = dict[str, list[str]]


def halves(program: Program, interface: Interface, plan: Plan) -> Halves:
    index = Index(program, plan.unaliased)
    standing = Standing(index, plan.zeroed, declassify.edits(program, interface.declassifications))
    cloner = Cloner(index, standing)
    roots = _roots(interface, plan, cloner)
    guarding = [
        Replace(place, text, everywhere=True)
        for place, text in guards.insertions(plan.guards).items()
    ]
    edits: dict[Side, list[Edit]] = {
        side: [*guarding, *standing.edits(side), *cloner.additions()] for side in _SIDES
    }

    def reach(side: Side, ids: list[str]) -> set[str]:
        reached = slice.reachable(index, ids, edits[side], interface.random)
        return {cloner.originals.get(each, each) for each in reached}

    def emit(side: Side) -> Half:
        ids = list(dict.fromkeys(each for needed in roots[side].values() for each in needed))
        half = slice.emit(index, ids, edits[side], external=interface.random)
        dialect.check_macros(side, interface.flags.get(side, []), half.files.values())
        if plan.records and any(each in cloner.originals for each in ids):
            half.files[HEADER] = _header(plan.records)
        return half

    users = {side: {user: reach(side, ids) for user, ids in roots[side].items()} for side in _SIDES}
    in_host = set().union(*users["host"].values())
    entries = {}
    for entry, planned in zip(interface.entries, plan.entries, strict=True):
        own = program.function_by_id[entry.function].name
        names = [cloner.clone(part.copy).name if part.copy else own for part in planned.parts]
        entries[entry.name] = Emitted(slice.emitted_unit(index, entry.function), names)
    ta, host = emit("ta"), emit("host")
    divergent = {each.location: each for half in (ta, host) for each in divergence.in_half(half)}
    return Halves(
        plan=plan,
        ta=ta,
        host=host,
        entries=entries,
        functions=sides.place_functions(program, interface, plan, users),
        clones=cloner.originals,
        findings=[*plan.findings, *_secrets_in(in_host, program, plan), *divergent.values()],
    )


def _roots(interface: Interface, plan: Plan, cloner: Cloner) -> dict[Side, _Roots]:
    roots: dict[Side, _Roots] = {side: {} for side in _SIDES}
    for entry, planned in zip(interface.entries, plan.entries, strict=True):
        for part in planned.parts:
            root = cloner.clone(part.copy).name if part.copy else entry.function
            roots[part.side].setdefault(f"`{entry.name}`", []).append(root)
    for kind in interface.kinds:
        if kind.hooks:
            roots["ta"][f"the kind `{kind.name}`"] = kind.hooks
    migrations = [each.function for each in interface.evolution.migrations]
    roots["ta"]["storage"] = interface.persistent + migrations
    return roots


def _secrets_in(in_host: set[str], program: Program, plan: Plan) -> list[Diagnostic]:
    """A local entry or a pinned function may name a secret that it never reads."""
    return [
        Diagnostic.at(
            variable.location,
            f"the host library would hold the secret `{variable.name}`",
            "name it only in functions that the host does not need",
            rule="unsupported",
        )
        for variable in (program.global_by_id[id] for id in plan.kept_from_host if id in in_host)
    ]


def _header(records: list[storage.Record]) -> str:
    opening = (
        "/* Memory for the locals that outlive a part or a call. All zeros is empty. */\n"
        "#ifndef SPLIT_PARTS_H\n#define SPLIT_PARTS_H\n\n"
        "/* The pointer, if what it points to has the size that was analysed. */\n"
        "#ifndef SPLIT_SIZED\n#define SPLIT_SIZED(pointer, size) \\\n"
        "\t((void)sizeof(char[sizeof(*(pointer)) == (size) ? 1 : -1]), (pointer))\n#endif"
    )
    return "\n\n".join([opening, *map(_definition, records), "#endif\n"])


def _definition(record: storage.Record) -> str:
    lines = [f"/* {record.purpose} */", f"struct {record.tag} {{"]
    for member in storage.packed(record.members):
        align = f"_Alignas({member.align}) " if member.align > 1 else ""
        count = "" if member.is_flag else f"[{member.size}]"
        lines.append(f"\t{align}unsigned char {member.name}{count};")
    return "\n".join([*lines, "};"])
