"""The placement of the shipped services, on the board. Every key here is thrown away."""

import functools
import hashlib
import json
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768

from partitioner import pipeline
from partitioner.board import run_script
from partitioner.model import wire
from tests.support import differential
from tests.support.differential import adapters
from tests.support.services import ROOT, partitioner

PUBLISHED = ("mlkem512-published", "--allow-unsound")
HERE = Path(__file__).parent
Q = 3329


class Host(differential.Player):
    """Uses a service through its library, and sees every block that goes to the TA."""

    def __init__(self, process, interface, service):
        super().__init__(process.write, process.read_line)
        self.interface, self.service = interface, service
        self.calls = []
        self.alter = lambda block: block

    def receive(self):
        while (line := self.read_line()).startswith(b"call "):
            self.send(self.alter(bytes.fromhex(line[5:].decode())))
            self.calls.append(super().receive())
        return bytes.fromhex(line.decode())

    def run(self, name, **given):
        """Gives every argument after the call. `calls` then has the reply to each call."""
        number, entry = next((n, e) for n, e in enumerate(self.interface.entries) if e.name == name)
        blank = {p.name: bytes(8 if p.kind else p.size) for p in entry.parameters}
        self.calls = []
        status, buffers = self.call(number, 0, list((blank | given).values()))
        assert status == 0
        return dict(zip(blank, buffers, strict=True))

    def holds(self, handle, secret):
        tag = self.run("confirm", secret=handle)["tag"]
        return tag == hashlib.sha3_256(b"mlkem-confirm-v1" + secret).digest()


@pytest.fixture(scope="module")
def linked(services, tmp_path_factory):
    @functools.cache
    def link(name, *options):
        built = services.build(name, *options)
        interface = pipeline.declare(ROOT / f"spec/{name}.split").interface
        folder, flags = tmp_path_factory.mktemp(name), ["-Wl,--wrap=TEEC_InvokeCommand"]
        program = adapters.build_service(interface, built, folder, [HERE / "watch.c"], flags)
        return built.ta, program, interface, wire.load(services.generate(name, *options))

    return link


@pytest.fixture
def host(board, linked):
    processes = []

    def start(*service):
        ta, program, *models = linked(*service)
        board.install(ta)
        board.put("/bin/player", program)
        processes.append(board.start("/bin/player"))
        return Host(processes[-1], *models)

    yield start
    for process in processes:
        process.close_stdin()
        process.wait()


def encapsulate(host, ek):
    if any(entry.name == "encaps_to" for entry in host.interface.entries):
        return host.run("encaps_to", ek=ek)
    return host.run("encaps", peer=host.run("import_peer", ek=ek)["peer"])


def windows(calls):
    return {reply[at : at + 32] for reply in calls for at in range(len(reply) - 31)}


def secrets_from_messages(calls, ek):
    """The shared secret, if any 32 bytes that the TA sent are the message."""
    ek_hash = hashlib.sha3_256(ek).digest()
    return {hashlib.sha3_512(message + ek_hash).digest()[:32] for message in windows(calls)}


def test_published_split_is_refused_with_a_trace_for_each_broken_invariant(services):
    report = json.loads((services.generate(*PUBLISHED) / "report.json").read_text())
    findings = report["findings"]
    assert report["verdict"]["result"] == "failed"
    assert {each["rule"] for each in findings} == {"forged-input", "secret-leak"}
    assert all(each["trace"] for each in findings)
    assert len({str(each["trace"]) for each in findings}) == len(findings)


@pytest.mark.parametrize(
    ("service", "kem", "wanted"),
    [
        (PUBLISHED, ML_KEM_512, [2, 1, 1]),
        (("mlkem512",), ML_KEM_512, [1, 1, 1]),
        (("mlkem768",), ML_KEM_768, [1, 1, 1]),
        (("mlkem512-passive",), ML_KEM_512, [3, 2, 2]),
    ],
    ids=["published", "mlkem512", "mlkem768", "passive"],
)
def test_calls_and_results(host, service, kem, wanted):
    host = host(*service)
    made = host.run("keygen")
    counts = [len(host.calls)]

    ek, dk = kem.keygen()
    sent = encapsulate(host, ek)
    counts.append(len(host.calls))
    assert host.holds(sent["secret"], kem.decaps(dk, sent["c"]))

    secret, c = kem.encaps(made["ek"])
    received = host.run("decaps", key=made["key"], c=c)
    assert [*counts, len(host.calls)] == wanted
    assert host.holds(received["secret"], secret)


@pytest.mark.stress
def test_no_accepted_service_for_an_active_host_has_an_entry_of_several_calls(services, stress):
    names = [path.stem for path in sorted(ROOT.glob("spec/*.split"))]
    names = names if stress else ["mlkem512", "mlkem768", "mlkem768-custody"]
    for name in set(names) - {"mlkem512-published", "mlkem512-passive"}:
        assert max(len(each.commands) for each in wire.load(services.generate(name)).entries) == 1


def test_host_that_sends_its_own_matrix_to_the_published_split_learns_the_key(host, board):
    host, ring, gap = host(*PUBLISHED), ML_KEM_512.R, Q // 7
    keygen = host.service.operation("keygen")
    (matrix,) = keygen.commands[1].inputs
    scaled = ring([gap] + [0] * 255).to_ntt().coeffs
    forged = b"".join(c.to_bytes(2, "little") for c in scaled + [0] * 512 + scaled)
    assert len(forged) == matrix.size

    def alter(block):
        return block[: matrix.offset] + forged + block[matrix.offset + matrix.size :]

    host.alter = lambda block: alter(block) if host.calls else block
    ek = host.run("keygen")["ek"]

    # t = gap * s + e, and e is less than half of the gap.
    recovered = b""
    for row in (ek[:384], ek[384:768]):
        t = ring.decode(row, 12, is_ntt=True).from_ntt().coeffs
        s = [round(((c + Q // 2) % Q - Q // 2) / gap) for c in t]
        recovered += ring([c % Q for c in s]).to_ntt().encode(12)
    assert any(recovered)
    assert recovered in board.dump_ram().secure


def test_host_that_watches_the_published_split_learns_the_shared_secret(host):
    host = host(*PUBLISHED)
    ek, dk = ML_KEM_512.keygen()
    sent = encapsulate(host, ek)
    secret = ML_KEM_512.decaps(dk, sent["c"])
    assert secret in secrets_from_messages(host.calls, ek)
    assert host.holds(sent["secret"], secret)


def test_accepted_service_neither_takes_a_matrix_nor_gives_a_message(host):
    host = host("mlkem512")
    assert [v.name for each in host.service.entries for v in each.values if v.form == "slice"] == []
    assert host.service.operation("keygen").commands[0].inputs == []
    ek, dk = ML_KEM_512.keygen()
    secret = ML_KEM_512.decaps(dk, encapsulate(host, ek)["c"])
    assert secret not in secrets_from_messages(host.calls, ek) | windows(host.calls)


def test_second_decapsulation_is_cheaper_on_the_board(services, tmp_path):
    built = services.build("mlkem768")
    program = built.link([HERE / "decaps_twice.c"], tmp_path / "twice")
    done = run_script("/bin/twice", tas=[built.ta], files={"/bin/twice": program}, counting=True)
    first, *later = map(int, done.check().split())
    assert max(later) < 0.8 * first


def test_only_the_first_decapsulation_expands_the_matrix():
    def executed(*options):
        done = partitioner(
            "profile", "spec/mlkem768.split", "--entry", "decaps", "--format", "folded", *options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "mlkem_expand_matrix" in executed("--cold")
    warm = executed()
    assert "mlkem_pke_encrypt" in warm
    assert "mlkem_expand_matrix" not in warm
    assert "sample_uniform" not in warm


def test_report_shows_the_matrix_and_the_hash_of_the_public_key_hoisted(services):
    generated = services.generate("mlkem768")
    report = json.loads((generated / "report.json").read_text())
    hoisted = {(each["function"], each["entry"]) for each in report["hoisted"]}
    assert {("mlkem_expand_matrix", "decaps"), ("mlkem_expand_matrix", "encaps")} <= hoisted
    assert ("hash_public_key", "encaps") in hoisted
    # Both fit in 8 KiB only by sharing one matrix.
    assert ("mlkem_expand_matrix", "open_first") in hoisted
    assert wire.load(generated).kind("key").cache_size <= 8192


def test_passive_service_has_the_matrix_and_the_packing_of_keys_in_the_host(services):
    report = json.loads((services.generate("mlkem512-passive") / "report.json").read_text())
    sides = {each["name"]: each["side"] for each in report["functions"]}
    assert (sides["mlkem_expand_matrix"], sides["mlkem_pack_public_key"]) == ("host", "host")
