"""The server under floods of half-open handshakes, and under requests that are wrong."""

import random
import socket
import time
from contextlib import suppress
from pathlib import Path

import aiocoap
import pytest

from tests.edhoc import model
from tests.edhoc.coap_peers import FIRST, LOOPBACK, Sender, datagram, prefixed
from tests.edhoc.coap_rig import Rig, identity, model_of, oscore, wait_until

HANDSHAKES, CLIENTS, UNVERIFIED = 63, 128, 24
MESSAGE_1 = FIRST + model_of("client", "classical").start()
NOT_AWAITED = b"no handshake awaits"


@pytest.fixture
def rig(services, run_folder, tmp_path):
    with Rig(services, run_folder, tmp_path) as rig:
        yield rig


class HalfOpen:
    """A genuine handshake that has had message_2."""

    def __init__(self, sender: Sender, initiator=None):
        self.sender, self.initiator = sender, initiator or model_of("client", "classical")
        response = sender.post_with_echo(FIRST + self.initiator.start())
        message_3 = self.initiator.receive(response.payload)
        self.last = prefixed(self.initiator, message_3)

    def completes(self, server) -> bool:
        response = self.sender.post_with_echo(self.last)
        if response.code != aiocoap.CHANGED:
            assert response.code == aiocoap.BAD_REQUEST
            return False
        assert oscore(server.contexts()[-1])["secret"] == self.initiator.oscore()["secret"]
        return True


def sender(rig, server, host=LOOPBACK) -> Sender:
    return rig.enter_context(Sender(server.ports["udp"], host))


def test_a_flood_from_one_port_displaces_only_itself(rig):
    server = rig.serve()
    genuine, flooder = HalfOpen(sender(rig, server)), sender(rig, server)
    own = HalfOpen(flooder)
    for _ in range(3 * HANDSHAKES):
        assert flooder.post(MESSAGE_1).code == aiocoap.CHANGED
    assert genuine.completes(server) and not own.completes(server)
    for uri in server.uris.values():
        rig.agree(server, uri, "kem")


def test_a_flood_from_many_ports_displaces_only_its_host(rig):
    server = rig.serve()
    genuine, own = HalfOpen(sender(rig, server)), HalfOpen(sender(rig, server, "127.0.0.2"))
    for _ in range(CLIENTS + 20):
        response = sender(rig, server, "127.0.0.2").post_with_echo(MESSAGE_1)
        assert response.code == aiocoap.CHANGED
    assert genuine.completes(server) and not own.completes(server)
    rig.agree(server, server.uris["udp"], "ikr")


def test_senders_that_do_not_echo_get_few_places(rig):
    """As with forged addresses, to which no answer arrives."""
    server = rig.serve()
    genuine, codes = HalfOpen(sender(rig, server)), []
    for number in range(2 * CLIENTS):
        with Sender(server.ports["udp"], f"127.0.1.{number % 250 + 1}") as forger:
            codes.append([forger.post(MESSAGE_1).code for _ in range(4)][-1])
    assert codes.count(aiocoap.CHANGED) == UNVERIFIED - 1
    assert set(codes[UNVERIFIED:]) == {aiocoap.UNAUTHORIZED}

    first, second = sender(rig, server), sender(rig, server)
    echo = first.post(MESSAGE_1).opt.echo
    assert second.post(MESSAGE_1, echo=echo).code == aiocoap.UNAUTHORIZED
    assert first.post(MESSAGE_1, echo=echo).code == aiocoap.CHANGED
    rig.agree(server, server.uris["udp"], "ikr", "--mtu", 100)
    assert genuine.completes(server)


def test_an_unverified_address_gets_at_most_three_times_what_it_sent(rig):
    forger = sender(rig, rig.serve())
    request = datagram(FIRST + model_of("client", "kem").start())
    sent, received = len(request), len(forger.ask(request).payload)
    for _ in range(100):
        request = datagram(block2=(1, False, 4))
        response = forger.ask(request)
        sent, received = sent + 28 + len(request), received + len(response.payload)
    assert 256 < received <= 3 * sent


def test_invalid_first_messages_displace_nothing(rig):
    server = rig.serve()
    client = sender(rig, server)
    genuine = HalfOpen(client)
    for _ in range(2 * HANDSHAKES):
        assert client.post(MESSAGE_1[:-2]).code == aiocoap.BAD_REQUEST
    assert genuine.completes(server)
    assert "are not shown" in server.log()


def test_a_silent_client_times_out(rig):
    server = rig.serve("--timeout", 1)
    late = HalfOpen(sender(rig, server))
    with socket.create_connection((LOOPBACK, server.ports["tcp"]), timeout=60) as silent:
        while silent.recv(100):
            pass
    time.sleep(0.3)
    assert not late.completes(server) and not server.contexts()


def open_files(server) -> int:
    return len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))


def test_connections_are_bounded(rig):
    server = rig.serve()
    address = LOOPBACK, server.ports["tcp"]
    before, genuine = open_files(server), HalfOpen(sender(rig, server))
    connections = []
    for _ in range(2 * CLIENTS):
        connections.append(rig.enter_context(socket.create_connection(address, timeout=60)))
        assert connections[-1].recv(100)  # its capabilities
    assert open_files(server) <= before + CLIENTS + 1
    assert connections[0].recv(100) == b""
    # The header of a message of 4 MiB.
    connections[-1].sendall(b"\xf0\x00\x40\x00\x00\x02" + bytes(100))
    with suppress(ConnectionResetError):
        assert connections[-1].recv(100) == b""
    rig.agree(server, server.uris["tcp"], "kem")
    assert genuine.completes(server)
    for connection in connections:
        connection.close()
    wait_until(lambda: open_files(server) == before)


EDHOC_POST = b"\xbb.well-known\x05edhoc\xff" + FIRST + model_of("client", "kem").start()
CAPABILITIES, PING, PONG = b"\x00\xe1", b"\x00\xe2", b"\xe3"
# libcoap answers all but the first without asking the server.
ANSWERED = {
    "message_1": b"\xe0" + (len(EDHOC_POST) - 269).to_bytes(2) + b"\x02" + EDHOC_POST,
    "ping": PING * 200,
    "other path": b"\x20\x01\xb1x" * 50,
    "discovery": b"\xd0\x04\x01\xbb.well-known\x04core" * 20,
    "critical option": b"\x10\x01\x90" * 50,
}


@pytest.mark.parametrize("kind", ANSWERED)
def test_a_connection_that_reads_no_responses_is_closed(rig, kind):
    server = rig.serve("--timeout", 3600)
    address = LOOPBACK, server.ports["tcp"]
    with socket.create_connection(address, timeout=60) as bystander, socket.socket() as deaf:
        bystander.sendall(CAPABILITIES)
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        deaf.settimeout(60)
        deaf.connect(address)
        deaf.sendall(CAPABILITIES)
        with pytest.raises(ConnectionError):
            for _ in range(10_000):
                deaf.sendall(ANSWERED[kind])
                time.sleep(0.001)
        assert_pongs(bystander)
    rig.agree(server, server.uris["tcp"], "kem")


def test_a_connection_that_reads_may_ask_for_more_than_its_buffer_holds(rig):
    with socket.create_connection((LOOPBACK, rig.serve().ports["tcp"]), timeout=60) as busy:
        busy.sendall(CAPABILITIES)
        for _ in range(40):
            assert_pongs(busy, 2000)


def assert_pongs(connection, count=1):
    connection.sendall(PING * count)
    received = b""
    while received.count(PONG) < count:
        more = connection.recv(4096)
        assert more, "the server hung up"
        received += more


def test_only_its_own_client_reaches_a_handshake_and_only_once(rig):
    server = rig.serve()
    genuine, other = HalfOpen(sender(rig, server)), sender(rig, server)
    assert NOT_AWAITED in other.post(genuine.last).payload
    assert other.post(genuine.last[:1] + b"\x03\xf5").code == aiocoap.CHANGED
    assert genuine.completes(server) and not genuine.completes(server)
    assert len(server.contexts()) == 1


def test_an_error_or_a_wrong_message_ends_the_handshake(rig):
    server = rig.serve()
    client = sender(rig, server)
    for message, code in ((b"\x03\xf5", aiocoap.CHANGED), (b"\x41\0", aiocoap.BAD_REQUEST)):
        genuine = HalfOpen(client)
        assert client.post(genuine.last[:1] + message).code == code
        assert not genuine.completes(server)


def test_no_other_peer_gets_a_recipient_id_that_is_in_use(rig):
    second = model.new_identity(model.CLASSICAL, b"\x09")
    rig.server.check("pin", stdin=second.credential)
    server = rig.serve()
    client, peers = sender(rig, server), [identity("server", "p256").credential]
    assert HalfOpen(client).completes(server)
    for _ in range(70):  # more than there are identifiers, or handles for keys
        assert HalfOpen(client, model.Initiator(model.CLASSICAL, second, peers)).completes(server)
    first, *others = (context["recipient_id"] for context in server.contexts())
    assert first not in others and {len(other) for other in others} == {2}


def test_requests_that_are_wrong(rig):
    client = sender(rig, rig.serve())
    for code, payload, options in [
        (aiocoap.METHOD_NOT_ALLOWED, b"", {"code": aiocoap.GET}),
        (aiocoap.NOT_FOUND, MESSAGE_1, {"uri_path": ["edhoc"]}),
        (aiocoap.UNSUPPORTED_CONTENT_FORMAT, MESSAGE_1, {"content_format": 50}),
        (aiocoap.BAD_REQUEST, b"", {}),
        (aiocoap.BAD_REQUEST, FIRST, {}),
        (aiocoap.BAD_REQUEST, b"\x44ab", {}),
        (aiocoap.BAD_REQUEST, bytes(15), {"block1": (0, True, 0)}),
        (aiocoap.REQUEST_ENTITY_INCOMPLETE, bytes(16), {"block1": (2, True, 0)}),
        (aiocoap.REQUEST_ENTITY_INCOMPLETE, b"", {"block2": (9, False, 6)}),
        *((aiocoap.CONTINUE, FIRST * 1024, {"block1": (n, True, 6)}) for n in range(4)),
        (aiocoap.REQUEST_ENTITY_TOO_LARGE, b"x", {"block1": (4, False, 6)}),
        (aiocoap.BAD_REQUEST, b"", {"block1": (4, False, 6)}),
    ]:
        assert client.post(payload, **options).code == code, (payload[:8], options)
    links = client.post(code=aiocoap.GET, uri_path=[".well-known", "core"]).payload
    assert links == b'</.well-known/edhoc>;rt="core.edhoc"'


@pytest.mark.stress
def test_random_requests_leave_the_server_working(rig, stress):
    server, chance = rig.serve(), random.Random(1)
    client = sender(rig, server)

    def block():
        number = chance.choice([0, 0, 1, 2, 3, chance.randrange(300), 2**20 - 1])
        return chance.choice([None, (number, chance.random() < 0.5, chance.randrange(8))])

    for _ in range(100_000 if stress else 1500):
        payload = bytearray(chance.choice([MESSAGE_1, chance.randbytes(16 << chance.randrange(7))]))
        payload[chance.randrange(16)] = chance.choice([0, 1, 0x41, 0xF5, chance.randrange(256)])
        payload = payload[: chance.choice([None, None, chance.randrange(8)])]
        response = client.post(bytes(payload), block1=block(), block2=block())
        assert response.code.class_ in (2, 4)
    assert not server.contexts()
    rig.agree(server, server.uris["udp"], "kem")
