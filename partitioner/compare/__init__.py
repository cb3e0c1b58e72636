"""A check on the generator: runs the compiled halves beside their unsplit source.

It knows the interface, the wire and the sources, and nothing of how they were split.
"""

from partitioner.compare.verdict import check

__all__ = ["check"]
