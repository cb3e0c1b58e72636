"""Mutual TLS 1.3 by Debian's own programs, with each side's key in the TA."""

import hashlib
import re
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from apps.server.commands import Action
from partitioner.board import Board, provision
from partitioner.build import for_board
from partitioner.model import wire
from tests.identity import programs
from tests.identity.rig import CONFIGURATION, PEM, SIGNERS, Authority, Device, private_pem
from tests.identity.test_commands import BACKUPS, new_peer
from tests.support import ram
from tests.support.services import plant

WWW = 33
WITH = "OPENSSL_CONF=/tmp/openssl.cnf LD_PRELOAD=/lib/counter.so"
CURL = f"{WITH} curl -sS --cacert root.crt --cert client.crt --key client.pem --no-sessionid"
NGINX = b"""user www www;
worker_processes 2;
pid /tmp/nginx.pid;
error_log /tmp/nginx.log;
events {}
http {
    access_log off;
    client_body_temp_path /tmp; proxy_temp_path /tmp; fastcgi_temp_path /tmp;
    uwsgi_temp_path /tmp; scgi_temp_path /tmp;
    keepalive_timeout 0;
    server {
        listen 127.0.0.1:443 ssl;
        ssl_protocols TLSv1.3;
        ssl_certificate /tmp/server.crt;
        ssl_certificate_key /tmp/server.pem;
        ssl_client_certificate /tmp/root.crt;
        ssl_verify_client on;
        return 200 "$ssl_protocol $ssl_curve $ssl_client_verify $ssl_client_s_dn\\n";
    }
}
"""
ANSWER = re.compile(rb"TLSv1.3 (X25519MLKEM768|0x11ec) SUCCESS CN=client\n")
MOSQUITTO = b"""user www
listener 8883 127.0.0.1
tls_version tlsv1.3
cafile /tmp/root.crt
certfile /tmp/server.crt
keyfile /tmp/server.pem
require_certificate true
use_identity_as_username true
"""
ONE_GROUP = b"""[init]
ssl_conf = ssl
[ssl]
system_default = tls
[tls]
Groups = %s
"""


class Site(Device):
    def __init__(self, board, service):
        super().__init__(board)
        self.authority, self.keys, self._counted = Authority(), {}, 0
        self._sign = service.operation("sign").commands[0].id
        board.run("ifconfig lo up && : >calls && chmod 666 calls").check()
        board.put("/tmp/root.crt", self.authority.root.public_bytes(PEM))
        board.put("/tmp/openssl.cnf", CONFIGURATION)

    def enrol(self, role, options="", user=0):
        key = self.keys[role] = self.keygen(role, options=options, user=user)
        name = "localhost" if role == "server" else role
        group = "".join(re.findall(r"--group \d+", options))
        self.board.put(f"/tmp/{role}.crt", self.authority.certify(key, name))
        self.board.put(f"/tmp/{role}.pem", self(f"reference {role} {group}", user=user))

    def signatures(self) -> Counter:
        """By user, since the last time."""
        lines = self.board.get("/tmp/calls").split(b"\n")[self._counted : -1]
        self._counted += len(lines)
        calls = [tuple(map(int, line.split())) for line in lines]
        return Counter(
            user for number, result, user in calls if (number, result) == (self._sign, 0)
        )

    def wait_for(self, port):
        self.board.run(f"until netstat -ltn | grep -q ':{port} '; do usleep 100000; done").check()

    def start_nginx(self):
        self.board.put("/tmp/nginx.conf", NGINX)
        self.board.run(f"{WITH} nginx -c /tmp/nginx.conf </dev/null >/dev/null").check()
        self.wait_for(443)


@pytest.fixture
def boot(built, files, tmp_path):
    counter, teec = tmp_path / "counter.so", provision.images().teec
    source = Path(__file__).with_name("counter.c")
    compiler = built.compiled.toolchain.host_compiler
    subprocess.run(
        [compiler, "-shared", "-fPIC", f"-I{teec}/include", source, "-o", counter], check=True
    )
    system = {
        "/lib/counter.so": counter,
        "/etc/passwd": b"root:x:0:0::/tmp:/bin/sh\nwww:x:33:33::/tmp:/bin/sh\n",
        "/etc/group": b"root:x:0:\nwww:x:33:\n",
        "/etc/hosts": b"127.0.0.1 localhost\n",
    }

    @contextmanager
    def boot(ta=built.ta):
        with Board(tas=[ta], files=programs.files() | files | system) as board:
            yield Site(board, wire.load(built.compiled.generated))

    return boot


def test_each_program_signs_in_the_ta(boot):
    with boot() as site:
        board = site.board
        site.enrol("client")
        site.enrol("server")
        options = "-CAfile root.crt -verify_return_error -tls1_3 -groups X25519MLKEM768"
        server = board.start(
            f"{WITH} openssl s_server -accept 127.0.0.1:4433 -naccept 1 -www -Verify 1 "
            f"-cert server.crt -key identity:server {options}"
        )
        site.wait_for(4433)
        done = board.run(
            f"{WITH} openssl s_client -connect 127.0.0.1:4433 -brief -ign_eof -cert client.crt "
            f"-key identity:client {options}",
            stdin=b"GET / HTTP/1.0\r\n\r\n",
        )
        assert b"Subject: CN=client" in done.check()
        assert b"X25519MLKEM768" in done.stderr and b"mldsa65" in done.stderr
        server.wait(60)
        assert site.signatures() == {0: 2}

        # The key is root's, as a key file would be.
        site.start_nginx()
        assert len(ANSWER.findall(board.run(f"{CURL} https://localhost/[1-6]").check())) == 6
        assert site.signatures() == {0: 6, WWW: 6}
        assert len(board.run("ps | grep 'www .*[n]ginx: worker'").check().splitlines()) == 2
        assert board.get("/tmp/nginx.log") == b""

        site.enrol("server", f"--group {WWW}", user=WWW)
        board.put("/tmp/mosquitto.conf", MOSQUITTO)
        # Mosquitto does not print its group, so the broker is allowed only one.
        board.put("/tmp/openssl.cnf", CONFIGURATION + ONE_GROUP % b"X25519MLKEM768")
        broker = board.start(f"{WITH} mosquitto -c mosquitto.conf")
        site.wait_for(8883)
        tls = "-h localhost -p 8883 --cafile root.crt --cert client.crt --key client.pem -t t"
        board.run(f"{WITH} mosquitto_pub {tls} -q 1 -r -m 21C").check()
        assert board.run(f"{WITH} mosquitto_sub {tls} -C 1").check() == b"21C\n"
        assert site.signatures() == {0: 2, WWW: 2}

        # The broker has read its configuration, so this changes only the control's client.
        board.put("/tmp/openssl.cnf", CONFIGURATION + ONE_GROUP % b"X25519:P-256")
        assert board.run(f"{WITH} mosquitto_pub {tls} -q 1 -m 22C").status
        board.run("usleep 300000")
        assert b"no suitable key share" in broker.stderr
        assert site.signatures() == {}


@pytest.fixture
def mortal(built, tmp_path):
    """The same TA, but it panics when it is asked whether it is locked."""
    ta = shutil.copytree(built.compiled.generated / "ta", tmp_path / "ta")
    plant(ta / "split_ta.c", r"(?s)(TEE_Result run_is_locked\(.*?\{)", r"\1 TEE_Panic(1);")
    service = wire.load(built.compiled.generated)
    return for_board.build_ta(ta, service.uuid, tmp_path / "mortal", service.target)


def anonymous_kib(board, program):
    script = f"for p in $(pidof {program}); do grep RssAnon /proc/$p/status; done; true"
    return max(map(int, re.findall(rb"\d+", board.run(script).check())))


@pytest.mark.stress
def test_load_with_a_reload_and_a_killed_ta(boot, mortal, stress):
    each = 250 if stress else 25
    with boot(mortal) as site:
        board = site.board
        site.enrol("client")
        site.enrol("server", f"--group {WWW}", user=WWW)
        site.start_nginx()
        clients = [board.start(f"{CURL} https://localhost/[1-{each}]") for _ in range(4)]
        signed, memory = Counter(), []
        for step, command in enumerate(
            ["kill -HUP $(cat nginx.pid)", "! identity-client status", "true", "true"], 1
        ):
            while signed[WWW] < step * each * 4 * 0.22:
                assert any(client.status is None for client in clients), clients[0].stderr
                board.run("usleep 300000")
                signed += site.signatures()
            board.run(command).check()
            memory.append([anonymous_kib(board, name) for name in ("nginx", "curl")])
        assert [client.wait(900) for client in clients] == [0] * 4
        assert [bytes(client.stderr) for client in clients] == [b""] * 4
        assert sum(len(ANSWER.findall(client.stdout)) for client in clients) == 4 * each
        assert signed + site.signatures() == {0: 4 * each, WWW: 4 * each}
        assert "panicked" in board.secure_console()
        print(f"KiB of the largest nginx and curl, at each fifth: {memory}")
        assert all(last - before <= 256 for before, last in zip(*memory[-2:], strict=True))


def test_no_private_key_is_in_normal_world_ram(boot):
    def secrets(seed):
        expanded = hashlib.shake_256(seed + bytes([6, 5])).digest(128)
        return {"seed": seed, "the vectors' seed": expanded[32:96], "K": expanded[96:]}

    def scan(seed):
        return ram.found(secrets(seed), ram.in_use(site.board.dump_ram().normal))

    with boot() as site:
        private, public = new_peer()
        site.enrol("client")
        site.enrol("server", "--use may-leave")
        site.authority.adopt(site)
        site("lock")
        site.authority.order(site, Action.PIN, peer="test", key=public)
        key = site.keys["server"]
        backup = site.authority.order(
            site, Action.BACK_UP, "server", peer="test", key=key, recipient=public
        )
        seed = BACKUPS.decrypt(backup, private, b"identity-backup-v1")[:32]
        site.start_nginx()
        assert ANSWER.match(site.board.run(f"{CURL} https://localhost/").check())
        assert scan(seed) == {}

        # The control is the same key from a file.
        site.board.put("/tmp/server.pem", private_pem(SIGNERS["ml-dsa-65"].from_seed_bytes(seed)))
        site.board.run("nginx -c /tmp/nginx.conf -s reload && sleep 3").check()
        assert {"seed", "K"} <= set(scan(seed))
