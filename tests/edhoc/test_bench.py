"""The benchmark: its link, its reading of the packets, and its advice."""

import json
import math
import subprocess
import sys

import pytest

from bench.edhoc import results, tables, wire
from bench.edhoc.link import Packet
from bench.edhoc.runs import Case, HandshakeError, Run
from tests.edhoc.coap_rig import Rig
from tests.support.services import ROOT

SIZES = {
    "classical": [37, 45, 19],
    "kem-00": [806, 773, 790, 806, 35],
    "kem-01": [806, 773, 789, 804, 35],
    "ikr": [1595, 1579, 35],
}


def stop_and_wait(sizes: list[int], block: int) -> int:
    requests, responses = sizes[::2], [*sizes[1::2], 1]
    blocks = [(size + 1) / block for size in requests] + [size / block for size in responses]
    return sum(map(math.ceil, blocks)) - len(requests)


def test_a_short_run_on_real_sockets(services, run_folder, tmp_path):
    program = Rig(services, run_folder, tmp_path).program
    options = ["--mtu", "320", "1500", "--runs", "2", "--loss", "2", "--output", tmp_path]
    command = [sys.executable, "-m", "bench.edhoc", "--program", program, *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if "cannot make a network namespace" in done.stderr or done.stderr.startswith("unshare:"):
        pytest.skip("this machine gives no network namespace with a TUN device")
    assert done.returncode == 0, done.stderr
    found = json.loads((tmp_path / "edhoc.json").read_text())
    assert found["sizes"] == SIZES and len(found["points"]) == 24
    for point in found["points"]:
        sizes = SIZES[point["handshake"]]
        assert point["ms_least"] >= 10 * (len(sizes) + 1) and point["bytes"] > sum(sizes)
        if (point["transport"], point["loss"]) == ("udp", 0):
            trips = stop_and_wait(sizes, {320: 256, 1500: 1024}[point["mtu"]])
            # A busy machine can add a retransmission, but never takes one away.
            assert point["round_trips"] == trips and point["packets"] >= 2 * trips
    lossy = [p for p in found["points"] if p["loss"] and p["transport"] == "udp"]
    assert max(point["ms_most"] for point in lossy) > 1500  # CoAP's first timeout
    assert "<svg" in (tmp_path / "edhoc.svg").read_text()
    assert "| 1,500 | KEM, " in (tmp_path / "edhoc.md").read_text()


def packet(from_client, sent, hops, data=b"data", *, lost=False, flow=b"new", flags=0):
    header = bytes([0x45, 0, 0, 0, 0, 0, flags, 0, 0, 17]) + bytes(18)
    return Packet(header + data, from_client, flow, sent, lost, hops)


def test_cost_counts_timeouts_but_not_computation_or_an_earlier_run():
    packets = [
        packet(False, 0, 9, flow=b"old"),
        packet(True, 1, 1, b"ask1", lost=True),
        packet(True, 3, 1, b"ask1"),
        packet(False, 3.51, 2, b"say1"),  # after half a second's work
        packet(True, 3.82, 3, b"ask2"),  # after 0.3 seconds
        packet(False, 3.93, 4, b"say2", lost=True),  # after 0.1 seconds
        packet(True, 5.92, 3, b"ask2"),
        packet(False, 5.93, 4, b"say2"),
        packet(False, 6, 9, flow=b"old"),
    ]
    assert wire.cost(wire.latest_flow(packets)) == wire.Cost(pytest.approx(4040), 2, 7, 7 * 32)


def test_a_fragment_stops_the_benchmark():
    with pytest.raises(ValueError, match="did not fit the MTU"):
        wire.cost([packet(True, 0, 1), packet(False, 0, 2, flags=0x20)])


def test_sizes_that_vary_stop_the_benchmark():
    runs = [Run(Case(name, "udp", 100, 0), None, sizes) for name, sizes in SIZES.items()]
    assert results.sizes(runs) == SIZES
    with pytest.raises(HandshakeError, match="ikr"):
        results.sizes([*runs, Run(runs[-1].case, None, [1595])])


@pytest.mark.parametrize(
    ("loss", "kem", "ikr", "advice"),
    [
        (0, [60, 60], [80, 80], "KEM, 60 ms"),
        (0, [2040, 2040], [2020, 2020], "either, 2,020 ms"),
        (0.05, [100, 110], [60, 70], "IKR, 65 ms"),
        (0.05, [100, 3000], [60, 70], "either, 65 ms"),
        (0.05, [100, 110], [None, None], "KEM, 105 ms"),
    ],
)
def test_advice_needs_a_clear_lead(loss, kem, ikr, advice):
    runs = [
        Run(Case(name, "udp", 100, loss), ms and wire.Cost(ms, ms / 20, 1, 1), None)
        for name, times in (("kem-01", kem), ("ikr", ikr))
        for ms in times
    ]
    assert f"| 100 | {advice} |" in tables.choices(results.summarise(runs))
