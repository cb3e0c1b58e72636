"""The client and the server against each other, and against the model on aiocoap."""

import json
import socket

import aiocoap
import pytest

from tests.edhoc.coap_peers import (
    LOOPBACK,
    aiocoap_server,
    answer_as,
    initiate_with_aiocoap,
    relay,
)
from tests.edhoc.coap_rig import METHODS, SCHEMES, Rig, model_of, oscore, refused, wait_until

each_method = pytest.mark.parametrize("method", METHODS)
each_transport = pytest.mark.parametrize("transport", SCHEMES)
IP_AND_UDP = 28


@pytest.fixture
def rig(services, run_folder, tmp_path):
    with Rig(services, run_folder, tmp_path) as rig:
        yield rig


@pytest.mark.parametrize("options", [[], ["--framing", "00", "--message-4"]])
def test_every_handshake_on_both_transports(rig, options):
    server = rig.serve(*options)
    for transport, uri in server.uris.items():
        assert uri.startswith(f"{SCHEMES[transport]}://127.0.0.1:")
        for method in METHODS:
            context = rig.agree(server, uri, method, *options)
            assert (context["method"], context["peer"], context["address"]) == (method, "02", uri)
    assert {context["peer"] for context in server.contexts()} == {"01"}
    assert len({context["master_secret"] for context in server.contexts()}) == 6


def test_the_other_suite_and_identifiers(rig):
    server = rig.serve("--udp")
    uri = server.uris["udp"].replace("127.0.0.1", "localhost") + "/.well-known/edhoc"
    # The server's first choice is the same, so it has to choose again.
    assert rig.agree(server, uri, "kem", "--id", "00")["sender_id"] == "01"
    context = rig.agree(server, uri, "ikr", "--suite", "-22", "--id", "ab" * 7)
    assert (context["suite"], context["recipient_id"]) == (-22, "ab" * 7)


def test_ipv6(rig):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("loopback has no IPv6")
    server = rig.serve("--listen", "::1")
    for uri in server.uris.values():
        assert rig.agree(server, uri, "ikr")["address"] == uri


@each_method
@each_transport
def test_the_model_as_client(rig, method, transport):
    server, initiator = rig.serve(), model_of("client", method)
    initiate_with_aiocoap(initiator, server.uris[transport], transport)
    [context] = map(oscore, server.contexts())
    assert initiator.oscore() == context | {"sender_id": b"\0", "recipient_id": b"\x37"}


@pytest.mark.parametrize(
    ("method", "connection"), [("classical", b"\x18"), ("kem", b"\x27"), ("ikr", bytes(7))]
)
@each_transport
def test_the_model_as_server(rig, method, connection, transport):
    responder = model_of("server", method, connection_id=connection)
    with aiocoap_server(answer_as(responder), transport) as port:
        done = rig.connect(f"{SCHEMES[transport]}://{LOOPBACK}:{port}", method)
    assert done.returncode == 0, done.stderr
    swapped = {"sender_id": connection, "recipient_id": b"\x37"}
    assert oscore(json.loads(done.stdout)) == responder.oscore() | swapped


@pytest.mark.parametrize(("mtu", "block"), [(80, 16), (125, 32), (126, 64), (1085, 512)])
def test_the_client_s_mtu_sets_the_blocks_both_ways(rig, mtu, block):
    server = rig.serve()
    with relay(server.ports["udp"]) as (uri, seen):
        rig.agree(server, uri, "ikr", "--mtu", mtu)
    messages = [aiocoap.Message.decode(data) for data in seen]
    assert max(map(len, seen)) + IP_AND_UDP <= mtu
    assert {message.mtype for message in messages} == {aiocoap.CON, aiocoap.ACK}
    for mtype in (aiocoap.CON, aiocoap.ACK):
        assert max(len(m.payload) for m in messages if m.mtype == mtype) == block


def test_the_client_follows_a_server_with_a_smaller_mtu(rig):
    server = rig.serve("--mtu", 200)
    with relay(server.ports["udp"]) as (uri, seen):
        rig.agree(server, uri, "ikr")
    assert [len(data) + IP_AND_UDP > 200 for data in seen] == [True] + [False] * (len(seen) - 1)


def test_lost_and_repeated_datagrams_do_no_harm(rig):
    server, requests = rig.serve(), []

    def change(number, data):
        if aiocoap.Message.decode(data).mtype == aiocoap.ACK:
            return [] if number == 4 else [data, data]
        requests.append(data)
        return [data, *requests[-3:-1]]

    with relay(server.ports["udp"], change) as (uri, _):
        rig.agree(server, uri, "kem", "--mtu", 600, "--ack-timeout", 1)
    assert len(server.contexts()) == 1 and "refused" not in server.log()


def test_the_last_response_may_be_lost(rig):
    server = rig.serve()
    with relay(server.ports["udp"], lambda n, data: [] if n == 4 else [data]) as (uri, seen):
        rig.agree(server, uri, "classical", "--ack-timeout", 1)
    assert seen[2] == seen[4] and len(server.contexts()) == 1


@pytest.mark.parametrize(
    ("method", "datagrams"),
    [("classical", [1, 2, 3]), ("kem", [1, 2, 3, 4, 5]), ("ikr", [1, 4, 7])],
)
def test_a_changed_byte_leaves_both_sides_without_a_context(rig, tmp_path, method, datagrams):
    server, output = rig.serve(), tmp_path / "out" / "context"
    output.parent.mkdir()
    for target in datagrams:

        def change(number, data, target=target):
            return [data[:-1] + bytes([data[-1] ^ (number == target)])]

        with relay(server.ports["udp"], change) as (uri, _):
            refused(rig.connect(uri, method, "-o", output), 1, "refused message_")
    assert server.contexts() == [] == list(output.parent.iterdir())
    assert rig.connect(server.uris["udp"], method, "-o", output).returncode == 0
    assert json.loads(output.read_text())["master_salt"] == server.contexts()[0]["master_salt"]
    assert output.stat().st_mode & 0o777 == 0o600


@each_method
def test_an_unknown_client(rig, method):
    for kind in ("p256", "ml-kem-512"):
        rig.server.check("unpin", "01", "--kind", kind)
    server = rig.serve()
    refused(rig.connect(server.uris["tcp"], method), 1, "it has not pinned our credential")
    assert "is not pinned" in server.log() and not server.contexts()


@pytest.mark.parametrize("method", ["classical", "kem"])
def test_an_unknown_or_unwanted_server_is_told(rig, method):
    server = rig.serve()
    refused(rig.connect(server.uris["udp"], method, "--peer", "09"), 1, "not the one")
    rig.client.check("unpin", "02", "--kind", "p256" if method == "classical" else "ml-kem-512")
    refused(rig.connect(server.uris["udp"], method), 1, "message_2: the peer's credential is not")
    wait_until(lambda: "the client refused: it has not pinned our credential" in server.log())
    assert not server.contexts()


def test_an_identifier_that_oscore_cannot_use(rig):
    responder = model_of("server", "classical", connection_id=bytes(30))
    with aiocoap_server(answer_as(responder), "udp") as port:
        refused(rig.connect(f"coap://{LOOPBACK}:{port}", "classical"), 1, "OSCORE")
    assert responder.done


def test_settings_that_differ_are_named(rig):
    server = rig.serve("--message-4", names=["lattice"])
    uri = server.uris["udp"]
    refused(rig.connect(uri, "classical"), 1, "refused message_1: unsupported method")
    refused(rig.connect(uri, "ikr"), 1, "it may have --message-4")
    refused(rig.connect(uri, "kem", "--framing", "00"), 1, "refused message_3")
    assert "another --framing" in server.log()
    server.stop()
    refused(rig.connect(rig.serve().uris["udp"], "ikr", "--message-4"), 1, "lack --message-4")


@pytest.mark.parametrize(
    ("code", "payload", "cause"),
    [
        (aiocoap.NOT_FOUND, b"404 not here", "CoAP's 4.04"),
        (aiocoap.BAD_REQUEST, b"\x01\x66\x1b[2Jno", "message_1: ?[2Jno"),
        (aiocoap.BAD_REQUEST, b"\x01\x79", "refused message_1"),
        (aiocoap.BAD_REQUEST, b"\x02\x06", "another cipher suite"),
        (aiocoap.CHANGED, b"", "no message_2"),
        (aiocoap.CHANGED, b"\x40" * 3000, "message is too long"),
        (aiocoap.CHANGED, b"\x40" * 9000, "response is too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_server_that_answers_wrongly(rig, code, payload, cause):
    with aiocoap_server(lambda _: aiocoap.Message(code=code, payload=payload), "udp") as port:
        refused(rig.connect(f"coap://{LOOPBACK}:{port}", "kem"), 1, cause)


@pytest.mark.parametrize(
    ("transport", "listens", "cause"),
    [
        ("udp", False, "does not answer"),
        ("tcp", True, "does not answer"),
        ("tcp", False, "refused"),
    ],
)
def test_a_server_that_does_not_answer(rig, transport, listens, cause):
    with socket.socket(type=socket.SOCK_DGRAM if transport == "udp" else socket.SOCK_STREAM) as s:
        s.bind((LOOPBACK, 0))
        if listens:
            s.listen()
        uri = f"{SCHEMES[transport]}://{LOOPBACK}:{s.getsockname()[1]}"
        refused(rig.connect(uri, "classical", "--timeout", 1), 1, cause)


@each_transport
def test_a_port_that_is_taken(rig, transport):
    options = f"--{transport}", "--port", rig.serve().ports[transport]
    refused(rig.client.run("serve", "p256", *options), 1, "Address already in use")
