from types import SimpleNamespace

import pytest

from partitioner import commands

SERVICE = """\
#include <split.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { uint8_t secret[4]; uint8_t label[4]; } key;
static uint32_t uses;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_ENTRY void make(SPLIT_NEW key *k) { entropy(k->secret, 4); k->label[0] = 1; uses++; }

SPLIT_ENTRY void show(SPLIT_OUT uint8_t out[1], SPLIT_HANDLE const key *k)
{
\tout[0] = k->label[0];
}
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command line, in this process, in a folder with good.c, leaky.c and opaque.c."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(commands.DEBUG_VARIABLE, raising=False)
    (tmp_path / "good.c").write_text(SERVICE)
    (tmp_path / "leaky.c").write_text(SERVICE.replace("= k->label[0]", "= k->secret[0]"))
    opaque = SERVICE.replace("out[0] = k->label[0]", "void unknown(void); unknown()")
    (tmp_path / "opaque.c").write_text(opaque)

    def run(*arguments):
        status = commands.main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return SimpleNamespace(status=status, out=captured.out, err=captured.err)

    return run
