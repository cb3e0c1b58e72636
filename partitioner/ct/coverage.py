"""How much of the code that handles secrets the trace check has run."""

from collections import Counter
from collections.abc import Collection

from partitioner.ct.sources import Sources
from partitioner.emulator.listing import Listing
from partitioner.model.evidence import Coverage
from partitioner.model.interface import External
from partitioner.model.service import Service


def measure(
    service: Service,
    sources: Sources,
    listing: Listing,
    covered: Collection[int],
    replaced: Collection[External],
) -> Coverage:
    """It counts each function with a line that sees a secret, and each traceable external."""
    interface = service.interface
    lines = {(line.file, line.line) for line in service.analysis.lines if line.label.secret}
    bodies = {b for e in interface.externals for b in e.bodies.get("ta", [])}
    bodies -= {b for e in replaced for b in e.bodies.get("ta", [])}
    innermost = {frames: sources.own(frames)[0] for frames in set(listing.frames.values())}
    handling = set()
    for frame in set(innermost.values()):
        place = sources.locate(frame)
        if (place.file, place.line) in lines or place.file in bodies:
            handling.add((frame.file, frame.function))

    # No run should reach the report of a smashed stack.
    smashed = listing.image.symbols.get("__stack_chk_fail")
    total, missed = 0, Counter[str]()
    for instruction in listing.instructions:
        frame = innermost[listing.frames[instruction.address]]
        if (frame.file, frame.function) not in handling or instruction.is_padding:
            continue
        if not smashed or instruction.target != smashed.address:
            total += 1
            missed[frame.function] += instruction.address not in covered
    return Coverage(
        executed=total - missed.total(), instructions=total, missed=dict((+missed).most_common())
    )
