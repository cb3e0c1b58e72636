"""Where secrets that the TA made can be found afterwards.

The shipped TA cannot be asked for its secrets, so the test reads the key's seed from a dump of
secure RAM, and works out the rest outside the guest.
"""

import hashlib
import hmac

from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey, MLKEM768PublicKey
from kyber_py.ml_kem import ML_KEM_768

from tests.support.ram import found, in_use

SEED_BEFORE_EK = 64 + 1152  # in mlkem_key


def seed_of(ek, secure):
    at = -1
    while (at := secure.find(ek, at + 1)) >= 0:
        seed = bytes(secure[at - SEED_BEFORE_EK :][:64])
        if MLKEM768PrivateKey.from_seed_bytes(seed).public_key().public_bytes_raw() == ek:
            return seed
    raise AssertionError("the key is not in secure RAM")


def key_secrets(seed):
    _, dk = ML_KEM_768.key_derive(seed)
    sigma = hashlib.sha3_512(seed[:32] + b"\3").digest()[32:]
    return {"d": seed[:32], "z": seed[32:], "s": dk[:1152], "sigma": sigma}


def exchange_secrets(seed, ciphertext, name):
    ek, dk = ML_KEM_768.key_derive(seed)
    message = ML_KEM_768._k_pke_decrypt(dk[:1152], ciphertext)
    both = hashlib.sha3_512(message + hashlib.sha3_256(ek).digest()).digest()
    assert both[:32] == MLKEM768PrivateKey.from_seed_bytes(seed).decapsulate(ciphertext)
    return {f"{name} secret": both[:32], f"{name} message": message, f"{name} coins": both[32:]}


def hpke_key(shared):
    """RFC 9180's key schedule in base mode, for AES-256-GCM and an empty info."""
    label = b"HPKE-v1" + b"HPKE\x00\x41\x00\x01\x00\x02"

    def mac(key, data):
        return hmac.digest(key, data, "sha256")

    context = b"\0" + mac(b"", label + b"psk_id_hash") + mac(b"", label + b"info_hash")
    return mac(mac(shared, label + b"secret"), b"\x00\x20" + label + b"key" + context + b"\1")


def test_nothing_secret_reaches_the_normal_world(client, board, real):
    session = client.open(real.service)
    made = session.call("keygen")
    name = {"name": b"k", "name_size": 1}
    assert session.call("split_store_key", handle=made["key"], **name).succeeded
    key = session.call("split_load_key", **name)["handle"]
    peer = session.call("import_peer", ek=session.call("public_key", key=key)["ek"])["peer"]
    sent = session.call("encaps", peer=peer)
    received = session.call("decaps", key=key, c=sent["c"])
    assert session.call("confirm", secret=received["secret"]).succeeded
    sealed = session.call("seal_first", peer=peer, aead=2, size=5)
    options = {"enc": sealed["enc"], "key": key, "aead": 2, "size": 5}
    assert session.call("open_first", sealed=sealed["sealed"], **options).succeeded
    assert not session.call("open_first", **options).succeeded
    ram = board.dump_ram()

    seed = seed_of(made["ek"], ram.secure)
    secrets = key_secrets(seed) | exchange_secrets(seed, sent["c"], "KEM")
    secrets |= exchange_secrets(seed, sealed["enc"], "HPKE")
    secrets["AES key"] = hpke_key(secrets["HPKE secret"])
    normal = in_use(ram.normal)
    assert {"d", "z", "s", "KEM secret", "AES key"} <= set(found(secrets, ram.secure))
    assert found({"enc": sealed["enc"]}, normal), "the scan must see what the host was given"
    assert found(secrets, normal) == {}
    assert found(secrets, b"".join(client.replies)) == {}


def residue(board, client, service):
    """What secure RAM holds, outside the key's own slot, straight after a decapsulation."""
    session = client.open(service)
    made = session.call("keygen")
    public = MLKEM768PublicKey.from_public_bytes(made["ek"])
    _, ciphertext = public.encapsulate()
    secret = session.call("decaps", key=made["key"], c=ciphertext)["secret"]
    ram = board.dump_ram()
    seed = seed_of(made["ek"], ram.secure)
    secrets = key_secrets(seed) | exchange_secrets(seed, ciphertext, "KEM")
    slot = ram.secure.index(seed + secrets["s"])
    del ram.secure[slot : slot + service.kind("key").slot_size]
    return found(secrets, ram.secure), secrets, session, made["key"], secret


def test_only_open_handles_hold_secrets_after_a_call(client, board, real):
    copies, secrets, session, key, secret = residue(board, client, real.service)
    assert copies == {"KEM secret": 1}
    session.release(key)
    session.release(secret)
    assert found(secrets, board.dump_ram().secure) == {}


def test_the_scans_catch_a_ta_that_leaks(client, board, control):
    board.install(control.ta)
    copies, secrets, session, key, secret = residue(board, client, control.service)
    assert "KEM coins" in copies or "KEM message" in copies, "its stack is not wiped"
    assert session.call("public_key", key=key).succeeded
    assert session.call("confirm", secret=secret).succeeded
    normal = in_use(board.dump_ram().normal)
    for haystack in (normal, b"".join(client.replies)):
        assert {"d", "z", "s", "KEM secret"} <= set(found(secrets, haystack))
