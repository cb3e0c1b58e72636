"""ML-KEM-512's key files, good and bad, written without the code under test."""

import base64
import codecs
import textwrap

from kyber_py.ml_kem import ML_KEM_512

SEED = bytes(range(64))
EK, DK = ML_KEM_512.key_derive(SEED)


def element(tag, *parts):
    body = b"".join(parts)
    size = len(body).to_bytes(2).lstrip(b"\0") or b"\0"
    return bytes([tag]) + (size if len(body) < 128 else bytes([0x80 | len(size)]) + size) + body


def algorithm(arc=1, parameters=b""):
    return element(0x30, element(6, bytes.fromhex("6086480165030404"), bytes([arc])), parameters)


def public(ek=EK, identifier=None):
    return element(0x30, identifier or algorithm(), element(3, b"\0", ek))


def private(key=None, version=0, after=b""):
    inner = element(4, key or element(0x80, SEED))
    return element(0x30, element(2, bytes([version])), algorithm(), inner, after)


def both(expanded, after=b""):
    return element(0x30, element(4, SEED), element(4, expanded), after)


def pem(der, label="PRIVATE KEY"):
    text = "".join(f"{line}\n" for line in textwrap.wrap(base64.b64encode(der).decode(), 64))
    return f"-----BEGIN {label}-----\n{text}-----END {label}-----\n".encode()


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


NAME_ATTRIBUTE = element(
    0x30, element(6, bytes.fromhex("2a864886f70d010914")), element(0x31, element(0x1E, b"\0k"))
)
GOOD_PRIVATE_KEYS = {
    "DER": private(),
    "PEM": pem(private()),
    "both parts": pem(private(both(DK))),
    "version 2": private(version=1, after=element(0xA0) + element(0x81, b"\0", EK)),
    "CRLF": pem(private()).replace(b"\n", b"\r\n"),
    "BOM": b"\xef\xbb\xbf" + pem(private()),
    "UTF-16": pem(private()).decode().encode("utf-16"),
    "text around": "0 Schlüssel\n".encode() + pem(private()) + b"more\n",
    "one line": pem(private()).replace(b"\n", b" ").strip(),
    "after a certificate": pem(b"junk", "CERTIFICATE") + pem(private()),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + pem(private()).decode().encode("utf-16-be"),
    "UTF-16 with any text": ("Schlüssel \U0001f511\r\n" + pem(private()).decode()).encode("utf-16"),
    "Latin-1 around": "Schlüssel\n".encode("latin-1") + pem(private()),
    "lines of 76": b"-----BEGIN PRIVATE KEY-----\n%s-----END PRIVATE KEY-----"
    % base64.encodebytes(private(both(DK))),
    "CR": pem(private()).replace(b"\n", b"\r"),
    "empty lines": pem(private(both(DK))).replace(b"\n", b" \n\n"),
    "indented": textwrap.indent(pem(private()).decode(), "    ").encode(),
    "quoted": b'KEY="' + pem(private()).strip() + b'"',
    "joined files": pem(b"junk", "CERTIFICATE").strip() + codecs.BOM_UTF8 + pem(private()),
    "a broken block before": pem(b"junk", "CERTIFICATE")[:-20] + pem(private()),
    "attributes": private(after=element(0xA0, NAME_ATTRIBUTE)),
}
BAD_PRIVATE_KEYS = {
    "empty": (b"", "is empty"),
    "huge": (b"A" * 300_000, "too large"),
    "text": (b"hello", "not a well-formed key"),
    "expanded": (private(element(4, DK)), "only the expanded key"),
    "another s": (private(both(flipped(DK, 0))), "does not match"),
    "another z": (private(both(flipped(DK, -1))), "does not match"),
    "another ek": (private(None, 1, element(0x81, b"\0", flipped(EK, 0))), "does not match"),
    "short seed": (private(element(0x80, SEED[1:])), "has 63 bytes"),
    "trailing": (private() + b"\0", "not a well-formed key"),
    "long length": (b"\x30\x81" + private()[1:], "not a well-formed key"),
    "public": (public(), "is a public key"),
    "public PEM": (pem(public(), "PUBLIC KEY"), "is a public key"),
    "encrypted": (pem(b"junk", "ENCRYPTED PRIVATE KEY"), "encrypted key"),
    "other label": (pem(private(), "EC PRIVATE KEY"), "no `PRIVATE KEY` block"),
    "two keys": (pem(private()) * 2, "more than one key"),
    "no end": (pem(private())[:-20], "cut short"),
    "not base64": (pem(private()).replace(b"MFQ", b"M*Q"), "not base64"),
    "a dash": (pem(private()).replace(b"=\n", b"=-x\n"), "not base64"),
    "a lost digit": (pem(private()).replace(b"MFQ", b"MF"), "has lost a part"),
    "an empty block": (pem(b""), "not a well-formed key"),
    "only a mark": (codecs.BOM_UTF16_LE, "is empty"),
    "UTF-16 without a mark": (pem(private()).decode().encode("utf-16-le"), "byte order mark"),
    "UTF-32": (pem(private()).decode().encode("utf-32"), "text must be UTF-8"),
    "half a character": (pem(private()).decode().encode("utf-16")[:-1], "odd number of bytes"),
    "version 3": (private(version=2), "not a well-formed key"),
    "version 1 with ek": (private(after=element(0x81, b"\0", EK)), "not a well-formed key"),
    "junk after the key": (private(after=element(5)), "not a well-formed key"),
    "junk after both parts": (private(both(DK, element(5))), "not a well-formed key"),
    "junk after the seed": (private(element(0x80, SEED) + b"\0"), "not a well-formed key"),
    "no seed": (private(element(0x80)), "has 0 bytes"),
    "encrypted DER": (element(0x30, algorithm(), element(4, b"junk")), "encrypted key"),
}
BAD_PUBLIC_KEYS = {
    "private": (private(), "is a private key"),
    "other set": (public(identifier=algorithm(3)), "use mlkem1024-client"),
    "other algorithm": (public(identifier=element(0x30, element(6, b"+ep"))), "not an ML-KEM"),
    "parameters": (public(identifier=algorithm(1, element(5))), "not a well-formed key"),
    "short": (public(EK[1:]), "has 799 bytes"),
    "unreduced": (public(b"\xff\xff" + EK[2:]), "modulus check"),
    "unused bits": (element(0x30, algorithm(), element(3, b"\1", EK[:-1], b"\0")), "well-formed"),
    "indefinite length": (b"\x30\x80" + public()[4:] + b"\0\0", "not a well-formed key"),
    "certificate": (element(0x30, public(), algorithm(), element(3, b"\0x")), "a certificate"),
}
