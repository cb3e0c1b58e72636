"""Draws counted stacks as a flame graph, in SVG with no script."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from partitioner.base.wording import printable
from partitioner.profile.counter import Stack

_WIDTH, _ROW, _MARGIN, _HEADER, _GLYPH = 1200, 18, 10, 40, 7.3
_NARROWEST = 0.3  # pixels


@dataclass
class _Node:
    weight: int = 0
    children: dict[str, "_Node"] = field(default_factory=dict)


def draw(title: str, unit: str, stacks: Mapping[Stack, int]) -> str:
    root = _Node()
    for stack, weight in stacks.items():
        node = root
        node.weight += weight
        for name in stack:
            node = node.children.setdefault(name, _Node())
            node.weight += weight
    scale = (_WIDTH - 2 * _MARGIN) / max(root.weight, 1)
    boxes = list(_lay_out(root, scale))
    height = _HEADER + _ROW * (1 + max((depth for _, _, _, depth in boxes), default=0)) + _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        'font-family="monospace" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_MARGIN}" y="24" font-size="15">{_text(title)}</text>',
    ]
    for name, weight, x, depth in boxes:
        y, width = height - _MARGIN - _ROW * (depth + 1), weight * scale
        room = int((width - 6) / _GLYPH)
        label = name if len(name) <= room else name[: room - 1] + "…" if room > 2 else ""
        lines.append(
            f"<g><title>{_text(name)}: {weight:,} {unit}, {weight / root.weight:.2%}</title>"
            f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{_ROW - 1}" '
            f'fill="{_colour(name)}" stroke="white" stroke-width="0.4"/>'
            f'<text x="{x + 3:.1f}" y="{y + 13}">{_text(label)}</text></g>'
        )
    return "\n".join([*lines, "</svg>", ""])


def _lay_out(root: _Node, scale: float) -> Iterator[tuple[str, int, float, int]]:
    pending = [(root, float(_MARGIN), 0)]
    while pending:
        node, x, depth = pending.pop()
        for name, child in sorted(node.children.items()):
            if child.weight * scale >= _NARROWEST:
                yield name, child.weight, x, depth
                pending.append((child, x, depth + 1))
            x += child.weight * scale


def _colour(name: str) -> str:
    """A function has the same colour in every graph."""
    number = zlib.crc32(name.encode(errors="replace"))
    return f"hsl({10 + number % 42}, 85%, {62 + (number >> 8) % 16}%)"


def _text(text: str) -> str:
    return escape(printable(text))
