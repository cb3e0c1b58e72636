"""Prints the folder of the board's libcrypto, for the client's Makefile."""

import sys

from partitioner.base.errors import UsageError
from partitioner.board import provision

if __name__ == "__main__":
    try:
        print(provision.openssl_kit())
    except UsageError as error:
        sys.exit(f"error: {error}")
