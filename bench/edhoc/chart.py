"""Draws time, round trips, packets and bytes against the MTU."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from bench.edhoc.results import Points
from bench.edhoc.tables import NAMES, link_name, links

_STYLES = {"classical": ("#6b7580", "s"), "kem-01": ("#1f6fb2", "o"), "ikr": ("#c2410c", "x")}
_MEASURES = {"ms": "Time, ms", "round_trips": "Round trips", "packets": "Packets", "bytes": "Bytes"}


def draw(points: Points, path: Path) -> None:
    columns = links(points)
    figure = Figure(figsize=(1 + 2.6 * len(columns), 9), layout="constrained")
    panels = figure.subplots(len(_MEASURES), len(columns), sharex=True, sharey="row")
    for row, (measure, label) in zip(panels, _MEASURES.items(), strict=True):
        for panel, link in zip(row, columns, strict=True):
            for name, (colour, marker) in _STYLES.items():
                line = [
                    p
                    for p in points.values()
                    if (p.handshake, p.transport, p.loss) == (name, *link)
                ]
                mtus, values = [p.mtu for p in line], [getattr(p, measure) for p in line]
                panel.loglog(mtus, values, color=colour, marker=marker, ms=4, label=NAMES[name])
            for axis in (panel.xaxis, panel.yaxis):
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
                axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
                axis.set_minor_formatter(NullFormatter())
            panel.grid(color="#e5e7eb")
            panel.spines[["top", "right"]].set_visible(False)
        row[0].set_ylabel(label)
    for panel, link in zip(panels[0], columns, strict=True):
        panel.set_title(link_name(*link), loc="left", fontsize=11)
    panels[0][1].legend(frameon=False)
    figure.supxlabel("MTU in bytes, at a round-trip time of 20 ms", fontsize=10)
    with matplotlib.rc_context({"svg.hashsalt": "edhoc", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
