"""The example with a PIN, built with no waiver and run on the board."""

import json

from tests.support.services import ROOT, partitioner

EXAMPLE = ROOT / "examples/pinbox"
OPENS = "unsealed the note, refused a forgery; tries left: 3"


def test_the_pin_unlocks_until_three_are_wrong(services, board, tmp_path):
    done = partitioner(
        "build", services.generate(EXAMPLE / "pinbox.split"), "--build-dir", tmp_path
    )
    assert done.returncode == 0, done.stdout + done.stderr
    facts = json.loads((services.generate(EXAMPLE / "pinbox.split") / "report.json").read_text())
    assert facts["accesses"]["waived"] == 0

    built = services.build(EXAMPLE / "pinbox.split")
    board.install(built.ta)
    board.put("/bin/use_pinbox", built.link([EXAMPLE / "use_pinbox.c"], tmp_path / "use_pinbox"))
    assert board.run("use_pinbox 2468 0000 2468 1111").check().decode().splitlines() == [
        "set up",
        f"2468: {OPENS}",
        "0000: locked; tries left: 2",
        f"2468: {OPENS}",
        "1111: locked; tries left: 2",
    ]
    assert board.run("use_pinbox 2222 3333 2468").check().decode().splitlines() == [
        "2222: locked; tries left: 1",
        "3333: locked; tries left: 0",
        "2468: locked; tries left: 0",
    ]
