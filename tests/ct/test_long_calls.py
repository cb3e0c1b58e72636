"""An entry that runs long is traced on one input, and the result says so."""

import json

from partitioner import cli
from partitioner.ct import worlds

SOURCE = """\
#include <split.h>
#include <stddef.h>
#include <stdint.h>
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
static volatile uint8_t table[256];
SPLIT_ENTRY void slow(SPLIT_RELEASE("a test") uint8_t *out, SPLIT_CHOSEN("a test") uint8_t mode)
{
    uint8_t secret;
    entropy(&secret, 1);
    for (int i = 0; i < 5000; i++) *out ^= table[i & 255];
    *out ^= table[secret];
    if (mode == 16)
        *out += table[secret >> 1];
}
"""
ALWAYS, IN_ONE_MODE = 11, 13


def test_a_long_entry_gets_one_input_unless_all_are_asked_for(tmp_path, monkeypatch, capsys):
    def trace(*options):
        assert cli.main(["ct", str(source), "--only", "trace", "--format", "json", *options]) == 1
        [result] = json.loads(capsys.readouterr().out)["results"]
        return {finding["line"] for finding in result["findings"]}, result["notes"]

    source = tmp_path / "slow.c"
    source.write_text(SOURCE)
    monkeypatch.setattr(worlds, "LONG_CALL", 4000)
    lines, [note] = trace()
    assert lines == {ALWAYS}
    assert "`slow` runs long" in note
    assert trace("--all-inputs") == ({ALWAYS, IN_ONE_MODE}, [])
