"""Downloads Debian 13's Arm packages with apt, apart from the system's own apt state."""

import os
import re
from pathlib import Path

from partitioner.base.errors import UsageError
from partitioner.base.process import call

RELEASE = "trixie"
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_DEBIAN_SUITES = {"bookworm", "trixie", "forky", "sid", "oldstable", "stable", "testing"}


def mirror() -> str:
    """The Debian mirror that this machine's apt uses."""
    if chosen := os.environ.get("PARTITIONER_MIRROR"):
        return chosen
    query = ["apt-get", "indextargets", "--format", "$(RELEASE) $(REPO_URI)"]
    # Without downloaded lists apt knows no origins, and the suite's name has to do.
    for filters in (["Origin: Debian", "Label: Debian"], ["--no-release-info"]):
        for line in call([*query, *filters], "read apt's sources").stdout.splitlines():
            suite, _, address = line.partition(" ")
            if suite in _DEBIAN_SUITES:
                return address
    raise UsageError("apt names no Debian mirror: set PARTITIONER_MIRROR to the address of one")


class Archive:
    """A private apt in `folder`. Signatures are checked, and nothing is installed."""

    def __init__(self, folder: Path, *, sources: bool = False, machine: str = "arm64") -> None:
        if not KEYRING.exists():
            raise UsageError(f"{KEYRING} is missing: install debian-archive-keyring")
        self._folder = folder
        for name in ("lists/partial", "cache", "none", "downloads"):
            (folder / name).mkdir(parents=True)
        (folder / "status").touch()
        origin = f"[signed-by={KEYRING}] {mirror()} {RELEASE} main\n"
        (folder / "sources.list").write_text(
            f"deb {origin}" + (f"deb-src {origin}" if sources else "")
        )
        (folder / "apt.conf").write_text(
            f'Dir::Etc::sourcelist "{folder}/sources.list";\n'
            f'Dir::Etc::sourceparts "{folder}/none";\n'
            f'Dir::Etc::preferencesparts "{folder}/none";\n'
            f'Dir::State "{folder}";\n'
            f'Dir::State::status "{folder}/status";\n'
            f'Dir::Cache "{folder}/cache";\n'
            f'APT::Architecture "{machine}";\n'
            "#clear APT::Architectures;\n"
            f'APT::Architectures {{ "{machine}"; }};\n'
            'APT::Default-Release "";\n'
            'Acquire::Retries "3";\n'
            'Acquire::Languages "none";\n'
            'Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";\n'
            "#clear APT::Update::Post-Invoke;\n"
            "#clear APT::Update::Post-Invoke-Success;\n"
        )
        self._apt("apt-get", "-qq", "update", "--error-on=any")

    def _apt(self, program: str, *arguments: str) -> str:
        # -c is read last, so it drops the system's hooks but keeps its proxy settings.
        return call(
            [program, "-c", self._folder / "apt.conf", *arguments],
            f"download packages of Debian {RELEASE}",
            cwd=self._folder / "downloads",
            env={**os.environ, "LC_ALL": "C"},
        ).stdout

    def dependency(self, package: str, prefix: str) -> str:
        """The package that a metapackage stands for."""
        found = re.search(rf"Depends: ({prefix}\S+)", self._apt("apt-cache", "depends", package))
        if not found:
            raise UsageError(f"{package} of Debian {RELEASE} depends on no {prefix} package")
        return found[1]

    def with_dependencies(self, packages: list[str]) -> list[str]:
        plan = self._apt("apt-get", "--simulate", "--no-install-recommends", "install", *packages)
        return re.findall(r"(?m)^Inst (\S+)", plan)

    def unpack(self, packages: list[str], into: Path) -> list[str]:
        """Unpack binary packages into one tree, and return their names with versions."""
        self._apt("apt-get", "-qq", "download", *packages)
        versions = []
        for package in sorted(self._folder.glob("downloads/*.deb")):
            call(["dpkg-deb", "-x", package, into], f"unpack {package.name}")
            versions.append(call(["dpkg-deb", "-W", package], "read a version").stdout.strip())
            package.unlink()
        return versions

    def unpack_source(self, package: str, into: Path) -> str:
        self._apt("apt-get", "-qq", "source", "--download-only", package)
        [description] = self._folder.glob(f"downloads/{package}_*.dsc")
        call(["dpkg-source", "--no-copy", "-x", description, into], f"unpack {package}")
        return description.stem.replace("_", "\t")
