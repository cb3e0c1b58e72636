import errno
import json
import shutil
from pathlib import Path

import pytest

from partitioner.base import output
from partitioner.base.errors import UsageError


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_the_output_is_the_same_wherever_the_source_lies(run, tmp_path):
    Path("a b/é").mkdir(parents=True)
    shutil.copy("good.c", "a b/é")
    assert run("generate", "good.c").status == 0
    assert run("generate", tmp_path / "a b/é/good.c", "-o", "other").status == 0
    first = contents("generated/good")
    assert {"report.html", "report.json", "ta/Makefile", "host/include/good.h"} <= first.keys()
    assert first == contents("other")
    assert [name for name, data in first.items() if tmp_path.name.encode() in data] == []


def test_findings_leave_the_last_output_alone_unless_it_may_be_unsound(run):
    run("generate", "good.c", "-o", "out")
    before = contents("out")
    refused = run("generate", "leaky.c", "-o", "out")
    assert (refused.status, refused.out) == (1, "")
    assert "error[secret-leak]" in refused.err
    assert run("generate", "opaque.c", "-o", "out", "--allow-unsound").status == 1
    assert contents("out") == before

    assert run("generate", "leaky.c", "-o", "out", "--allow-unsound").status == 0
    after = contents("out")
    assert "host/include/good.h" not in after
    assert json.loads(after["report.json"])["unsound"]
    assert b"never deploy this" in after["report.html"]


def test_a_folder_of_the_users_is_never_replaced(run):
    before = contents(".")
    done = run("generate", "good.c", "-o", ".")
    assert done.status == 2
    assert "did not make it" in done.err
    assert contents(".") == before


def test_an_output_folder_that_holds_a_source_is_never_replaced(run):
    output.replace(Path("out"), {"good.c": Path("good.c").read_text()})
    assert "it holds out/good.c" in run("generate", "out/good.c", "-o", "out").err
    assert Path("out/good.c").exists()


@pytest.mark.parametrize("exchange", [True, False])
def test_a_folder_is_replaced_whole_and_unchanged_files_keep_their_time(
    tmp_path, monkeypatch, exchange
):
    if not exchange:
        monkeypatch.setattr(output, "_exchange", lambda *_: False)
    folder = tmp_path / "out"
    output.replace(folder, {"same": "1", "gone": "2"})
    time = (folder / "same").stat().st_mtime_ns
    output.replace(folder, {"same": "1", "sub/new": "3"})
    assert sorted(contents(tmp_path)) == ["out/.partitioner", "out/same", "out/sub/new"]
    assert (folder / "same").stat().st_mtime_ns == time


def test_a_full_disk_leaves_the_old_folder_and_no_litter(tmp_path, monkeypatch):
    output.replace(tmp_path / "out", {"a": "old"})
    before, write = contents(tmp_path), Path.write_bytes

    def fill_up(path, data):
        if path.name == "b":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(UsageError, match="No space left"):
        output.replace(tmp_path / "out", {"a": "new", "b": "new"})
    assert contents(tmp_path) == before
