"""What an `example` may say about tests/spec/library.c."""

import pytest

from partitioner.base.errors import InputError
from partitioner.model.interface import Variable
from partitioner.spec import loader
from partitioner.spec.merge import merge

SERVICE = """kind packed[KEY_BYTES]; random entropy;
    entry keypair(release("public") pk[TAG_BYTES], new(packed) sk) as keygen;
    entry sign(release("a tag") len(siglen, TAG_BYTES) sig, handle(packed) sk,
               chosen("any") len(len, 4) in);
"""
KEYGEN = "keygen(pk = public, sk = key);"


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ('in = "aä"', {"in": "aä".encode()}),
        ("in = {TAG_BYTES + 1, -1, 'a'}", {"in": b"\x11\xffa"}),
        ("in = {}, len = TAG_BYTES / 8", {"in": b"", "len": 2}),
        ("in = public, sig = public", {"in": Variable("public"), "sig": Variable("public")}),
    ],
)
def test_values(describe, given, meant):
    (example,) = describe(f"{SERVICE}example e {{ {KEYGEN} sign(sk = key, {given}); }}").examples
    assert [call.entry for call in example.calls] == ["keygen", "sign"]
    assert example.calls[1].arguments == {"sk": Variable("key"), **meant}


@pytest.mark.parametrize(
    ("calls", "cause"),
    [
        ("sing();", "no entry `sing`"),
        ("sign(sk = key, inn = {});", "no parameter `inn`"),
        ("sign(sk = key, sk = key);", "listed twice"),
        ("sign();", "needs a `packed` as `sk`"),
        ("sign(sk = kay);", "no earlier output `kay`"),
        ("sign(sk = public);", "`public` is data, but `sk` takes a `packed` handle"),
        ("sign(sk = key, in = key);", "`key` is a `packed` handle, but `in` takes data"),
        ('sign(sk = "key");', "takes a `packed` handle"),
        ("sign(sk = key, sig = s, in = s);", "no earlier output `s`"),
        ('sign(sk = key, sig = "s");', "is an output"),
        ('sign(sk = key, in = "hello");', "holds 4 bytes, not 5"),
        ("sign(sk = key, in = {256});", "must be from -128 to 255"),
        ("sign(sk = key, in = 3);", "takes data, not a number"),
        ('sign(sk = key, len = "1");', "takes a number"),
        ("sign(sk = key, len = TAG);", "not an integer constant"),
        ("keygen();" * 256, "at most 256 calls"),
    ],
    ids=lambda text: text[:40],
)
def test_mistakes(describe, calls, cause):
    with pytest.raises(InputError, match=cause):
        describe(f"{SERVICE}example e {{ {KEYGEN} {calls} }}")


def test_its_caller_may_make_every_call(describe):
    spec = f"""{SERVICE}caller a = user 1; caller b = user 2;
        example e {{ {KEYGEN} sign(sk = key); }} entry sign {{ callers b; }}"""
    assert describe(f"{spec} entry keygen {{ callers a, b; }}").examples[0].caller == "b"
    with pytest.raises(InputError, match="no one caller"):
        describe(f"{spec} entry keygen {{ callers a; }}")


def test_a_later_statement_replaces_removes_or_outdates_it(describe, library, tmp_path):
    spec = f"{SERVICE}example e {{ {KEYGEN} sign(sk = key); }}"
    assert len(describe(f"{spec} example e {{ {KEYGEN} }}").examples[0].calls) == 1
    assert describe(f"{spec} example e {{ }}").examples == []
    assert describe(f"{spec} withdraw sign;").examples == []
    _, warnings = merge(library, loader.load(tmp_path / "test.split"))
    assert "the example `e` is left out, as `sign` is not offered" in [w.message for w in warnings]
