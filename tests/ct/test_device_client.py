"""The client that records times on a device runs against the real TA. No time is judged."""

from tests.support.services import ROOT


def test_it_records_every_class(services, board, tmp_path):
    built = services.build("mlkem768")
    board.install(built.ta)
    board.put("/bin/record", built.link([ROOT / "ct-tests/device/record.c"], tmp_path / "record"))
    header, *rows = board.run("record 300").check().decode().splitlines()
    assert header == "class,nanoseconds"
    assert len(rows) == 300
    assert {row.split(",")[0] for row in rows} == {"0", "1", "2"}
