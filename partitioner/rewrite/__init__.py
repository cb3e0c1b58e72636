"""Turns a plan and the sources into the text of each half."""

from partitioner.rewrite.both import halves

__all__ = ["halves"]
