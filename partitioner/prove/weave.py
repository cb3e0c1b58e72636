"""Adds loop invariants to the C that ships, within its lines, so that line numbers stay true."""

import re
from collections.abc import Callable

from partitioner.model import wire
from partitioner.prove.contracts import span

# From the function, the counter and the text that follows, to the annotation of a loop.
Annotator = Callable[[str, str, str], str | None]

_LOOP = re.compile(r"\bfor \(size_t (\w+) = 0;")
_FRAME = re.compile(r"static char (\w*frame)\[(\d+)\] SPLIT_ALIGNED;")
_FUNCTION = re.compile(
    r"^(?:static )?[a-zA-Z_][\w *]*?[\s*](\w+)\([^;{]*\)\n\{\n.*?^\}", re.M | re.S
)

_KEPT = (
    "loop invariant table: TABLE &&"
    r" (\at(ANY.owner, Pre) != owner ==> SAME(any_kind, any_slot, Pre));"
)
_SLOTS = "slots[0 .. SPLIT_KINDS - 1][0 .. SPLIT_MOST_SLOTS - 1], pool_dirty"
# Steps on the way, which spare the prover this arithmetic inside a larger goal.
_NEW_OWNER = "slots[kind][index].owner = owner;"
_NEW_HANDLE = " ".join(
    rf"/*@ assert table: \let h = slots[kind][index].handle; {step}; */"
    for step in (
        "1 <= split_generation <= 0xffffffffff && index < 65536",
        "h == (split_generation * 256 + kind) * 65536 + index",
        "h / 65536 == split_generation * 256 + kind",
        "h % 65536 == index",
        "KIND_OF(h) == kind",
        "h / 0x1000000 == split_generation",
    )
)
_TABLE_LOOPS = {
    ("split_open", "i"): (
        r"loop invariant table: held <= i <= reach[kind] && index <= reach[kind] &&"
        r" (index < reach[kind] ==> slots[kind][index].owner == \null);"
        " loop assigns i, index, held;"
    ),
    ("split_close_all", "kind"): (
        f"{_KEPT} loop invariant closes: any_kind < kind ==> ANY.owner != owner;"
        f" loop assigns kind, {_SLOTS};"
    ),
    ("split_close_all", "i"): (
        f"{_KEPT} loop invariant closes:"
        " any_kind < kind || any_kind == kind && any_slot < i ==> ANY.owner != owner;"
        f" loop assigns i, {_SLOTS};"
    ),
}


def functions(source: str) -> dict[str, range]:
    """The lines of each function that the source defines."""
    return {
        found[1]: range(
            source.count("\n", 0, found.start()) + 1, source.count("\n", 0, found.end()) + 2
        )
        for found in _FUNCTION.finditer(source)
    }


def _annotated(source: str, path: str, annotate: Annotator) -> str:
    def function(found: re.Match[str]) -> str:
        def loop(start: re.Match[str]) -> str:
            annotation = annotate(found[1], start[1], found[0][start.end() :])
            return f"/*@ {annotation} */ {start[0]}" if annotation else start[0]

        return _LOOP.sub(loop, found[0])

    return f'#line 1 "{path}"\n' + _FUNCTION.sub(function, source)


def handles(source: str) -> str:
    source = source.replace(_NEW_OWNER, f"{_NEW_HANDLE} {_NEW_OWNER}")
    return _annotated(source, "ta/split_handles.c", lambda f, i, _: _TABLE_LOOPS.get((f, i)))


def commands(source: str, service: wire.Wire) -> str:
    """Also makes the frame opaque. A command's loops check `bool`s or clear padding."""
    operations = {f"run_{c.name}": op for op in service.operations for c in op.commands}

    def annotate(function: str, counter: str, rest: str) -> str | None:
        body = re.search(r"split_(get|wipe)\(\s*\w+\s*\+\s*at_(\w+)", rest)
        if function not in operations or not body:
            return None
        if body[1] == "get":
            kept = r"fetched == \at(fetched, LoopEntry)"
            return f"loop invariant read_once: {kept}; loop assigns {counter}, fetched;"
        value = operations[function].value(body[2])
        return (
            r"loop invariant right_reply: pool_wiped == \at(pool_wiped, LoopEntry) &&"
            r" (held == \at(held, LoopEntry) ||"
            f" held == HOLDS_ZERO && {span(value.offset, value.size)});"
            f" loop assigns {counter}, held, pool_wiped;"
        )

    frame = _FRAME.search(source)
    opaque = f"#define {frame[1]} FRAME\n" if frame else ""
    size = f"#define FRAME_BYTES {frame[2] if frame else 0}\n"
    return opaque + size + _annotated(_FRAME.sub("", source), "ta/split_ta.c", annotate)


def dispatch(source: str, service: wire.Wire) -> str:
    """Ghost code in a batch's loop says where each block must start."""
    sizes = {f"batch_{op.name}": op.size for op in service.operations if op.batch}

    def annotate(function: str, counter: str, _: str) -> str | None:
        return f"loop assigns {counter}, served, stack_used;" if function in sizes else None

    def mark(found: re.Match[str]) -> str:
        if found[1] not in sizes:
            return found[0]
        ghost = f" /*@ ghost served = i * {sizes[found[1]]}; */"
        return re.sub(r"\bi\+\+\) \{", lambda start: start[0] + ghost, found[0])

    return _annotated(_FUNCTION.sub(mark, source), "ta/split_ta.c", annotate)


def frames(source: str) -> list[tuple[str, str]]:
    """The name and size of the private frame, if there is one."""
    return _FRAME.findall(source)
