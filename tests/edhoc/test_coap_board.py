"""The client and the server on the board, as `make install` puts them on a device."""

import json
import subprocess

from apps.edhoc import build
from partitioner.build.compile import link_program
from partitioner.build.publish import publish
from partitioner.build.toolchain import of_board
from tests.edhoc.coap_rig import METHODS, SCHEMES, mirrored, name_for, oscore
from tests.edhoc.service import SPEC
from tests.support.services import ROOT

USER = 1000
LIBCOAP = "lib/libcoap-3-notls.so.3"
PROVISION = """
set -e
ip link set lo up
for kind in p256:p256 lattice:ml-kem-512; do
    edhoc-coap keygen ${kind%:*} --kind ${kind#*:} --kid 02 | edhoc-coap pin
    edhoc-coap pin -i ${kind%:*}.cbor
done
"""


def install(services, board, folder) -> None:
    built, made, root = services.build(SPEC), folder / "build", folder / "root"
    made.mkdir()
    publish(built.compiled, made)
    (made / built.ta.name).write_bytes(built.ta.read_bytes())
    command = ["make", "-s", "install", "SERVICE=edhoc", f"BUILD_DIR={made}", f"DESTDIR={root}"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    board.install(root / "lib/optee_armtz" / built.ta.name)
    board.put("/bin/edhoc-coap", root / "usr/local/bin/edhoc-coap")
    board.put(f"/{LIBCOAP}", build.board_libcoap() / LIBCOAP)


def test_every_handshake_on_both_transports(services, board, tmp_path):
    install(services, board, tmp_path)
    for name, kind in (("p256", "p256"), ("lattice", "ml-kem-512")):
        keygen = f"edhoc-coap keygen {name} --kind {kind} --kid 01 -o {name}.cbor"
        board.run(keygen, user=USER).check()
    denied = board.run("edhoc-coap pin -i p256.cbor", user=USER)
    assert denied.status == 1 and b"only root" in denied.stderr
    board.run(PROVISION).check()

    source, shared = ROOT / "tests/edhoc/mortal.c", ["-shared", "-fPIC"]
    board.put("/lib/mortal.so", link_program([source], tmp_path / "so", of_board(), flags=shared))
    server = board.start("LD_PRELOAD=/lib/mortal.so exec edhoc-coap serve p256 lattice 2>&1")
    try:
        for scheme in SCHEMES.values():
            assert server.read_line().decode() == f"listening on {scheme}://127.0.0.1:5683\n"
        for scheme in SCHEMES.values():
            for method in METHODS:
                options = f"--method {method} --peer 02 --mtu 576"
                connect = f"edhoc-coap connect {name_for(method)} {scheme}://localhost {options}"
                ours = json.loads(board.run(connect, user=USER).check())
                theirs = json.loads(server.read_line())
                assert oscore(ours) == mirrored(oscore(theirs))
                assert (ours["peer"], theirs["peer"], theirs["method"]) == ("02", "01", method)
        board.run("touch /tmp/die").check()
        ours = json.loads(board.run(connect, user=USER).check())
        assert b"the TA died: a new session is open" in server.read_line()
        assert oscore(ours) == mirrored(oscore(json.loads(server.read_line())))
        # Pins are read at each handshake, so this takes effect without a restart.
        board.run("edhoc-coap unpin 01 --kind ml-kem-512").check()
        unknown = board.run("edhoc-coap connect lattice coap://localhost", user=USER)
        assert (unknown.status, unknown.stdout) == (1, b"") and b"not pinned" in unknown.stderr
    finally:
        server.kill()
        server.wait()
