from pathlib import Path

import pytest

from partitioner import pipeline
from partitioner.analyzer import frontend
from partitioner.model.program import Source
from partitioner.spec import loader
from partitioner.spec.merge import merge

PRELUDE = "#include <split.h>\n#include <stddef.h>\n#include <stdint.h>\n"


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    source = Source(str(Path(__file__).with_name("library.c")))
    return frontend.read([source])


@pytest.fixture
def describe(library, tmp_path):
    """The Interface of library.c under some statements, which begin on line 2."""

    def describe(statements):
        path = tmp_path / "test.split"
        path.write_text(f"service test;\n{statements}\n")
        return merge(library, loader.load(path))[0]

    return describe


@pytest.fixture
def declare(tmp_path):
    """Some annotated C with no spec, which begins on line 4."""

    def declare(code):
        path = tmp_path / "test.c"
        path.write_text(f"{PRELUDE}{code}\n")
        return pipeline.declare(path)

    return declare
