"""`trace_once` leaves inputs out only when the spec asks, and the result says so."""

import json

from partitioner import commands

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
    *out ^= table[secret];
    if (mode == 16)
        *out += table[secret >> 1];
}
"""
ALWAYS, IN_ONE_MODE = 10, 12


def test_an_entry_gets_one_input_only_if_the_spec_says_so(tmp_path, capsys):
    def trace(name, *options):
        arguments = [str(tmp_path / name), "--only", "trace", "--format", "json", *options]
        assert commands.main(["ct", *arguments]) == 1
        [result] = json.loads(capsys.readouterr().out)["results"]
        return {finding["line"] for finding in result["findings"]}, result["notes"]

    (tmp_path / "slow.c").write_text(SOURCE)
    (tmp_path / "once.split").write_text(
        'service once; sources "slow.c"; entry slow { trace_once("a test"); }'
    )
    lines, [note] = trace("once.split")
    assert lines == {ALWAYS}
    assert "`slow` has `trace_once`" in note
    assert trace("slow.c") == trace("once.split", "--all-inputs") == ({ALWAYS, IN_ONE_MODE}, [])
