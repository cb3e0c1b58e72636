"""Two network namespaces of our own, joined by a relay that delays, drops and records packets."""

import ctypes
import fcntl
import os
import select
import socket
import struct
import subprocess
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from partitioner.base.errors import UsageError
from partitioner.base.process import call

CLIENT_ADDRESS, SERVER_ADDRESS = "192.0.2.1", "192.0.2.2"
RTT = 0.020
# Set here, since machines differ. RFC 6928 has the window, and every kernel has Reno.
INITIAL_WINDOW, CONGESTION_CONTROL = 10, "reno"

_DEVICE = "link0"
_CLONE_NEWNET, _TUNSETIFF, _IFF_TUN, _IFF_NO_PI = 0x40000000, 0x400454CA, 0x0001, 0x1000


@dataclass(frozen=True)
class Packet:
    data: bytes  # from the IPv4 header on
    from_client: bool
    flow: bytes
    sent: float
    lost: bool
    hops: int  # crossings of the link in the longest chain of packets that ends with this one


class Namespace:
    """It has no name and belongs to one thread, so nothing is left behind when this ends."""

    def __init__(self, address: str, peer: str) -> None:
        self._thread = ThreadPoolExecutor(1)
        try:
            self.device = self._thread.submit(_enter_new_namespace).result()
        except OSError as error:
            raise UsageError(
                f"cannot make a network namespace with a TUN device: {error}",
                "this needs root, or user namespaces and access to /dev/net/tun",
            ) from error
        self._ip("address", "add", address, "dev", _DEVICE)
        self._ip("link", "set", _DEVICE, "up")
        tcp = ["initcwnd", str(INITIAL_WINDOW), "congctl", CONGESTION_CONTROL]
        self._ip("route", "add", peer, "dev", _DEVICE, *tcp)

    def set_mtu(self, mtu: int) -> None:
        self._ip("link", "set", _DEVICE, "mtu", str(mtu))

    def start(self, command: Sequence[str | Path], env: dict[str, str]) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        return self._thread.submit(
            lambda: subprocess.Popen(command, env=env, stdout=pipe, stderr=pipe, bufsize=0)
        ).result()

    def close(self) -> None:
        os.close(self.device)
        self._thread.shutdown()

    def _ip(self, *arguments: str) -> None:
        self._thread.submit(call, ["ip", *arguments], "set up a network namespace").result()


def _enter_new_namespace() -> int:
    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    # No connection may learn its window or its RTT from an earlier one.
    Path("/proc/sys/net/ipv4/tcp_no_metrics_save").write_text("1")
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", _DEVICE.encode(), _IFF_TUN | _IFF_NO_PI))
    return device


class Link(ExitStack):
    def __enter__(self) -> Self:
        self.client = Namespace(CLIENT_ADDRESS, SERVER_ADDRESS)
        self.callback(self.client.close)
        self.server = Namespace(SERVER_ADDRESS, CLIENT_ADDRESS)
        self.callback(self.server.close)
        return self

    def set_mtu(self, mtu: int) -> None:
        self.client.set_mtu(mtu)
        self.server.set_mtu(mtu)

    def relay(self, until: int, lose: Callable[[], bool]) -> list[Packet]:
        """Carry packets until a descriptor is readable, and return those sent before that."""
        devices = {True: self.client.device, False: self.server.device}
        hops: Counter[tuple[bytes, bool]] = Counter()  # by flow and by the side that was reached
        packets: list[Packet] = []
        flying: deque[Packet] = deque()
        while True:
            wait = max(0, flying[0].sent + RTT / 2 - time.monotonic()) if flying else None
            ready = select.select([*devices.values(), until], [], [], wait)[0]
            for from_client, device in devices.items():
                data = os.read(device, 65536) if device in ready else b""
                if flow := _flow(data, from_client):
                    chain = hops[flow, from_client] + 1
                    packets.append(Packet(data, from_client, flow, time.monotonic(), lose(), chain))
                    flying += [] if packets[-1].lost else packets[-1:]
            if until in ready:
                return packets
            while flying and flying[0].sent + RTT / 2 <= time.monotonic():
                due = flying.popleft()
                reached = due.flow, not due.from_client
                hops[reached] = max(hops[reached], due.hops)
                os.write(devices[not due.from_client], due.data)


def _flow(data: bytes, from_client: bool) -> bytes | None:
    """The protocol and the client's port, for TCP and UDP over IPv4."""
    if not data or data[0] >> 4 != 4 or data[9] not in (socket.IPPROTO_TCP, socket.IPPROTO_UDP):
        return None
    port = 0 if from_client else 2
    return data[9:10] + after_ip_header(data)[port : port + 2]


def after_ip_header(data: bytes) -> bytes:
    return data[4 * (data[0] & 15) :]
