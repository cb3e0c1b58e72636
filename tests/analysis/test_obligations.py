"""What the engine shows of each access. A comment names the worst obligation of its line."""

import json
import re
import shlex

from partitioner import pipeline
from partitioner.analyzer import engine, native

SOURCE = """\
#include <split.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ANY SPLIT_CHOSEN("any")
struct record { uint8_t name[16], rest[16]; };
static const struct record fixed = { { 1 }, { 2 } };

SPLIT_ENTRY void known(SPLIT_OUT uint8_t out[16]) {
    for (int i = 0; i < 16; i++) out[i] = fixed.rest[i]; // proved in-bounds
}
SPLIT_ENTRY void indexed(SPLIT_OUT uint8_t out[16], ANY uint8_t i) {
    out[i] = 1; // open unknown-offset
}
SPLIT_ENTRY void only_element(SPLIT_OUT struct record *out, ANY uint8_t i) {
    out[i].rest[0] = 1; // open unknown-offset
}
SPLIT_ENTRY void lengths(SPLIT_OUT uint8_t out[16], SPLIT_IN SPLIT_LEN(n, 16) const uint8_t *in,
                         size_t n, size_t any) {
    memset(out, 0, n); // proved in-bounds
    memset(out + 1, 0, n); // open unknown-length
    memset(out, 0, any); // open unknown-length
}
SPLIT_ENTRY void members(SPLIT_OUT struct record *out) {
    memset(out->name, 0, 16); // proved in-bounds
    memset(out->name, 0, 17); // open past-member
}
SPLIT_ENTRY void heap(ANY uint8_t n) {
    uint8_t *some = malloc(4), *any = malloc(n);
    some[3] = 1; // open may-be-null
    any[3] = 1; // open unknown-size
    free(some);
    free(any);
}
SPLIT_ENTRY void faults(SPLIT_OUT uint8_t out[16], ANY uint8_t which, ANY uintptr_t where) {
    uint8_t *nothing = NULL, *all = out;
    if (which == 0) *nothing = 1; // broken null
    if (which == 1) *(uint8_t *)where = 1; // broken no-pointer
    if (which == 2) all[16] = 1; // broken past-object
    if (which == 3) memset(all, 0, 17); // broken past-object
}
static unsigned sum(const uint8_t *bytes) {
    unsigned total = 0;
    for (int i = 0; i < 320; i++) total += bytes[i % 32];
    return total;
}
SPLIT_ENTRY unsigned remembered(void) {
    uint8_t whole[32] = { 0 };
    struct record parts = { { 0 }, { 0 } };
    unsigned total = 0;
    for (int i = 0; i < 2; i++) total += sum(whole); // proved in-bounds
    for (int i = 0; i < 2; i++) total += sum(parts.name); // open smaller-member
    return total;
}
"""
STATUSES = ("proved", "open", "broken")


def test_obligations_are_those_written_beside_the_lines(tmp_path, monkeypatch):
    (tmp_path / "accesses.c").write_text(SOURCE)
    declared = pipeline.declare(tmp_path / "accesses.c")
    listing, wrapper = tmp_path / "obligations.json", tmp_path / "partitioner-engine"
    real, saved = shlex.quote(str(native.tool("engine"))), shlex.quote(str(listing))
    wrapper.write_text(f'#!/bin/sh\n{real} "$1" --obligations > {saved} && exec {real} "$1"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PARTITIONER_TOOLS", str(tmp_path))
    engine.analyse(declared.program, declared.interface)

    ordered = sorted(json.loads(listing.read_text()), key=lambda o: STATUSES.index(o["status"]))
    worst = {each["line"]: f"{each['status']} {each['cause']}" for each in ordered}
    expected = {
        number: comment[1]
        for number, line in enumerate(SOURCE.splitlines(), 1)
        if (comment := re.search("// (.*)", line))
    }
    assert {number: worst.get(number) for number in expected} == expected
