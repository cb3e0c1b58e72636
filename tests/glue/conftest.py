from pathlib import Path

import pytest

from partitioner.base import cache
from partitioner.model import wire
from tests.support import raw_teec

HERE = Path(__file__).parent


class Example:
    """One of the services in services/, with its client in clients/."""

    def __init__(self, name, services, run_folder):
        self.name = name
        self.services = services
        self.run_folder = run_folder
        spec = HERE / "services" / f"{name}.split"
        self.source = spec if spec.exists() else spec.with_suffix(".c")

    @property
    def generated(self) -> Path:
        return self.services.generate(self.source)

    @property
    def model(self) -> wire.Wire:
        return wire.load(self.generated)

    @property
    def built(self):
        return self.services.build(self.source)

    def client(self, name: str | None = None) -> Path:
        source = HERE / "clients" / f"{name or self.name}.c"
        flags = ["-Wextra", "-Werror", f"-I{self.generated}/host"]

        def fill(folder: Path) -> None:
            self.built.link([source], folder / "client", flags=flags)

        return cache.once(self.run_folder / f"glue-{source.stem}", fill) / "client"

    def install(self, board) -> None:
        """Put the TA on the board, and the client there under the service's name."""
        board.install(self.built.ta)
        board.put(f"/bin/{self.name}", self.client())


@pytest.fixture(scope="session")
def example(services, run_folder):
    return lambda name: Example(name, services, run_folder)


@pytest.fixture
def raw(board, example, run_folder):
    """Opens sessions with a service, as a client that does without the host library."""
    board.put("/bin/raw", raw_teec.program(run_folder))
    with raw_teec.Client(board) as client:

        def open_session(name: str) -> raw_teec.Session:
            board.install(example(name).built.ta)
            return client.open(example(name).model)

        yield open_session
