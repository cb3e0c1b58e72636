"""What a service was made of, so that a reader can tell whether a report is of their sources."""

from pathlib import Path

from partitioner.base.digest import sha256
from partitioner.model.service import Service
from partitioner.report.summary import FileNamer, Json


def files_of(service: Service) -> set[str]:
    """Every source, header, spec and body of an external."""
    interface = service.interface
    found = {each.file for unit in service.program.units for each in unit.inclusions}
    found |= {body for e in interface.externals for side in e.bodies.values() for body in side}
    return found | set(interface.spec_files)


def sources(service: Service, name: FileNamer) -> list[Json]:
    hashed = {(name(file), sha256(Path(file).read_bytes())) for file in files_of(service)}
    return [{"file": file, "sha256": digest} for file, digest in sorted(hashed)]


def macros(service: Service) -> list[str]:
    """Those that the spec or the command line defines or undefines for any source."""
    flags = (flag for source in service.program.sources for flag in source.flags)
    return sorted({flag for flag in flags if flag.startswith(("-D", "-U"))})
