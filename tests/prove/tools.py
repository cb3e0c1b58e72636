"""What the tests of `partitioner prove` need."""

import pytest

from partitioner.base import process

needs_frama_c = pytest.mark.skipif(
    not process.find("frama-c"), reason="Frama-C is not installed: `make packages-proofs`"
)
