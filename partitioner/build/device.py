"""What a TA for a device needs and one for the board does not: a private key, and its own UUID."""

from partitioner.base.errors import UsageError
from partitioner.build.sign import Key
from partitioner.model.interface import Interface


def check_key(key: Key) -> None:
    if key.is_test_key:
        raise UsageError(
            f"{key.path} is a key that OP-TEE publishes, so anyone could sign a TA that reads "
            "this one's stored keys",
            "set TA_SIGN_KEY to a key of your own; for a device that holds no real secret, "
            "pass --allow-test-key",
        )


def check_uuid(interface: Interface) -> None:
    """Storage follows the UUID, and any other service of the same name derives the same one."""
    stores = interface.persistent or any(kind.stored for kind in interface.kinds)
    if stores and not interface.states_uuid:
        raise UsageError(
            f"`{interface.name}` stores data under a UUID that is derived from its name, which "
            "any service of that name would share",
            f'to keep what devices have stored, add `uuid "{interface.uuid}";` to the spec; '
            "for a new service, take one from `uuidgen`",
        )
