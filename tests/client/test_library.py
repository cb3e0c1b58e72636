"""apps/common/ as a library, with this machine's libcrypto and with the board's."""

import base64
import subprocess
from pathlib import Path

import pytest

from tests.client.key_files import BAD_PRIVATE_KEYS, DK, GOOD_PRIVATE_KEYS, SEED, both, private
from tests.support.client import COMMON, board_libcrypto, put_openssl

SOURCES = [Path(__file__).with_name("key_reader.c"), *COMMON]
# These need the checks that only the client makes.
LEFT_TO_CALLER = {
    "huge",
    "expanded",
    "another s",
    "another z",
    "another ek",
    "short seed",
    "no seed",
}
CASES = [(file, SEED.hex()) for file in GOOD_PRIVATE_KEYS.values()]
CASES += [bad for name, bad in BAD_PRIVATE_KEYS.items() if name not in LEFT_TO_CALLER]


def probes():
    """Pieces of the secrets: raw, in base64, and in base64 as iconv and UTF-16 hold it."""
    texts = [base64.b64encode(der).decode() for der in (private(), private(both(DK)))]
    pieces = [piece for text in texts for piece in (text[44:56], text[-24:-12])]
    encodings = ("ascii", "utf-16-le", "utf-32-le")
    encoded = [piece.encode(encoding) for piece in pieces for encoding in encodings]
    return [probe.hex() for probe in (SEED[8:24], SEED[-16:], DK[:16], *encoded)]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    def build(compiler, *libcrypto):
        program = tmp_path_factory.mktemp("c") / "key_reader"
        flags = ["-O2", "-Wall", "-Wextra", "-Werror"]
        subprocess.run([compiler, *flags, *SOURCES, *libcrypto, "-o", program], check=True)
        return program

    return build


def check(read):
    for file, said in CASES:
        status, output = read(file)
        assert (status, said in output.decode()) == (0, True), (file[:80], output)
    assert read(private(), "LEAK=1")[0] == 1


def test_reading_a_key_leaves_nothing_behind(built, tmp_path):
    program = built("gcc", "-lcrypto")

    def read(file, *variables):
        (tmp_path / "key").write_bytes(file)
        command = ["env", *variables, program, tmp_path / "key", *probes()]
        done = subprocess.run(command, capture_output=True)
        return done.returncode, done.stdout

    check(read)


def test_reading_a_key_leaves_nothing_behind_on_the_board(built, board):
    board.put("/bin/key_reader", built("aarch64-linux-gnu-gcc", *board_libcrypto()))
    put_openssl(board)

    def read(file, *variables):
        board.put("/tmp/key", file)
        done = board.run(["env", *variables, "key_reader", "/tmp/key", *probes()])
        return done.status, done.stdout

    check(read)
