"""The figures as Markdown tables, for the terminal, the README and docs/studies/performance.md."""

import re
from collections.abc import Iterable, Sequence

from bench.results import AS_IF_CACHED, MLKEM_NATIVE, OPERATIONS, Figures, Target, targets

_TITLES = ("KeyGen", "Encaps", "Decaps")
_PUBLISHED_RATIOS = (0.757, 0.665, 0.804, 0.745)  # Split / Full-TEE, and their mean's


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.3f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    rule = "|---|" + "---:|" * (len(head) - 1)
    lines = ["| " + " | ".join(map(cell, row)) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], rule, *lines[1:]])


def counts(figures: Figures, *, with_peer: bool = False) -> str:
    blocks = []
    for level, variants in figures.items():
        rows = [[f"`{name}`", *row.values()] for name, row in variants.items()]
        if with_peer:
            rows.append(["mlkem-native, as if cached", *AS_IF_CACHED[level].values()])
            rows.append(["mlkem-native", *MLKEM_NATIVE[level].values()])
        blocks.append(table([_title(level), *_TITLES], rows))
    return "\n\n".join(blocks)


def headline(figures: Figures) -> str:
    """The README's table."""
    ours = figures["mlkem768"]
    rows = {
        "In the TA, with a key in use": ours["split"],
        "mlkem-native's assembly, unprotected, as if it cached": AS_IF_CACHED["mlkem768"],
        "In the TA, for each of 16 in one call": ours["split_batch"],
        "In the TA, on a key's first use": ours["split_cold"],
        "Our source, unprotected, with no cache": ours["ree"],
        "mlkem-native's standard API, with no cache": MLKEM_NATIVE["mlkem768"],
    }
    return table(["ML-KEM-768", *_TITLES], ([what, *row.values()] for what, row in rows.items()))


def verdicts(figures: Figures) -> str:
    rows: dict[str, dict[str, Target]] = {}
    for target in targets(figures):
        rows.setdefault(target.what, {})[target.level] = target

    def cell(target: Target | None) -> str:
        if target is None:
            return ""
        return f"{target.ratio:.3f} ({target.limit:g}{'' if target.met else ', **missed**'})"

    return table(
        ["Ratio (target)", *map(_title, figures)],
        ([what, *(cell(row.get(level)) for level in figures)] for what, row in rows.items()),
    )


def latency(figures: Figures) -> str:
    """The published table's shape, for ML-KEM-512."""
    columns = [list(figures["mlkem512"][name].values()) for name in ("ree", "full_tee", "split")]
    for column in columns:
        column.append(round(sum(column) / len(OPERATIONS)))
    rows = zip((*_TITLES, "Mean"), *columns, _PUBLISHED_RATIOS, strict=True)
    return table(
        ["ML-KEM-512", "Full-REE", "Full-TEE", "Split", "Split / Full-TEE", "Published ratio"],
        ([name, ree, tee, split, split / tee, ratio] for name, ree, tee, split, ratio in rows),
    )


def calls(figures: Figures) -> str:
    names = ("full_tee", "split", "core", "passive", "published")
    rows = [[f"`{name}`", *figures["mlkem512"][name].values()] for name in names]
    paper = [["Published, Full-TEE", 1, 1, 1], ["Published, split", 2, 1, 1]]
    return table(["Calls into the TA", *_TITLES], [*rows, *paper])


def replace(page: str, name: str, text: str) -> str:
    """Put `text` between a page's two markers of that name."""
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    changed, found = re.subn(
        f"{start}.*?{end}", lambda _: f"{start}\n{text}\n{end}", page, flags=re.S
    )
    if found != 1:
        raise ValueError(f"the page must have one pair of markers for {name}")
    return changed


def _title(level: str) -> str:
    return level.replace("mlkem", "ML-KEM-")
