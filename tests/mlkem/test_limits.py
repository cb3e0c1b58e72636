"""The shipped services stay within the sizes that the docs promise."""

import json

from bench.trusted import stack_bytes


def report(services, name):
    return json.loads((services.generate(name) / "report.json").read_text())


def test_the_core_has_at_most_1100_trusted_lines(services):
    assert report(services, "mlkem512-core")["trusted"]["lines"] <= 1100


def test_mlkem768_needs_at_most_16_kib_of_stack(services):
    assert stack_bytes(services.build("mlkem768").compiled) <= 16384


def test_mlkem768_caches_a_whole_matrix_in_at_most_8_kib(services):
    caches = {kind["name"]: kind["cache_bytes"] for kind in report(services, "mlkem768")["kinds"]}
    assert all(9 * 512 <= caches[kind] <= 8192 for kind in ("key", "peer"))
