"""The primitives need no hosted C library."""

import subprocess

import pytest

from tests.support.services import ROOT


@pytest.mark.parametrize("scheme", ["keccak", "mlkem", "mldsa", "x25519"])
def test_it_compiles_with_the_compilers_own_headers(scheme):
    own = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    flags = ["-std=c11", "-ffreestanding", "-nostdinc", "-isystem", own, f"-I{ROOT}/annotations"]
    sources = sorted((ROOT / "src" / scheme).glob("*.c"))
    subprocess.run(["gcc", *flags, "-Werror", "-fsyntax-only", *sources], check=True)
