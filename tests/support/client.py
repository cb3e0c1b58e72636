"""Builds the command-line client, for the board or for the simulator."""

from pathlib import Path

from partitioner.board import provision
from partitioner.build.for_board import Built
from tests.support.services import ROOT

COMMON = sorted(ROOT.glob("apps/common/*.c"))


def board_libcrypto() -> list[str]:
    """The flags that link a program for the board with its libcrypto."""
    folder = provision.openssl_kit()
    return [
        f"-isystem{folder}/include",
        f"-L{folder}/lib",
        "-lcrypto",
        "-Wl,--allow-shlib-undefined",
    ]


def put_openssl(board) -> None:
    """Only a board that boots with a program gets libcrypto unasked."""
    if board.run("test -e /bin/openssl").status:
        for path, file in provision.openssl().items():
            board.put(path, file)


def link_client(service, parameter_set: int, output: Path) -> Path:
    """`service` is what `services.build` or `services.simulate` gave."""
    folders = ("apps/client", "apps/common/cli", "src/mlkem")
    sources = [file for folder in folders for file in sorted(ROOT.glob(f"{folder}/*.c"))]
    flags = [f"-DMLKEM_SET={parameter_set}", "-DMLKEM_PORTABLE", f"-I{ROOT}/annotations"]
    flags += ["-Wextra", "-Werror", "-ffunction-sections", "-Wl,--gc-sections"]
    # The simulator links this machine's libcrypto itself.
    flags += board_libcrypto() if isinstance(service, Built) else []
    return service.link([*sources, *COMMON], output, flags=flags)
