"""The host library as a user builds, installs and includes it."""

import os
import subprocess

import pytest

from partitioner.base.process import call
from partitioner.board import provision
from partitioner.board.provision import CROSS_PREFIX
from tests.support.services import partitioner

PROGRAM = "#include <tiny.h>\nint main(void) { tiny_close_session(0); }\n"


def compile_header(example, name: str, *flags: str) -> subprocess.CompletedProcess:
    include = example(name).generated / "host/include"
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{include}"]
    source = f"#include <{name}.h>\n" * 2
    return subprocess.run([*flags, *strict, "-"], input=source, capture_output=True, text=True)


@pytest.mark.parametrize(
    "language", ["gcc -xc -std=c99", "g++ -xc++ -std=c++11", "clang-19 -xc -Wdocumentation"]
)
@pytest.mark.parametrize("name", ["forms", "vault"])
def test_the_header_stands_alone(example, name, language):
    done = compile_header(example, name, *language.split())
    assert (done.returncode, done.stderr) == (0, "")


def test_a_passive_build_warns_until_that_is_accepted(example):
    assert "never tampers" in compile_header(example, "relay", "gcc", "-xc").stderr
    assert not compile_header(example, "relay", "gcc", "-xc", "-DRELAY_ACCEPT_PASSIVE_HOST").stderr


def test_the_header_has_the_comments_and_the_reasons(example):
    header = (example("forms").generated / "host/include/forms.h").read_text()
    assert "Changes the key, and then fails." in header
    assert "released: a token." in header
    assert "* / the owner's / * key" in " ".join(header.split())


def test_kinds_of_handle_do_not_mix(example):
    include = example("tiny").generated / "host/include"
    source = "#include <tiny.h>\nint f(tiny_peer_handle h) { return tiny_key_close(0, h); }"
    command = ["gcc", "-xc", "-fsyntax-only", f"-I{include}", "-"]
    assert (
        "incompatible type"
        in subprocess.run(command, input=source, capture_output=True, text=True).stderr
    )


def test_only_the_api_is_exported(example):
    compiled = example("forms").built.compiled
    api = set((compiled.generated / "host/exports.txt").read_text().split())
    assert "forms_tag_batch" in api
    for library, table in ((compiled.static_library, "-g"), (compiled.shared_libraries[0], "-D")):
        listed = call([f"{CROSS_PREFIX}nm", "-j", "--defined-only", table, library], "list").stdout
        assert set(listed.split()) == api


def test_install_and_pkg_config(example, tmp_path):
    teec, root = provision.images().teec, tmp_path / "staged root"
    call(
        [
            "make", "-C", example("tiny").generated / "host", "install", f"O={tmp_path}/out",
            f"CROSS_COMPILE={CROSS_PREFIX}", f"DESTDIR={root}", "PREFIX=/opt/x", "CFLAGS=-O0",
            f"TEEC_CFLAGS=-isystem {teec}/include", f"TEEC_LIBS=-L{teec}/lib -lteec",
        ],
        "install",
    )  # fmt: skip
    installed = {str(file.relative_to(root / "opt/x")) for file in root.rglob("*tiny*")}
    libraries = {f"lib/libtiny.{suffix}" for suffix in ("a", "so", "so.1")}
    assert installed == {"include/tiny.h", "lib/pkgconfig/tiny.pc", *libraries}

    root = root.rename(tmp_path / "root")
    found = {"PKG_CONFIG_PATH": f"{root}/opt/x/lib/pkgconfig", "PKG_CONFIG_SYSROOT_DIR": str(root)}
    flags = call(
        ["pkg-config", "--cflags", "--libs", "--static", "tiny"], "ask", env=os.environ | found
    )
    (tmp_path / "app.c").write_text(PROGRAM)
    link = [f"{CROSS_PREFIX}gcc", "app.c", *flags.stdout.split(), f"-L{teec}/lib"]
    call([*link, "-Wl,--allow-shlib-undefined"], "link", cwd=tmp_path)


def test_cmake(example, tmp_path):
    teec = provision.images().teec
    (tmp_path / "app.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(app C)\n"
        f'add_subdirectory("{example("tiny").generated}/host" tiny)\n'
        "add_executable(app app.c)\ntarget_link_libraries(app tiny)\n"
    )
    options = [f"-DCMAKE_C_COMPILER={CROSS_PREFIX}gcc", f"-DCMAKE_PREFIX_PATH={teec}"]
    options += ["-DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined"]
    call(["cmake", "-GNinja", "-B", "out", *options], "configure", cwd=tmp_path)
    call(["cmake", "--build", "out", "-j1"], "build", cwd=tmp_path)
    listed = call(
        [f"{CROSS_PREFIX}nm", "-jD", "--defined-only", tmp_path / "out/tiny/libtiny.so"], "list"
    )
    assert listed.stdout == (example("tiny").generated / "host/exports.txt").read_text()


def test_realloc_to_nothing_keeps_the_block_in_the_host_as_it_does_in_the_ta(tmp_path):
    (tmp_path / "heap.c").write_text(
        "#include <split.h>\n#include <stdlib.h>\n"
        "SPLIT_ENTRY SPLIT_HOST int resize(unsigned char size)\n"
        "{ void *old = malloc(8), *new = old ? realloc(old, size) : 0;\n"
        "  free(new ? new : old); return !new; }\n"
    )
    (tmp_path / "main.c").write_text(
        "#include <heap.h>\nint main(void)\n"
        "{ heap_session *s; return heap_open_session(&s) || heap_resize(s, 0) ||"
        " (heap_close_session(s), 0); }\n"
    )
    done = partitioner("run", "heap.c", "main.c", "--simulator", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
