"""A check on the generator: analyses the emitted TA again, with all shared memory untrusted."""

from partitioner.recheck.analysis import check

__all__ = ["check"]
