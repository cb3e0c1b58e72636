"""Who may provision, what a credential must be, and where the keys are."""

import random
import re
import shutil

import cbor2
import pytest

from tests.edhoc import model, model_crypto
from tests.edhoc.model import CLASSICAL, IKR, KEM, new_identity, run
from tests.edhoc.scenes import INITIATOR, RESPONDER, Scene, each_handshake, receiver, run_until
from tests.edhoc.service import MLKEM512, P256, SPEC, Failed, Party, Status, key_type
from tests.support.ram import found, in_use
from tests.support.services import ROOT, partitioner, plant

QUOTA = 64


def pinned(service) -> set[tuple[int, bytes]]:
    names = []
    while not service.status("list_pinned", len(names)):
        reply = service.call("list_pinned", len(names))
        names.append((reply.made[0], reply.data))
    return set(names)


def test_only_root_provisions_and_only_until_the_lock(start):
    root, user = start("board"), start("board", user=1000)
    classical, kem, late = (new_identity(m, b"\1") for m in (CLASSICAL, KEM, KEM))
    for request in [("pin", kem.credential), ("unpin", P256, b"\1"), ("lock",)]:
        assert user.status(*request) == Status.DENIED
    root.call("pin", classical.credential)
    root.call("pin", kem.credential)
    assert root.status("pin", late.credential) == Status.EXISTS
    assert pinned(user) == {(P256, b"\1"), (MLKEM512, b"\1")}
    root.call("unpin", P256, b"\1")
    assert root.status("unpin", P256, b"\1") == Status.NOT_FOUND

    root.call("lock")
    assert user.call("is_locked").made[0]
    assert root.status("pin", classical.credential) == Status.LOCKED
    assert root.status("unpin", MLKEM512, b"\1") == Status.LOCKED
    assert root.status("import_identity", kem.credential, kem.key.secret) == Status.LOCKED
    assert pinned(user) == {(MLKEM512, b"\1")}


@each_handshake
def test_unpinning_or_replacing_a_peer_ends_its_handshakes(service, name):
    scene = Scene(service, name)
    # The last message of classical EDHOC that names a peer is the third.
    number = 5 if scene.method == KEM else 3
    for successor in (None, new_identity(scene.method, scene.kids[INITIATOR])):
        parties = scene.in_the_ta()
        message = run_until(parties, number)[-1]
        service.call("unpin", key_type(scene.method), scene.kids[INITIATOR])
        if successor:
            service.call("pin", successor.credential)
        with pytest.raises(Failed, match=r"UNKNOWN_PEER|FORGED"):
            parties[RESPONDER].receive(message)
        assert not parties[RESPONDER].has_keys()
        service.status("pin", scene.identities[INITIATOR].credential)


@each_handshake
def test_a_complete_handshake_gives_no_key_once_its_peer_is_unpinned(service, name):
    scene = Scene(service, name)
    run(*(parties := scene.in_the_ta()))
    service.call("unpin", key_type(scene.method), scene.kids[INITIATOR])
    service.call("pin", new_identity(scene.method, scene.kids[INITIATOR]).credential)
    assert [party.has_keys() for party in parties] == [True, False]


@each_handshake
def test_the_identity_cannot_change_in_a_handshake(service, name):
    scene = Scene(service, name)
    for number in range(2, len(scene.sizes) + 1):
        parties, role = scene.in_the_ta(), receiver(number)
        message = run_until(parties, number)[-1]
        parties[role].identity = scene.held[1 - role]
        with pytest.raises(Failed, match="WRONG_IDENTITY"):
            parties[role].receive(message)


def test_half_open_handshakes_fill_one_session_s_quota_and_no_more(start):
    flooded, other = start("board"), start("board")
    scene = Scene(flooded, "kem-01")
    message_1 = scene.model(INITIATOR).start()
    half_open = [scene.ta(RESPONDER) for _ in range(QUOTA)]
    for party in half_open:
        party.receive(message_1)
    with pytest.raises(Failed, match="QUOTA"):
        scene.ta(RESPONDER).receive(message_1)

    own = other.adopt(scene.identities[RESPONDER])
    run(scene.model(INITIATOR), elsewhere := Party(other, KEM, own, connection_id=b"\2"))
    assert elsewhere.has_keys()
    flooded.call("close_handshake", half_open[0].handle)
    run(*(parties := scene.against_model(RESPONDER)))
    assert parties[RESPONDER].has_keys()


def test_a_refused_first_message_takes_no_handle(service):
    scene = Scene(service, "ikr")
    for _ in range(QUOTA + 1):
        with pytest.raises(Failed, match="MALFORMED"):
            scene.ta(RESPONDER).receive(b"\x06\x07")


def changed(method: int, **members) -> bytes:
    claims = cbor2.loads(new_identity(method, b"\1").credential)
    for label, value in members.items():
        claims[8][1][{"kty": 1, "kid": 2, "alg": 3, "first": -1, "x": -2}[label]] = value
    return cbor2.dumps(claims)


@pytest.mark.parametrize(
    ("credential", "status"),
    [
        (b"", "BAD_CREDENTIAL"),
        (changed(CLASSICAL)[:-1], "BAD_CREDENTIAL"),
        (changed(CLASSICAL) + b"\0", "BAD_CREDENTIAL"),
        (b"\xa2" + changed(CLASSICAL)[1:] * 2, "BAD_CREDENTIAL"),
        (b"\xa2\x01" + b"\x81" * 900 + changed(CLASSICAL)[1:], "BAD_CREDENTIAL"),
        (changed(CLASSICAL, kty=1), "BAD_CREDENTIAL"),
        (changed(CLASSICAL, kty=258), "BAD_CREDENTIAL"),
        (changed(CLASSICAL, kid=b""), "BAD_CREDENTIAL"),
        (changed(CLASSICAL, kid=bytes(33)), "BAD_CREDENTIAL"),
        (changed(CLASSICAL, first=2), "BAD_CREDENTIAL"),
        (changed(CLASSICAL, x=bytes(31)), "BAD_CREDENTIAL"),
        (changed(CLASSICAL, x=bytes(31) + b"\1"), "BAD_KEY"),
        (changed(CLASSICAL, x=b"\xff" * 32), "BAD_KEY"),
        (changed(KEM, alg=-7), "BAD_CREDENTIAL"),
        (changed(KEM, first=bytes(799)), "BAD_CREDENTIAL"),
        (changed(KEM, first=b"\xff" * 800), "BAD_KEY"),
        (bytes(1025), "ARGUMENT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_credential_is_not_pinned(service, credential, status):
    assert service.status("pin", credential) == Status[status]
    assert pinned(service) == set()


def test_other_claims_are_kept_and_authenticated(service):
    scene, peer = Scene(service, "classical"), new_identity(CLASSICAL, b"\7")
    claims = {1: "issuer", 4: 2**40, 5: 0.1, "site": [{}, cbor2.CBORTag(1, 0), None]}
    peer.credential = cbor2.dumps(claims | cbor2.loads(peer.credential))
    service.call("pin", peer.credential)
    run(scene.model(INITIATOR, peer), responder := scene.ta(RESPONDER))
    assert responder.authenticated() == b"\7"


@pytest.mark.parametrize("method", [CLASSICAL, KEM])
def test_an_imported_key_must_be_the_credential_s(service, method):
    own, other = new_identity(method, b"\1"), new_identity(method, b"\1")
    for key in (other.key.secret, own.key.secret[:-1], bytes(len(own.key.secret)), b""):
        assert service.status("import_identity", own.credential, key) == Status.BAD_KEY


def test_a_subject_is_taken_exactly_if_it_is_utf_8(service):
    chance = random.Random(1)
    pieces = [
        *(c.encode() for c in "aä€\U0010ffff"),
        *(bytes([b]) for b in b"\x80\x8f\x9f\xa0\xbf"),
    ]
    pieces += [bytes([b]) for b in b"\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5\xf8\xff"]
    for _ in range(600):
        subject = b"".join(chance.choices(pieces, k=chance.randint(1, 4)))
        if subject.decode(errors="ignore").encode() != subject:
            assert service.status("generate_identity", P256, b"\1", subject) == Status.BAD_ARGUMENT
            continue
        made = service.generate(CLASSICAL, b"\1", subject)
        assert cbor2.loads(made.credential)[2] == subject.decode()
        service.call("close_identity", made.handle)


@pytest.mark.parametrize(
    ("name", "options", "status"),
    [
        ("classical", {"suites": [7]}, "WRONG_SUITE"),
        ("kem-01", {"suites": [7, 2]}, "WRONG_SUITE"),
        ("kem-01", {"connection_id": bytes(33)}, "ARGUMENT"),
        ("ikr", {"peer_kid": b""}, "BAD_ARGUMENT"),
        ("ikr", {"peer_kid": b"\x09"}, "UNKNOWN_PEER"),
    ],
)
def test_bad_arguments_start_nothing(service, name, options, status):
    with pytest.raises(Failed, match=f"^{status}$"):
        Scene(service, name).ta(INITIATOR, **options).start()


@pytest.mark.parametrize(("method", "suite"), [(CLASSICAL, 2), (KEM, 7), (IKR, -22)])
def test_the_key_schedule_never_reaches_the_normal_world(start, board, monkeypatch, method, suite):
    secrets, extract = {}, model_crypto.Suite.extract

    def spy(suite, salt, shared):
        secrets[f"shared {len(secrets)}"] = shared
        return secrets.setdefault(f"PRK {len(secrets)}", extract(suite, salt, shared))

    monkeypatch.setattr(model_crypto.Suite, "extract", spy)
    service, peer = start("board"), new_identity(method, b"\1")
    own = service.generate(method, b"\2")
    service.call("pin", peer.credential)
    ours = Party(service, method, own, connection_id=b"\2")
    run(theirs := model.Initiator(method, peer, [own.credential], suites=[suite]), ours)
    exported = {"OSCORE": ours.export(0, b"", 16)}
    secrets |= {"PRK_out": theirs.prk_out, "PRK_exporter": theirs.prk_exporter}
    ram = board.dump_ram()

    normal = in_use(ram.normal)
    assert found(exported, normal), "the scan must see what the host was given"
    assert len(secrets) == 8 and found(secrets, normal) == {}
    assert "PRK_out" in found(secrets, ram.secure)
    if suite == -22:  # the others leave the keys of their last HMACs in OP-TEE's own memory
        assert found(secrets, ram.secure) == {"PRK_out": 1}
        service.call("close_keys", ours.keys)
        assert found(secrets, board.dump_ram().secure) == {}


@pytest.mark.parametrize(
    ("file", "pattern", "fault", "rule"),
    [
        ("handshake.c", r"\.suite = state->suite,", ".suite = state->prk.bytes[0],", "secret-leak"),
        ("cbor.c", r"difference \|= .*;", "if (a[i] != b[i]) return false;", "secret-branch"),
    ],
)  # fmt: skip
def test_the_analysis_catches_a_planted_leak(tmp_path, file, pattern, fault, rule):
    for folder in ("src", "spec", SPEC.parent):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    plant(tmp_path / SPEC.with_name(file), pattern, fault)
    done = partitioner("--annotate", SPEC, cwd=tmp_path)
    assert set(re.findall(r"^error\[([\w-]+)\]", done.stderr + done.stdout, re.MULTILINE)) == {rule}
