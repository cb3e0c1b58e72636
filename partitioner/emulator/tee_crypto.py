"""What the functions of split_tee.h compute, so that the two sides of a protocol agree.

One that fails writes nothing.
"""

import hashlib
import hmac
from collections.abc import Callable
from functools import partial

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM
from cryptography.hazmat.primitives.hashes import SHA256

from partitioner.emulator.machine import Machine

_FAILED, _FORGED, _INVALID = (code % 2**32 for code in (-201, -202, -203))
_HMAC_KEY_MAX, _GCM_TAG, _GCM_NONCE, _CCM_NONCE, _P256 = 64, 16, 12, 13, 32
# Two runs must agree, so the nonce is that of RFC 6979.
_ECDSA = ec.ECDSA(utils.Prehashed(SHA256()), deterministic_signing=True)


def _count(machine: Machine, index: int) -> int:
    return machine.argument(index) & 0xFFFFFFFF


def _sized(machine: Machine, index: int) -> bytes:
    """A buffer whose size is the next argument."""
    return machine.read(machine.argument(index), _count(machine, index + 1))


def _give(machine: Machine, data: bytes, index: int = 0) -> int:
    if data:
        machine.write(machine.argument(index), data)
    return 0


def _sha256(machine: Machine) -> int:
    return _give(machine, hashlib.sha256(_sized(machine, 1)).digest())


def _hmac(machine: Machine, *, digest: str) -> int:
    if len(key := _sized(machine, 1)) > _HMAC_KEY_MAX:
        return _FAILED
    return _give(machine, hmac.digest(key, _sized(machine, 3), digest))


def _aead(machine: Machine, *, ccm: bool, seals: bool) -> int:
    first = 3 if ccm else 2  # CCM's key follows the size of its tag
    tag_size = _count(machine, 2) if ccm else _GCM_TAG
    key, aad, text = (_sized(machine, first + offset) for offset in (0, 3, 5))
    nonce = machine.read(machine.argument(first + 2), _CCM_NONCE if ccm else _GCM_NONCE)
    try:
        cipher = AESCCM(key, tag_size) if ccm else AESGCM(key)
        if not seals:
            tag = machine.read(machine.argument(1), tag_size)
            return _give(machine, cipher.decrypt(nonce, text + tag, aad))
        sealed = cipher.encrypt(nonce, text, aad)
    except (InvalidTag, ValueError) as error:
        return _FORGED if isinstance(error, InvalidTag) else _FAILED
    _give(machine, sealed[len(text) :], 1)
    return _give(machine, sealed[: len(text)])


def _point(machine: Machine, index: int) -> ec.EllipticCurvePublicKey:
    x = machine.read(machine.argument(index), _P256)
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), b"\2" + x)


def _p256_lift(machine: Machine) -> int:
    try:
        return _give(machine, _point(machine, 1).public_numbers().y.to_bytes(_P256, "big"))
    except ValueError:
        return _INVALID


def _number(machine: Machine, index: int, place: int = 0) -> int:
    return int.from_bytes(machine.read(machine.argument(index) + place * _P256, _P256), "big")


def _joined(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(_P256, "big") for number in numbers)


def _p256_ecdh(machine: Machine) -> int:
    try:
        key = ec.derive_private_key(_number(machine, 1), ec.SECP256R1())
        return _give(machine, key.exchange(ec.ECDH(), _point(machine, 2)))
    except ValueError:
        return _INVALID


def _p256_keygen(machine: Machine, *, draw: Callable[[int], bytes]) -> int:
    curve = ec.SECP256R1()
    # Some worlds draw the same byte for ever, so drawing again might not end.
    scalar = int.from_bytes(draw(_P256), "big") % (curve.group_order - 1) + 1
    point = ec.derive_private_key(scalar, curve).public_key().public_numbers()
    _give(machine, _joined(point.x, point.y), 1)
    return _give(machine, _joined(scalar))


def _p256_sign(machine: Machine) -> int:
    try:
        key = ec.derive_private_key(_number(machine, 1), ec.SECP256R1())
    except ValueError:
        return _INVALID
    signature = key.sign(machine.read(machine.argument(2), SHA256.digest_size), _ECDSA)
    return _give(machine, _joined(*utils.decode_dss_signature(signature)))


def _p256_verify(machine: Machine) -> int:
    signature = utils.encode_dss_signature(_number(machine, 0), _number(machine, 0, 1))
    point = b"\4" + machine.read(machine.argument(1), 2 * _P256)
    try:
        key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        key.verify(signature, machine.read(machine.argument(2), SHA256.digest_size), _ECDSA)
    except (InvalidSignature, ValueError) as error:
        return _FORGED if isinstance(error, InvalidSignature) else _INVALID
    return 0


def find(name: str, draw: Callable[[int], bytes]) -> Callable[[Machine], int] | None:
    """The function of this name, if it is computed. New keys come from `draw`."""
    return partial(_p256_keygen, draw=draw) if name == "split_p256_keygen" else _FUNCTIONS.get(name)


_FUNCTIONS: dict[str, Callable[[Machine], int]] = {
    "split_sha256": _sha256,
    "split_hmac_sha256": partial(_hmac, digest="sha256"),
    "split_hmac_sha384": partial(_hmac, digest="sha384"),
    "split_aes_gcm_seal": partial(_aead, ccm=False, seals=True),
    "split_aes_gcm_open": partial(_aead, ccm=False, seals=False),
    "split_aes_ccm_seal": partial(_aead, ccm=True, seals=True),
    "split_aes_ccm_open": partial(_aead, ccm=True, seals=False),
    "split_p256_lift": _p256_lift,
    "split_p256_ecdh": _p256_ecdh,
    "split_p256_sign": _p256_sign,
    "split_p256_verify": _p256_verify,
}
