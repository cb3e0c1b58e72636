"""Plays the other party to agree.c, with PyPI's `cryptography`.

usage: peer.py COMMAND...    where COMMAND runs agree.c
"""

import hashlib
import subprocess
import sys
from typing import IO

from cryptography.hazmat.primitives.asymmetric import mlkem

PUBLIC_KEY_BYTES = 1184
CIPHERTEXT_BYTES = 1088
TAG_BYTES = 32


def receive(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        sys.exit("the program on the board stopped early")
    return data


def compare(direction: str, secret: bytes, theirs: bytes) -> bool:
    ours = hashlib.sha3_256(b"mlkem-confirm-v1" + secret + b"demo").digest()
    print(direction)
    print(f"  the TA's tag        {theirs.hex()}")
    print(f"  cryptography's tag  {ours.hex()}  {'agreed' if ours == theirs else 'DIFFERENT'}")
    return ours == theirs


def main() -> int:
    pipe = subprocess.PIPE
    with subprocess.Popen(sys.argv[1:], stdin=pipe, stdout=pipe) as device:
        assert device.stdin and device.stdout
        public_key = receive(device.stdout, PUBLIC_KEY_BYTES)
        secret, ciphertext = mlkem.MLKEM768PublicKey.from_public_bytes(public_key).encapsulate()
        key = mlkem.MLKEM768PrivateKey.generate()
        device.stdin.write(ciphertext + key.public_key().public_bytes_raw())
        device.stdin.close()
        tag = receive(device.stdout, TAG_BYTES)
        inward = compare("cryptography encapsulates to a key made in the TA", secret, tag)

        secret = key.decapsulate(receive(device.stdout, CIPHERTEXT_BYTES))
        tag = receive(device.stdout, TAG_BYTES)
        outward = compare("the TA encapsulates to cryptography's key", secret, tag)
    if not (inward and outward) or device.returncode:
        return 1
    print("Both directions agree, on OP-TEE. The TA's key and secrets never left it.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
