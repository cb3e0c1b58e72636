"""Makes a key in the TA, has a test authority certify it, and connects with mutual TLS.

usage: python -m apps.demo.tls BUILD_DIR
"""

import secrets
import sys
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey

from apps.server import attestation, certificates, keys
from partitioner.board import Board, provision

PEM = serialization.Encoding.PEM
SERVE = (
    "openssl s_server -accept 127.0.0.1:4433 -naccept 1 -www -cert server.crt -key server.key "
    "-CAfile root.crt -Verify 1 -verify_return_error"
)
CONNECT = (
    "openssl s_client -provider default -provider identity -connect 127.0.0.1:4433 -brief "
    "-ign_eof -cert device.crt -key identity:tls -CAfile root.crt -verify_return_error"
)


def shown(board: Board, command: str) -> bytes:
    print(f"board$ {command}", flush=True)
    return board.run(command).check()


def enrol(board: Board) -> None:
    signer, server = MLDSA65PrivateKey.generate(), MLDSA65PrivateKey.generate()
    root = certificates.root(signer, "Test authority", 1)

    print("== In the factory, the authority certifies the device's attestation key")
    attesting = keys.load_public(shown(board, "identity-client provision"))
    device = certificates.for_device(attesting, signer, root, 1)

    print("== In the field, the device makes a key and asks for a certificate")
    nonce = secrets.token_bytes(32)
    shown(board, "identity-client keygen tls --type ml-dsa-65")
    request = shown(board, f"identity-client request tls --nonce {nonce.hex()}")
    found = attestation.verify_request(x509.load_pem_x509_csr(request), nonce, root, device)
    print(f"authority: the key is {found.key.type}, is {found.origin}, and {found.use}")

    board.put("/tmp/root.crt", root.public_bytes(PEM))
    for name, key in (("device", found.key), ("server", keys.public_half(server))):
        issued = certificates.for_tls(key, name, signer, root, 1)
        board.put(f"/tmp/{name}.crt", issued.public_bytes(PEM))
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    board.put("/tmp/server.key", server.private_bytes(PEM, *plain))


def connect(board: Board) -> bool:
    print("== Debian's OpenSSL connects with the key")
    server = board.start(SERVE)
    board.run("until netstat -ltn | grep -q :4433; do usleep 50000; done").check()
    print(f"board$ {CONNECT}")
    done = board.run(CONNECT, stdin=b"GET / HTTP/1.0\r\n\r\n")
    server.wait(60)
    print(done.stderr.decode(), end="")
    return not done.status and b"Subject: CN=device" in done.stdout


def main() -> int:
    built = Path(sys.argv[1])
    files = {
        **provision.openssl(),
        "/bin/identity-client": built / "identity-client",
        f"{provision.OPENSSL_MODULES}/identity.so": built / "identity.so",
    }
    with Board(tas=built.glob("*.ta"), files=files) as board:
        board.run("ifconfig lo up").check()
        enrol(board)
        if not connect(board):
            print("error: the server did not accept the device's certificate", file=sys.stderr)
            return 1
    print("The server accepted the device's certificate. Its key never left the TA.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
