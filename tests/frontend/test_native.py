"""Finding and building the C++ programs."""

import pytest

from partitioner.analyzer import native
from partitioner.base.errors import UsageError


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A package outside any checkout, whose one program is a line of C++."""
    analyzer = tmp_path / "site/partitioner/analyzer"
    (analyzer / "frontend").mkdir(parents=True)
    (analyzer / "frontend/main.cpp").write_text("int main() {}")
    (analyzer / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n"
        "add_executable(partitioner-frontend frontend/main.cpp)\n"
    )
    monkeypatch.setattr(native, "_PACKAGE", analyzer.parent)
    monkeypatch.setattr(native, "_ANALYZER", analyzer)
    monkeypatch.setenv("PARTITIONER_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PARTITIONER_TOOLS", raising=False)
    return analyzer


def test_it_builds_once_and_again_after_a_change(installed, tmp_path, monkeypatch):
    built = native.tool("frontend")
    assert built.is_relative_to(tmp_path / "cache")
    with monkeypatch.context() as without_tools:
        without_tools.setenv("PATH", "")
        assert native.tool("frontend") == built
    (installed / "frontend/main.cpp").write_text("int main() { oops; }")
    with pytest.raises(UsageError, match=r"(?s)could not build the analyzer.*oops"):
        native.tool("frontend")


def test_a_missing_tool_is_named_with_its_package(installed, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match=r"`cmake` is needed .* install cmake"):
        native.tool("frontend")


def test_prebuilt_programs_come_first(installed, tmp_path, monkeypatch):
    packaged, chosen = installed.parent / "bin", tmp_path / "tools"
    for folder in (packaged, chosen):
        folder.mkdir()
        (folder / "partitioner-frontend").touch()
    assert native.tool("frontend").parent == packaged
    monkeypatch.setenv("PARTITIONER_TOOLS", str(chosen))
    assert native.tool("frontend").parent == chosen
