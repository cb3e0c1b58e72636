import json
from pathlib import Path

import pytest

from partitioner.base.errors import UsageError
from partitioner.spec import loader, sources

UUID = "6f0c1d52-8a0e-4c7b-9d55-3b1f0a6e2c41"


@pytest.fixture
def tree(tmp_path):
    """Writes files below a folder whose name is awkward for globs and shells."""
    root = tmp_path / "a [b] é"

    def write(files):
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return root

    return write


def collected(root, path=None, backend=None, **options):
    found = sources.collect(loader.load(root / "s.split", backend), path, **options)
    return {str(Path(source.path).relative_to(root)): source.flags for source in found}


def test_a_spec_inherits_all_but_the_uuid(tree):
    root = tree({
        "base/b.split": f'service b; uuid "{UUID.upper()}"; sources "*.c"; define N = 1; define M;',
        "base/x.c": "",
        "s.split": 'service s extends "base/b.split"; define N = 2; undefine M;',
    })  # fmt: skip
    assert loader.load(root / "base/b.split").uuid == UUID
    assert loader.load(root / "s.split").uuid == loader.implied(Path("s.c")).uuid != UUID
    assert collected(root) == {"base/x.c": ("-DN=2", "-UM")}


def test_derived_uuids_never_change():
    assert loader.implied(Path("vault.c")).uuid == "a6350b1e-4a37-5a18-b316-c855a27d1bdb"


def test_sharing_the_uuid_of_the_base_is_warned_of(tree):
    root = tree({"b.split": "service s;", "s.split": 'service s extends "b.split";'})
    assert "has the UUID of its base" in loader.load(root / "s.split").warnings[0].message


@pytest.mark.parametrize(
    ("use", "override", "chosen"), [("", None, "a"), ("use b;", None, "b"), ("use b;", "a", "a")]
)
def test_one_back_end_is_chosen(tree, use, override, chosen):
    spec = 'service s; backend a { sources "a.c"; } backend b { sources "b.c"; }'
    root = tree({"a.c": "", "b.c": "", "s.split": spec + use})
    assert list(collected(root, backend=override)) == [f"{chosen}.c"]


def test_patterns_exclusions_and_the_command_line(tree):
    root = tree({
        "lib/a.c": "", "lib/deep/b.c": "", "lib/test/c.c": "", "lib/a.h": "",
        "s.split": 'service s; exclude "lib/test"; sources "lib/**/*.c"; define N = "x y";'
                   'define M = 1; include "lib";',
    })  # fmt: skip
    flags = (f"-I{root}/lib", '-DN="x y"', "-DM=2")
    assert collected(root, defines=["M=2"]) == {"lib/a.c": flags, "lib/deep/b.c": flags}


def test_a_folder_gives_its_units_but_not_hidden_included_or_generated_files(tree):
    root = tree({
        "a.c": '#include "sub/part.c"', "sub/part.c": "", "sub/b.c": "", ".git/c.c": "",
        "out/.partitioner": "", "out/ta/d.c": "", "include/lib/a.h": "", "s.split": "service s;",
    })  # fmt: skip
    found = collected(root, root)
    assert list(found) == ["a.c", "sub/b.c"]
    assert f"-I{root}/include" in found["a.c"]


def test_a_path_that_the_spec_does_not_use_is_not_silently_ignored(tree):
    root = tree({"old/a.c": "", "new/a.c": "", "s.split": 'service s; sources "old/a.c";'})
    assert list(collected(root, root / "old")) == ["old/a.c"]
    with pytest.raises(UsageError, match="lists its own sources"):
        collected(root, root / "new")


def test_a_compilation_database_gives_sources_and_flags(tree):
    commands = [
        {"directory": "..", "file": "a.c", "command": f"cc -O2 -I 'in c' -D K={k} -std=c99 -c a.c"}
        for k in (2, 3)
    ]
    spec = 'service s; compile_commands "build/db.json";'
    root = tree({"a.c": "", "build/db.json": json.dumps(commands), "s.split": spec})
    with pytest.raises(UsageError, match="several ways: -DK=2 -DK=3"):
        collected(root)
    assert collected(root, defines=["K=3"]) == {"a.c": (f"-I{root}/in c", "-std=c99", "-DK=3")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must begin with its name"),
        ("service s; service t;", "must be the first statement"),
        ('service s extends "s.split";', "is built on itself"),
        ('service s; import "loop.split";', "is built on itself"),
        ('service s; import "lop.split";', "did you mean `loop.split`"),
        ('service s; import "id.split";', "`uuid` belongs beside `service`"),
        ('service s; uuid "1234";', "not a UUID"),
        ("service s; backend neon {} use noen;", "did you mean `neon`"),
        ("service s; backend a { backend b {} }", "do not nest"),
        ("service s;", "has no sources"),
        ('service s; sources "*.cc";', "no file matches"),
        ('service s; sources "id.split";', "names no C file"),
        ('service s; sources "a.c"; include "nowhere";', "no folder `nowhere`"),
        ('service s; sources "a.c"; flags source "-O2 $(shell id)";', "not a plain compiler flag"),
        ('service s; compile_commands "a.c";', "not a compilation database"),
    ],
)
def test_bad_specs_are_refused(tree, text, message):
    others = {"a.c": "", "loop.split": 'import "loop.split";', "id.split": f'uuid "{UUID}";'}
    root = tree({**others, "s.split": text})
    with pytest.raises(UsageError, match=message):
        collected(root)
