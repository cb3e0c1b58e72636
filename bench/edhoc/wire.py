"""Reads a handshake's cost and its messages from the packets that crossed the link."""

import io
import socket
from dataclasses import dataclass

import aiocoap  # type: ignore[import-untyped]
import cbor2

from bench.edhoc.link import RTT, Packet, after_ip_header

_MORE_FRAGMENTS_OR_OFFSET = 0x3FFF


@dataclass(frozen=True)
class Cost:
    ms: float  # without the ends' computation, like the published times
    round_trips: float
    packets: int
    bytes: int


def payload(packet: Packet) -> bytes:
    data = packet.data
    if int.from_bytes(data[6:8]) & _MORE_FRAGMENTS_OR_OFFSET:
        raise ValueError("a datagram did not fit the MTU, and was fragmented")
    segment = after_ip_header(data)
    return segment[8 if data[9] == socket.IPPROTO_UDP else 4 * (segment[12] >> 4) :]


def latest_flow(packets: list[Packet]) -> list[Packet]:
    """Leaves out what is still closing from the run before."""
    flow = [p.flow for p in packets if p.from_client and payload(p)][-1]
    return [packet for packet in packets if packet.flow == flow]


def _content(packet: Packet) -> list[object]:
    """What a retransmission repeats: a whole datagram, or TCP's sequence numbers."""
    if packet.data[9] == socket.IPPROTO_UDP:
        return [payload(packet)]
    first = int.from_bytes(after_ip_header(packet.data)[4:8])
    return [(first + offset) % 2**32 for offset in range(len(payload(packet)))]


def _computing(packets: list[Packet], at_client: bool) -> float:
    """The seconds from each arrival of news at one end to the news that it sends in reply."""
    sent: set[object] = set()
    received: set[object] = set()
    arrivals: list[float] = []
    total = 0.0
    for packet in packets:
        outgoing = packet.from_client == at_client
        known = sent if outgoing else received
        if known.issuperset(content := _content(packet)) or (packet.lost and not outgoing):
            continue
        known.update(content)
        if not outgoing:
            arrivals.append(packet.sent + RTT / 2)
        elif answered := [time for time in arrivals if time <= packet.sent]:
            total += packet.sent - answered[-1]
            del arrivals[: len(answered)]
    return total


def cost(packets: list[Packet]) -> Cost:
    """From the client's first packet to the arrival of the server's last response."""
    last = [p for p in packets if payload(p) and not p.from_client and not p.lost][-1]
    end = last.sent + RTT / 2
    counted = [packet for packet in packets if packet.sent < end]
    computing = _computing(counted, at_client=True) + _computing(counted, at_client=False)
    return Cost(
        ms=1000 * (end - packets[0].sent - computing),
        round_trips=last.hops / 2,
        packets=len(counted),
        bytes=sum(len(packet.data) for packet in counted),
    )


def message_sizes(datagrams: list[Packet]) -> list[int]:
    """The EDHOC messages of a run without loss, less the prefix that CoAP puts on requests."""
    bodies: dict[bool, bytes] = {True: b"", False: b""}
    sizes = []
    for packet in datagrams:
        message = aiocoap.Message.decode(payload(packet))
        block = message.opt.block1 if packet.from_client else message.opt.block2
        bodies[packet.from_client] += message.payload
        if (body := bodies[packet.from_client]) and not (block and block.more):
            prefix = cbor2.dumps(cbor2.load(io.BytesIO(body))) if packet.from_client else b""
            sizes.append(len(body) - len(prefix))
            bodies[packet.from_client] = b""
    return sizes
