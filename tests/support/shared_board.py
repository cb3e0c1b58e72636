"""One board that many tests use in turn."""

from pathlib import Path

from partitioner.board import Board, BoardError, initramfs
from partitioner.board.machine import TA_FOLDER

# OP-TEE's own: the directory, and the two tables that it makes when it first loads a TA.
_FILES_IN_EMPTY_STORAGE = 3


class SharedBoard(Board):
    """Reboots only when it must, since a TA that is kept alive outlasts its file and storage."""

    def __init__(self):
        self._files: dict[str, bytes] = {}
        super().__init__()

    def put(self, path: str, file: Path | bytes) -> None:
        data = initramfs.contents(file)
        earlier = self._files.get(path)
        self._files[path] = data
        if not path.startswith(TA_FOLDER) or earlier is None:
            super().put(path, data)
        elif earlier != data:
            self._reboot()

    def tidy(self) -> None:
        """Be running, with nothing in secure storage."""
        try:
            stored = self.run("ls /data/tee", timeout=60).stdout.split()
        except (BoardError, OSError):
            stored = None
        if stored is None or len(stored) > _FILES_IN_EMPTY_STORAGE:
            self._reboot()

    def _reboot(self) -> None:
        self.cut_power()
        super().__init__(files=self._files)
