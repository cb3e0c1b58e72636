"""The board: TF-A, OP-TEE and Linux on QEMU's Cortex-A53, made from Debian packages."""

from partitioner.board.channel import BoardError, BoardTimeout, Process, Result
from partitioner.board.machine import Board, run_script
from partitioner.board.ram import Ram

__all__ = ["Board", "BoardError", "BoardTimeout", "Process", "Ram", "Result", "run_script"]
