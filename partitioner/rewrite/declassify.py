"""Writes a spec's declassifications into the TA's source, where the timing checks look for them.

The call may stand anywhere in an expression, so it goes to a wrapper that makes the call and
then declassifies. One of no bytes stands before the call, to save the persistent globals.
"""

from collections import defaultdict

from partitioner.base import lexer
from partitioner.base.errors import UsageError
from partitioner.base.names import identifier
from partitioner.model.interface import Declassification
from partitioner.model.program import Function, Program
from partitioner.rewrite.edits import Addition, Edit, Replace, insert


def edits(program: Program, declassifications: list[Declassification]) -> list[Edit]:
    functions = program.function_by_id
    by_call: dict[tuple[str, str], list[Declassification]] = defaultdict(list)
    for each in declassifications:
        by_call[each.caller, each.callee].append(each)
    found: list[Edit] = []
    for (caller_id, callee_id), marks in by_call.items():
        caller, callee = functions[caller_id], functions[callee_id]
        name = f"split_{identifier(callee.id)}_in_{identifier(caller.id)}"
        text = _wrapper(name, callee, marks)
        found.append(Addition(name, caller.id, text, (callee.id,), before=True))
        is_shared = sum(each.body == caller.body for each in program.functions) > 1
        found += _redirect(caller, callee, name, is_shared)
    return found


def _redirect(caller: Function, callee: Function, wrapper: str, is_shared: bool) -> list[Replace]:
    """`is_shared` says that another unit reads the caller's text as another function."""
    names = [call.name for call in caller.calls if call.callee == callee.id]
    if all(names) and not is_shared:
        return [Replace(name, wrapper, (wrapper,)) for name in dict.fromkeys(names) if name]
    # A macro spells the callee's name, which only another macro can change.
    if not caller.body:
        raise UsageError(f"cannot declassify in `{caller.name}`: a macro defines that function")
    body = caller.body
    return [
        insert(body.file, body.start + 1, f"\n#define {callee.name} {wrapper}", (wrapper,)),
        insert(body.file, body.end - 1, f"\n#undef {callee.name}\n"),
    ]


def _wrapper(name: str, callee: Function, marks: list[Declassification]) -> str:
    names = [each.name or f"argument{n}" for n, each in enumerate(callee.parameters)]
    declared = [each.declare(n) for each, n in zip(callee.parameters, names, strict=True)]
    if callee.variadic or not all(declared):
        what = "save the persistent globals before" if marks[0].before else "declassify after"
        raise UsageError(f"cannot {what} `{callee.name}`: its parameters cannot be copied")
    call = f"{callee.name}({', '.join(names)});"
    returns = callee.result.category != "void"
    lines = [
        f'SPLIT_DECLASSIFY("", 0, {lexer.literal(mark.why)});' for mark in marks if mark.before
    ]
    lines += [f"{callee.result.spelling} split_result = {call}", ""] if returns else [call]
    for mark in (mark for mark in marks if not mark.before):
        start, end = mark.bytes
        target = "&split_result" if mark.parameter is None else names[mark.parameter]
        address = f"(const char *){target} + {start}" if start else target
        size = str(end - start) if mark.count is None else names[mark.count]
        size = f"(__SIZE_TYPE__){size} * {mark.scale}" if mark.scale > 1 else size
        lines.append(f"SPLIT_DECLASSIFY({address}, {size}, {lexer.literal(mark.why)});")
    lines += ["return split_result;"] if returns else []
    body = "\n".join(f"\t{line}" if line else "" for line in lines)
    head = f"static inline {callee.result.spelling} {name}"
    parameters = ", ".join(each for each in declared if each) or "void"
    return f"{head}({parameters})\n{{\n{body}\n}}"
