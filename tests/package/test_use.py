"""A user's first hour with the installed package."""

import pytest

from partitioner.board import provision, run_script

VERDICTS = "the message: accepted\nanother message: refused\n"


@pytest.mark.parametrize("origin", ["from_wheel", "from_git"])
def test_a_service_is_annotated_generated_built_and_run(request, origin, project):
    installation = request.getfixturevalue(origin)

    def partitioner(*arguments):
        return installation.run("partitioner", *arguments, cwd=project).stdout

    assert str(installation.package / "bin") in partitioner("doctor")
    assert "vault: no findings" in partitioner("--annotate", "vault.split")
    partitioner("generate", "vault.split")
    assert (project / "generated/vault/report.html").is_file()
    partitioner("build", "vault.split")
    assert len(list(project.glob("build/vault/*.ta"))) == 1
    assert partitioner("run", "generated/vault", "use_vault.c").endswith(VERDICTS)


def test_the_shipped_contracts_and_their_bodies_are_found(from_wheel, project):
    (project / "digest.split").write_text(
        'service digest; sources "digest.c"; import "split_tee.split";'
    )
    (project / "digest.c").write_text(
        "#include <split.h>\n#include <split_tee.h>\n"
        'SPLIT_ENTRY int digest(SPLIT_RELEASE("a hash") uint8_t out[32],\n'
        '\tSPLIT_SECRET SPLIT_CHOSEN("any") const uint8_t in[32])\n'
        "{ return split_sha256(out, in, 32); }\n"
    )
    from_wheel.run("partitioner", "generate", "digest.split", cwd=project)
    assert list(project.glob("generated/digest/ta/external/**/sha256.c"))


def test_doctor_names_each_missing_program_with_its_package(from_wheel, tmp_path):
    bare = from_wheel.folder / "bin"
    done = from_wheel.run("partitioner", "doctor", cwd=tmp_path, check=False, PATH=bare)
    assert done.returncode == 2
    for package in ("clang-format-19", "gcc-aarch64-linux-gnu", "qemu-system-arm"):
        assert f"install {package}" in done.stdout
    assert "make setup" not in done.stdout
    assert "cmake" not in done.stdout


def _run_on_board(output, libraries=()):
    files = {"/bin/use_vault": output / "use_vault", **{f"/lib/{f.name}": f for f in libraries}}
    return run_script("use_vault", tas=list(output.glob("ta/*.ta")), files=files).check().decode()


def test_a_users_make_builds_both_halves_and_then_only_what_changed(from_wheel, project):
    images = provision.images()
    make = ["make", f"TA_DEV_KIT_DIR={images.dev_kit}", f"TEEC_EXPORT={images.teec}"]
    from_wheel.run(*make, cwd=project)
    assert _run_on_board(project / "out").endswith(VERDICTS)

    products = [project / "out/use_vault", *project.glob("out/ta/*.ta")]
    before = [file.stat().st_mtime_ns for file in products]
    (project / "vault.c").touch()
    assert "Generated" in from_wheel.run(*make, cwd=project).stdout
    assert [file.stat().st_mtime_ns for file in products] == before


def test_a_users_cmake_builds_both_halves_and_stops_at_a_finding(from_wheel, project):
    images = provision.images()
    options = {
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_C_COMPILER": "aarch64-linux-gnu-gcc",
        "CMAKE_PREFIX_PATH": images.teec,
        "TA_DEV_KIT_DIR": images.dev_kit,
    }
    from_wheel.run("cmake", "-B", "out", *(f"-D{k}={v}" for k, v in options.items()), cwd=project)
    from_wheel.run("cmake", "--build", "out", cwd=project)
    libraries = project.glob("out/host/libvault.so.*")
    assert _run_on_board(project / "out", libraries).endswith(VERDICTS)

    source = project / "vault.c"
    source.write_text(source.read_text().replace("return differ(", "return memcmp("))
    done = from_wheel.run("cmake", "--build", "out", cwd=project, check=False)
    assert done.returncode != 0
    assert "error[secret-branch]" in done.stdout + done.stderr
