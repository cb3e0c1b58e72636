"""Points a source that uses the GlobalPlatform API to what the analysis can read instead."""

import re

_FIX = (
    "the analysis has no contracts for the GlobalPlatform API: use <split_tee.h> for "
    "cryptography, SPLIT_RANDOM for entropy, and <split_store.h> for storage"
)
_USES = re.compile(
    r"'(tee_(internal_)?api\w*|utee_\w+)\.h' file not found"
    r"|(undeclared \w+|unknown type name|implicit declaration of function) 'TEE_\w+'"
    r"|`TEE_\w+` has no body and no contract"
)


def advice(message: str) -> str:
    """The fix for a message of Clang or of the engine, or nothing if it has another cause."""
    return _FIX if _USES.search(message) else ""
