"""The textual encoding of RFC 7468, for labels that `cryptography` does not read."""

import base64
import codecs
import re
import textwrap


def encode(der: bytes, label: str) -> bytes:
    lines = textwrap.wrap(base64.b64encode(der).decode(), 64)
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()


def decode(file: bytes, label: str) -> bytes:
    """The contents of the one block with this label. A file with no block is taken as DER."""
    if file.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        file = file.decode("utf-16").encode()
    if b"-----BEGIN " not in file:
        return file
    blocks = re.findall(f"(?s)-----BEGIN {label}-----(.*?)-----END {label}-----".encode(), file)
    if len(blocks) != 1:
        raise ValueError(f"it has {len(blocks)} whole `{label}` blocks, and should have one")
    return base64.b64decode(b"".join(blocks[0].split()), validate=True)
