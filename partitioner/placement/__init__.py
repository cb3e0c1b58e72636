"""Decides what runs on each side, where entries are cut, and what is cached with a handle.

See docs/placement.md.
"""

from partitioner.model.analysis import Analysis
from partitioner.model.halves import Halves
from partitioner.model.interface import Interface
from partitioner.model.program import Program


def split(
    program: Program, interface: Interface, analysis: Analysis, *, whole: bool = False
) -> Halves:
    """The source of both halves. With `whole`, every entry that is not local is one TA part.

    A program with findings gets an answer too, in which pins are honoured even if secrets cross.
    """
    # The rewriter imports this package's modules, so it cannot be imported before them.
    from partitioner.placement.splitter import Splitter

    return Splitter(program, interface, analysis, whole).halves()
