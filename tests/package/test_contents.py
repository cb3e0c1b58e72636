"""What the wheel holds, and where its programs come from."""

import shutil
import subprocess
import zipfile

from partitioner.analyzer import native


def test_the_wheel_holds_the_package_the_headers_the_programs_and_no_more(wheel, repository):
    sources = [
        file.relative_to(repository)
        for folder in ("partitioner", "annotations")
        for file in (repository / folder).rglob("[!.]*")
        if file.is_file()
    ]
    expected = {str(f) if f.parts[0] == "partitioner" else f"partitioner/{f}" for f in sources}
    expected |= {f"partitioner/bin/partitioner-{name}" for name in native.TOOLS}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
        assert archive.read("partitioner/bin/partitioner-engine").startswith(b"\x7fELF")
    assert "-py3-none-linux_" in wheel.name


def test_programs_of_other_sources_are_built_and_never_reused(repository, pip, tmp_path):
    tree = shutil.copytree(repository, tmp_path / "tree")
    analyzer = tree / "partitioner/analyzer"
    (analyzer / "main.c").write_text("int main(void) { return 42; }")
    (analyzer / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n"
        + "".join(f"add_executable(partitioner-{name} main.c)\n" for name in native.TOOLS)
    )
    pip("install", "--no-deps", "--no-compile", "--target", tmp_path / "site", tree)
    for name in native.TOOLS:
        assert subprocess.call([tmp_path / f"site/partitioner/bin/partitioner-{name}"]) == 42
