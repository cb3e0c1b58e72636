"""What a spec can say about tests/spec/library.c."""

import pytest

from partitioner.base.errors import InputError
from partitioner.model.interface import Access, Caller, Length
from partitioner.spec import loader
from partitioner.spec.merge import merge

PACKED = "kind packed[KEY_BYTES] { secret [0 .. KEY_BYTES - 16]; }\n"
KEYPAIR = 'entry keypair(release("public") pk[TAG_BYTES], new(packed) sk)'


def entry(interface, name):
    return next(entry for entry in interface.entries if entry.name == name)


def test_a_side_car_spec_describes_unannotated_code(describe):
    interface = describe(f"""{PACKED}{KEYPAIR} as keygen {{ batch 2 * 8; }}
        entry sign(release("a tag") len(siglen, TAG_BYTES) sig, handle(packed) consumed sk,
                   chosen("any") len(len, 4 * sizeof(shared)) in);
        random entropy;""")
    keygen, sign = entry(interface, "keygen"), entry(interface, "sign")
    assert (keygen.function, keygen.batch, keygen.result_is_status) == ("lib_v1_keypair", 16, True)
    assert [(p.flow, p.size) for p in keygen.parameters] == [("out", 16), ("new", 48)]
    sig, siglen, message, length, key = sign.parameters
    assert (sig.length, siglen.flow, siglen.size) == (Length(16, set_through="siglen"), "out", 8)
    assert (str(message.length.expression), message.length.maximum, message.size) == (
        "len",
        128,
        128,
    )
    assert length.chosen
    assert (key.kind, key.consumed) == ("packed", True)
    assert (interface.kinds[-1].size, interface.kinds[-1].secret) == (48, [(0, 32)])
    assert list(interface.random) == ["entropy"]


@pytest.mark.parametrize(
    "name", ["lib_v1_keypair", "keypair", "first_name", "with_context", '"library.c":keypair']
)
def test_a_function_may_be_named_through_macros(describe, name):
    assert describe(f"pin ta {name};").pins["lib_v1_keypair"] == "ta"


def test_a_declassification_names_a_call(describe):
    first, second = describe("""declassify("a seed") hash16(out[4 .. TAG_BYTES]) in keypair;
        export("a verdict") digest(return) in keypair;""").declassifications
    assert (first.caller, first.callee) == ("lib_v1_keypair", "digest")
    assert (first.parameter, first.bytes, first.export) == (0, (4, 16), False)
    assert (second.parameter, second.bytes, second.export) == (None, (0, 4), True)


def test_an_override_turns_a_handle_into_a_buffer(describe):
    interface = describe('entry derive(release("TLS") secret);')
    secret, context = entry(interface, "derive").parameters
    assert (secret.flow, secret.kind, secret.size, secret.release) == ("out", None, 32, "TLS")
    assert context.flow == "handle"
    assert [kind.name for kind in interface.kinds] == ["context"]


@pytest.mark.parametrize(
    ("statements", "offered"),
    [
        ("", ["context_new", "derive"]),
        ("offer derive;", ["derive"]),
        ("withdraw derive;", ["context_new"]),
        ("withdraw derive; entry derive { batch 2; }", ["context_new"]),
        ("entry derive as a; offer a;", ["a"]),
        ("entry derive as a; entry derive as b;", ["context_new", "a", "b"]),
        ("entry derive as a; entry derive as b; withdraw a;", ["context_new", "b"]),
        (f"offer derive; {PACKED}{KEYPAIR};", ["derive", "keypair"]),
    ],
)
def test_a_spec_picks_and_names_the_entries(describe, statements, offered):
    assert [entry.name for entry in describe(statements).entries] == offered


def test_refining_an_entry_that_is_not_offered_is_warned_of(library, tmp_path):
    (tmp_path / "s.split").write_text("service s; offer context_new; entry derive { batch 2; }")
    _, (warning,) = merge(library, loader.load(tmp_path / "s.split"))
    assert "`derive` is not offered" in warning.message


def test_a_kind_is_renamed_and_refined(describe):
    kind = describe("""kind context { quota 3; }
        kind session = context { store seed, stats.uses; restore context_wipe; internal; }
        kind session { destructor context_wipe; secret label; cache 0; }""").kinds[0]
    assert (kind.name, kind.quota, kind.cache_limit, kind.host_storage) == ("session", 3, 0, False)
    assert (kind.stored, kind.secret) == ([(0, 16), (24, 28)], [(0, 24)])
    assert kind.restore == kind.destructor == "context_wipe"


def test_a_spec_adds_and_cancels_marks(describe):
    assert [secret.name for secret in describe("").secrets] == ["seed", "pepper"]
    interface = describe("""secret counter, context.label, keypair.nonce, digest.in;
        ignore secret pepper, context.seed; ignore pin digest; timing_ok("why") sign;""")
    assert [secret.name for secret in interface.secrets] == ["label", "counter", "in", "nonce"]
    assert interface.kinds[0].secret == [(16, 24)]
    assert (interface.pins, interface.timing_ok) == ({}, {"sign": "why"})


def test_policy(describe):
    interface = describe("""caller admin = user 0; callers admin; entry derive { callers anyone; }
        persistent counter; accept rollback("why"); version 7; host passive; flags ta "-O3 -g";""")
    assert [entry.callers for entry in interface.entries] == [["admin"], []]
    assert interface.callers == {"admin": Caller("user", 0)}
    assert (interface.persistent, interface.accepts_rollback) == (["counter"], "why")
    assert (interface.version, interface.host) == (7, "passive")
    assert interface.flags["ta"] == [*interface.flags["host"], "-O3", "-g"]
    assert "-fwrapv" in interface.flags["host"]


def test_contracts_count_bytes_and_imported_ones_may_be_idle(describe, tmp_path):
    (tmp_path / "c.split").write_text("""external absent { reads x; }
        external sha { reads public words[2 * count]; writes secret out; returns public; }""")
    sha, permute = describe("""import "c.split"; external sha { body host "c.split"; }
        external permute_asm { twin permute_c; }""").externals
    assert sha.reads == [Access(parameter=1, size=8, count=2, label="public")]
    assert sha.writes == [Access(parameter=0, size=32, label="secret")]
    assert (sha.result, sha.bodies) == ("public", {"host": [str(tmp_path / "c.split")]})
    assert permute.twin == "permute_c"


@pytest.mark.parametrize(
    ("statement", "word", "expected"),
    [
        ("entry kepair;", "kepair", "did you mean `keypair`?"),
        ("entry derive(out secert);", "secert", "did you mean `secret`?"),
        ('entry derive(relese("x") secret);', "relese", "did you mean `release`?"),
        ("entry derive(release secret);", "release", 'expected `release("why")`'),
        ("entry derive(new(sharde) secret);", "sharde", "did you mean `shared`?"),
        ("entry derive(new(context) secret);", "new", "takes 32 bytes, but its kind"),
        ("entry derive(new handle secret);", "handle", "cannot be both `new` and `handle`"),
        ("entry derive(consumed secret);", "consumed", "applies only to a `handle`"),
        ("entry derive(out secret, out secret) ;", "secret) ", "listed twice"),
        ("entry derive(CHOOSE secret);", "CHOOSE", "still to be chosen"),
        ("entry derive { local; }", "local", "`secret` cannot be a handle"),
        ("entry derive { batch 5000; }", "5000", "must be from 0 to 1,024"),
        ("entry derive { callers root; }", "root", "there is no caller `root`"),
        ("entry derive as context_new;", "context_new", "already the name"),
        ("entry context_new -> status;", "status", "only an integer"),
        ("entry entropy;", "entropy", "no source defines it"),
        ("entry keypair(out pk[KEY_BYTE], out sk[1]);", "KEY_BYTE", "did you mean `KEY_BYTES`?"),
        ("entry keypair(out pk[1 << 30], out sk[1]);", "1 <<", "must be from 1 to"),
        ("entry keypair(out pk[4], new sk);", "new", "no struct or typedef name"),
        ("offer keypair;", "keypair", "there is no entry"),
        ("kind contxt { quota 1; }", "contxt", "did you mean `context`?"),
        ("kind context { store sede; }", "sede", "did you mean `seed`?"),
        ("kind context { store; }", "store", "`context.scratch` holds an address"),
        ("kind context { secret [8 .. 99]; }", "99", "must be from 9 to 40"),
        ("kind context { restore context_wipe; }", "restore", "never stored"),
        ("kind context { destructor sign; }", "sign", "must take a pointer"),
        ("random sign;", "sign", "type of an entropy source"),
        ("secret keypair.nonse;", "keypair", "did you mean `nonce`?"),
        ("ignore pin sign;", "sign", "has no `pin` to ignore"),
        ("pin hots sign;", "hots", "did you mean `host`?"),
        ("host pasive;", "pasive", "did you mean `passive`?"),
        ("caller staff = group;", "group", "needs the group's number"),
        ("persistent counter;", "counter", "accept rollback"),
        ("storage rpmb; persistent cursor;", "cursor", "holds an address"),
        ('declassify("x") sha(out) in keypair;', "sha", "it is called by `digest`"),
        ('declassify("x") digest(out) in keypair;', "out", "size of `out` is unknown"),
        ("external sha { writes out; }", "sha", "says nothing about `words`"),
        ("external sha { writes out, words; }", "words", "points to `const`"),
        ("external sha { reads words[count + 1]; }", "count", "or their product"),
        ("external sha { twin permute_c; }", "permute_c", "does not have the type"),
        ("external absent { stateful; }", "absent", "there is no function"),
    ],
)
def test_a_mistake_is_pointed_at(describe, statement, word, expected):
    with pytest.raises(InputError) as raised:
        describe(statement)
    location = raised.value.diagnostic.location
    assert expected in str(raised.value)
    assert location.file.endswith("test.split")
    assert (location.line, location.column) == (2, statement.index(word) + 1)
