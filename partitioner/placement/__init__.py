"""Decides what runs on each side, where entries are cut, and what is cached with a handle.

See docs/internals/placement.md.
"""

from partitioner.placement.planner import decide

__all__ = ["decide"]
