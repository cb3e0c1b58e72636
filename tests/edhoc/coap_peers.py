"""CoAP peers for edhoc-coap on loopback: aiocoap, single messages, and a relay."""

import asyncio
import io
import itertools
import socket
import threading
from contextlib import contextmanager

import aiocoap
import aiocoap.resource
import cbor2

from tests.edhoc.model_wire import Refused, compact

LOOPBACK = "127.0.0.1"
PATH = ".well-known", "edhoc"
FIRST = b"\xf5"
_TRANSPORTS = {"udp": ("simple6", "simplesocketserver"), "tcp": ("tcpclient", "tcpserver")}
_numbers = itertools.count(1)


def prefixed(initiator, message: bytes) -> bytes:
    return compact(initiator.peer_connection_id) + message


def unprefixed(request: bytes) -> bytes:
    cbor2.load(stream := io.BytesIO(request))
    return request[stream.tell() :]


def initiate_with_aiocoap(initiator, uri: str, transport: str) -> None:
    async def run():
        client = await aiocoap.Context.create_client_context(transports=_TRANSPORTS[transport][:1])
        payload = FIRST + initiator.start()
        while payload:
            request = aiocoap.Message(code=aiocoap.POST, uri=uri, payload=payload)
            request.opt.uri_path, request.opt.content_format = PATH, 65
            response = await client.request(request).response
            assert response.code == aiocoap.CHANGED
            assert response.opt.content_format == (64 if response.payload else None)
            answer = response.payload and initiator.receive(response.payload)
            payload = answer and prefixed(initiator, answer)
        await client.shutdown()

    asyncio.run(asyncio.wait_for(run(), 60))


def answer_as(responder):
    def answer(request: bytes) -> aiocoap.Message:
        try:
            code, payload = aiocoap.CHANGED, responder.receive(unprefixed(request)) or b""
        except Refused as refusal:
            code, payload = aiocoap.BAD_REQUEST, refusal.message
        return aiocoap.Message(code=code, payload=payload, content_format=64)

    return answer


@contextmanager
def aiocoap_server(answer, transport: str):
    """Gives its port."""

    class Edhoc(aiocoap.resource.Resource):
        async def render_post(self, request):
            assert request.opt.content_format == 65
            return answer(request.payload)

    site = aiocoap.resource.Site()
    site.add_resource(PATH, Edhoc())
    kind = socket.SOCK_DGRAM if transport == "udp" else socket.SOCK_STREAM
    with socket.socket(type=kind) as probe:
        probe.bind((LOOPBACK, 0))
        address = probe.getsockname()
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(
        aiocoap.Context.create_server_context(
            site, address, loop=loop, transports=_TRANSPORTS[transport][1:]
        )
    )
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield address[1]
    finally:
        asyncio.run_coroutine_threadsafe(server.shutdown(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def datagram(payload: bytes = b"", code=aiocoap.POST, **options) -> bytes:
    message = aiocoap.Message(code=code, payload=payload, **{"uri_path": PATH} | options)
    number = next(_numbers)
    message.mtype, message.mid, message.token = aiocoap.CON, number % 65536, number.to_bytes(4)
    return message.encode()


class Sender(socket.socket):
    """A UDP client that does nothing unasked. Each address on loopback counts as a host."""

    def __init__(self, port: int, host: str = LOOPBACK):
        super().__init__(type=socket.SOCK_DGRAM)
        self.bind((host, 0))
        self.connect((LOOPBACK, port))
        self.settimeout(60)

    def ask(self, data: bytes) -> aiocoap.Message:
        self.send(data)
        return aiocoap.Message.decode(self.recv(4096))

    def post(self, payload: bytes = b"", **options) -> aiocoap.Message:
        return self.ask(datagram(payload, **options))

    def post_with_echo(self, payload: bytes) -> aiocoap.Message:
        response = self.post(payload)
        return self.post(payload, echo=response.opt.echo) if response.opt.echo else response


@contextmanager
def relay(port: int, change=lambda number, data: [data]):
    """Gives a URI and the datagrams, both ways, of which `change` says what to send instead."""
    seen, server = [], (LOOPBACK, port)

    def carry():
        client = None
        while (received := middle.recvfrom(4096))[0]:
            data, sender = received
            client = client or sender
            seen.append(data)
            for each in change(len(seen), data):
                middle.sendto(each, client if sender == server else server)

    with socket.socket(type=socket.SOCK_DGRAM) as middle:
        middle.bind((LOOPBACK, 0))
        thread = threading.Thread(target=carry)
        thread.start()
        try:
            yield f"coap://{LOOPBACK}:{middle.getsockname()[1]}", seen
        finally:
            middle.sendto(b"", middle.getsockname())
            thread.join()
