"""How OP-TEE learns who a client is."""

import uuid

from partitioner.model import wire
from partitioner.model.interface import Caller

# The namespace in which the Linux TEE driver hashes a uid or a gid into a client's UUID.
_CLIENT_NAMESPACE = uuid.UUID("58ac9ca0-2086-4683-a1b8-ec4bc08e01b6")


def identify(name: str, caller: Caller) -> wire.Caller:
    derived = None
    if caller.id is not None and caller.login in ("user", "group"):
        derived = str(uuid.uuid5(_CLIENT_NAMESPACE, f"{caller.login[0]}id={caller.id:x}"))
    return wire.Caller(name=name, login=caller.login, id=caller.id, uuid=derived)
