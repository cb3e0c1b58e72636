"""HPKE, confirmation and the lock of `mlkem768`, on the board."""

import hashlib
import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from tests.mlkem.hpke_model import Context
from tests.mlkem.vectors import flipped, with_coefficient
from tests.support.requests import Program

SEED = bytes(range(64))
KEY = MLKEM768PrivateKey.from_seed_bytes(SEED)
EK = KEY.public_key().public_bytes_raw()
OK, INVALID_KEY, LOCKED, UNKNOWN_AEAD, BAD_PSK = (0,), (1,), (2,), (3,), (4,)
NOT_FOUND, EXISTS, FORGED = (-101,), (-102,), (-202,)
BASE = (1, b"info", b"", b"")
OPTIONS = {
    "base": (1, b"", b"", b""),
    "psk": (2, b"info", b"k" * 32, b"name"),
    "longest": (1, b"i" * 1024, b"k" * 256, b"n" * 1024),
}


@pytest.fixture(scope="module")
def executable(services, tmp_path_factory):
    source = Path(__file__).with_name("service_host.c")
    return services.build("mlkem768").link([source], tmp_path_factory.mktemp("host") / "service")


@pytest.fixture
def ask(services, board, executable):
    """Runs requests in a new session, which has the key and has it as its peer."""
    board.install(services.build("mlkem768").ta)
    board.put("/bin/service", executable)

    def run(*requests):
        program = Program(lambda data: board.run("service", stdin=data).check())
        return program.ask([("import_key", SEED), ("import_peer", EK), *requests])[2:]

    return run


def test_both_sides_confirm_the_secret(ask):
    def tag(secret, label):
        return 0, hashlib.sha3_256(b"mlkem-confirm-v1" + secret + label).digest()

    secret, c = KEY.public_key().encapsulate()
    _, empty, longest, (_, sent), own = ask(
        ("decaps", c), ("confirm", b""), ("confirm", b"x" * 64), ("encaps",), ("confirm", b"own")
    )
    assert (empty, longest) == (tag(secret, b""), tag(secret, b"x" * 64))
    assert own == tag(KEY.decapsulate(sent), b"own")


@pytest.mark.parametrize(("aead", "cipher"), [(1, "AES_128_GCM"), (2, "AES_256_GCM")])
def test_one_call_each_way_with_cryptography(ask, aead, cipher):
    suite = hpke.Suite(hpke.KEM.MLKEM768, hpke.KDF.HKDF_SHA256, getattr(hpke.AEAD, cipher))
    theirs = suite.encrypt(b"to the TA", KEY.public_key(), info=b"info")
    options = (aead, b"info", b"", b"")
    opened, (_, enc, sealed) = ask(
        ("open_first", *options, theirs[:1088], b"", theirs[1088:]),
        ("seal_first", *options, b"", b"from the TA"),
    )
    assert opened == (0, b"to the TA")
    assert suite.decrypt(enc + sealed, KEY, info=b"info") == b"from the TA"


def messages():
    draw = random.Random(1)
    sizes = [(0, 0), (1, 15), (0, 16), (17, 17), (1024, 16384)] + [(0, 1)] * 253
    return [(draw.randbytes(aad), draw.randbytes(size)) for aad, size in sizes]


EXPORTS = [(1, b""), (32, b"a"), (33, b"b" * 1024), (8160, b"c")]


@pytest.mark.parametrize("name", OPTIONS)
def test_sender(ask, name):
    sent = messages()[: None if name == "base" else 5]
    (_, enc), *replies = ask(
        ("setup_sender", *OPTIONS[name]),
        *(("seal", *message) for message in sent),
        *(("sender_export", *export) for export in EXPORTS),
    )
    model = Context(KEY.decapsulate(enc), *OPTIONS[name])
    expected = [model.seal(i, *message) for i, message in enumerate(sent)]
    assert replies == [(0, data) for data in [*expected, *(model.export(*e) for e in EXPORTS)]]


@pytest.mark.parametrize("name", OPTIONS)
def test_recipient(ask, name):
    secret, enc = KEY.public_key().encapsulate()
    model, sent = Context(secret, *OPTIONS[name]), messages()[:5]
    replies = ask(
        ("setup_recipient", *OPTIONS[name], enc),
        *(("open", aad, model.seal(i, aad, text)) for i, (aad, text) in enumerate(sent)),
        ("recipient_export", 40, b"purpose"),
    )
    opened = [(0, text) if text else OK for _, text in sent]
    assert replies == [OK, *opened, (0, model.export(40, b"purpose"))]


def test_a_recipient_takes_each_message_once_and_in_order(ask):
    secret, enc = KEY.public_key().encapsulate()
    first, second = (Context(secret, *BASE).seal(i, b"aad", b"text") for i in range(2))
    steps = [
        (("open_first", *BASE, flipped(enc, 0), b"aad", first), FORGED),
        (("open_first", 1, b"other", b"", b"", enc, b"aad", first), FORGED),
        (("setup_recipient", *BASE, enc), OK),
        (("open", b"aad", second), FORGED),
        (("open", b"", first), FORGED),
        (("open", b"aad", flipped(first, 0)), FORGED),
        (("open", b"aad", flipped(first, len(first) - 1)), FORGED),
        (("open", b"aad", first), (0, b"text")),
        (("open", b"aad", first), FORGED),
        (("open", b"aad", second), (0, b"text")),
    ]
    check(ask, steps)


def test_a_recipient_cannot_seal(ask):
    _, enc = KEY.public_key().encapsulate()
    _, _, as_recipient, as_sender = ask(
        ("setup_sender", *BASE),
        ("setup_recipient", *BASE, enc),
        ("seal_as_recipient", b"", b"text"),
        ("seal", b"", b"text"),
    )
    assert as_recipient[0] > 1000
    assert as_sender[0] == 0


def test_bad_options_are_refused(ask):
    steps = [
        (("setup_sender", 0, b"", b"", b""), UNKNOWN_AEAD),
        (("setup_sender", 3, b"", b"", b""), UNKNOWN_AEAD),
        (("setup_sender", 1, b"", b"k" * 32, b""), BAD_PSK),
        (("setup_sender", 1, b"", b"", b"name"), BAD_PSK),
        (("setup_recipient", 1, b"", b"k" * 31, b"name", bytes(1088)), BAD_PSK),
        (("import_peer", with_coefficient(EK, 0, 3329)), INVALID_KEY),
        (("pin", b"bad", with_coefficient(EK, 767, 4095)), INVALID_KEY),
    ]
    check(ask, steps)


@pytest.fixture
def reboot_after(board):
    """The TA outlives its sessions, and would stay locked for the next test."""
    yield
    board.cut_power()


def test_the_lock_leaves_only_pinned_peers(ask, reboot_after):
    steps = [
        (("pin", b"server", EK), OK),
        (("pin", b"server", EK), EXISTS),
        (("lock",), OK),
        (("encaps",), LOCKED),  # its handle is from before the lock
        (("setup_sender", *BASE), LOCKED),
        (("seal_first", *BASE, b"", b"text"), LOCKED),
        (("import_key", SEED), LOCKED),
        (("import_peer", EK), LOCKED),
        (("pin", b"other", EK), LOCKED),
        (("unpin", b"server"), LOCKED),
        (("find_pinned", b"other"), NOT_FOUND),
    ]
    check(ask, steps)
    found, key, sent, refused = ask(
        ("find_pinned", b"server"), ("peer_public_key",), ("encaps",), ("import_peer", EK)
    )
    assert (found, key, sent[0], refused) == (OK, (0, EK), 0, LOCKED)


def test_a_handle_does_not_outlive_its_pin(ask, reboot_after):
    steps = [
        (("pin", b"server", EK), OK),
        (("find_pinned", b"server"), OK),
        (("unpin", b"server"), OK),
        (("lock",), OK),
        (("encaps",), LOCKED),
    ]
    check(ask, steps)


def check(ask, steps):
    assert ask(*(request for request, _ in steps)) == [reply for _, reply in steps]
