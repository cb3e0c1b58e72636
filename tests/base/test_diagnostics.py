"""One record prints findings, warnings and errors."""

import random

from partitioner.base.diagnostics import Diagnostic, Step, warning
from partitioner.base.errors import InputError
from partitioner.base.source import Location


def test_an_error_and_a_warning_differ_only_in_their_level(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.c").write_bytes("/* é */ int wrong;\r\n".encode())
    where = Location(str(tmp_path / "a.c"), 1, 14)
    body = "bad\n --> a.c:1:14\n  |\n1 | /* é */ int wrong;\n  |             ^^^^^\n  = help: mend"
    assert str(InputError(where, "bad", "mend").diagnostic) == f"error: {body}"
    assert str(warning("bad", where, "mend")) == f"warning: {body}"


def test_no_field_can_drive_the_terminal():
    generator = random.Random(1)

    def text() -> str:
        return "".join(generator.choices("a \x1b\x07\r\n\u202e\udc80", k=8))

    for _ in range(200):
        step = Step(text(), 1, 1, text(), text())
        fields = {name: text() for name in ("function", "entry", "message", "fix")}
        finding = Diagnostic(
            file=generator.choice(["", text()]), trace=[step], notes=[text()], **fields
        )
        assert str(finding).replace("\n", "").isprintable()
