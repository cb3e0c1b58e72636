"""A run that breaks because waived code was steered is refused, unless the spec allows it."""

import json

from partitioner import commands

SOURCE = """\
#include <split.h>
#include <stddef.h>
#include <stdint.h>
SPLIT_RANDOM void entropy(uint8_t *out, size_t size);
SPLIT_TIMING_OK("a test") static void count(uint8_t *out, const uint8_t secret[64])
{
    uint8_t *const places[2] = {NULL, out};
    for (int i = 0; i < 64; i++) {
        volatile uint8_t *volatile place = places[secret[i] & 1];
        if (place)
            *place += 1;
    }
}
SPLIT_ENTRY void weigh(SPLIT_RELEASE("a test") uint8_t *out)
{
    uint8_t secret[64];
    entropy(secret, 64);
    count(out, secret);
}
"""


def test_a_broken_run_is_never_called_clean(tmp_path, capsys):
    def trace(options):
        (tmp_path / "a.split").write_text(f'service a; sources "a.c"; entry weigh {{ {options} }}')
        arguments = [str(tmp_path / "a.split"), "--only", "trace", "--format", "json"]
        assert commands.main(["ct", *arguments]) != 0
        [result] = json.loads(capsys.readouterr().out)["results"]
        return result["failures"], result["gaps"]

    (tmp_path / "a.c").write_text(SOURCE)
    [failure], _ = trace("")
    assert "take the path of other secrets" in failure
    failures, [gap] = trace('trace_partly("a test");')
    assert not failures
    assert "`weigh` has `trace_partly`" in gap
