"""Draws the figures, with mlkem-native as the line to beat."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from bench.results import AS_IF_CACHED, MLKEM_NATIVE, OPERATIONS, Figures

_TEE, _REE = "#1f6fb2", "#9aa5b1"
_VARIANTS = {
    "ree": _REE, "full_tee": _TEE, "split_cold": _TEE, "split": _TEE, "split_batch": _TEE,
}  # fmt: skip


def draw(figures: Figures, path: Path) -> None:
    figure = Figure(figsize=(10, 0.6 + 2.1 * len(figures)), layout="constrained")
    panels = figure.subplots(len(figures), 3, sharex="row", sharey="row", squeeze=False)
    for row, (level, variants) in zip(panels, figures.items(), strict=True):
        names = [name for name in reversed(_VARIANTS) if name in variants]
        for panel, operation in zip(row, OPERATIONS, strict=True):
            thousands = [variants[name][operation] / 1000 for name in names]
            bars = panel.barh(names, thousands, color=[_VARIANTS[name] for name in names])
            panel.bar_label(bars, fmt="%.0f", padding=2, fontsize=8)
            for peer, style in ((AS_IF_CACHED, "solid"), (MLKEM_NATIVE, "dashed")):
                panel.axvline(peer[level][operation] / 1000, color="#c2410c", ls=style, zorder=0)
            panel.set_title(f"{level} {operation}", loc="left", fontsize=10)
            panel.spines[["top", "right"]].set_visible(False)
            panel.margins(x=0.12)
    figure.supxlabel(
        "Thousands of instructions. Grey: normal world. Blue: in the TA, world switch included."
        "\nLine: mlkem-native as if it cached. Dashed: its standard API.",
        fontsize=10,
    )
    # The same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "bench", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
