"""What only OP-TEE needs of generated code: entry points, storage, entropy and its limits."""

from pathlib import Path

from msgspec.structs import asdict

from partitioner.glue import layout, render
from partitioner.glue.inputs import Inputs
from partitioner.model import wire
from partitioner.model.service import Generated, Service
from partitioner.optee import callers, host, ta

# Declarations of the TEE's API, for the checks that read a TA without a dev kit.
HEADERS = Path(__file__).parent / "include"


def _inputs(service: Service) -> Inputs:
    assert service.halves
    in_host = _inputs(service.in_host) if service.in_host else None
    return Inputs(service.program, service.interface, service.analysis, service.halves, in_host)


def emit(service: Service, *, formatted: bool = True) -> Generated:
    """ta/, host/ and service.json. A service with findings is marked as unsound in them."""
    inputs = _inputs(service)
    laid_out = layout.build(inputs, callers.identify, unsound=bool(service.findings))
    stock = render.Stock(Path(__file__).parent)
    in_ta, sizes = ta.emit(stock, inputs, laid_out)
    in_host = host.emit(stock, inputs, laid_out)
    model = wire.Wire(
        **asdict(laid_out),
        stack_size=sizes.stack,
        heap_size=sizes.heap,
        ta=in_ta.build,
        host=in_host.build,
    )
    folders = {"ta": in_ta, "host": in_host}
    copied = {f"{side}/{n}": text for side, f in folders.items() for n, text in f.copied.items()}
    made = {f"{side}/{n}": text for side, f in folders.items() for n, text in f.generated.items()}
    files = {
        **copied,
        **(render.formatted(made) if formatted else made),
        "service.json": wire.dump(model),
    }
    return Generated(model, dict(sorted(files.items())))
