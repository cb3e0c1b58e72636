"""What the source and the halves are both given alike: entropy, storage and the TEE's services."""

import functools
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from partitioner.emulator import contracts
from partitioner.emulator.machine import Aborted, Machine, Stuck
from partitioner.emulator.meter import Meter
from partitioner.emulator.tee import Secrets, Tee
from partitioner.model.interface import Entropy, External, Kind
from partitioner.model.service import Service
from partitioner.model.wire import NAME_MAX
from partitioner.spec import store

# As in split_store.h.
_NOT_FOUND, _EXISTS, _BAD_NAME, _CORRUPT = (code % 2**32 for code in range(-101, -105, -1))


def stored_bytes(kind: Kind, whole: bytes) -> bytes:
    """An object as it comes back from storage, before it is restored."""
    kept = bytearray(kind.size)
    for start, end in kind.stored:
        kept[start:end] = whole[start:end]
    return bytes(kept)


@dataclass
class Surroundings:
    """Of the source, or of both halves together."""

    service: Service
    externals: list[External]
    meter: Meter
    entropy: Secrets = field(default_factory=lambda: Secrets(""))
    kept: dict[tuple[str, bytes], bytes] = field(default_factory=dict)  # by kind and name

    def install(
        self,
        machine: Machine,
        tee: Tee,
        random: Mapping[str, Entropy],
        restorers: dict[str, str],
        missing: Iterable[str] = (),
    ) -> None:
        """`restorers` names a function for each kind. A call of what is `missing` gives up."""
        self.meter.watch(machine)
        tee.computes = True
        # What is drawn under a contract must not depend on how often a cached call was made.
        draw = Secrets("contracts", b"\x5a").draw
        handled = {*tee.modelled, *contracts.install(self.externals, machine, tee, draw=draw)}
        for name, form in random.items():
            machine.replace(name, functools.partial(self._draw, machine, form), statics=True)
            handled.add(name)
        models = {name: functools.partial(model, machine) for name, model in _LIBRARY.items()}
        kinds = {kind.name: kind for kind in self.service.interface.kinds}
        for function, verb, name in store.functions(self.service.program):
            use = functools.partial(self._store, machine, verb, kinds[name], restorers.get(name))
            models[function.name] = use
        for name in set(missing) - handled - models.keys():
            models[name] = functools.partial(_give_up, name)
        # The service may have a function of its own under a name of the C library.
        own = {each.name for each in self.service.program.functions if each.defined}
        for name in models.keys() - own:
            machine.replace(name, models[name])

    def _draw(self, machine: Machine, form: Entropy) -> int:
        # Registers may hold anything above a 32-bit count.
        size = machine.argument(form.size) & 0xFFFFFFFF
        machine.write(machine.argument(form.bytes), self.entropy.draw(size))
        return size if form.success is None else form.success % 2**32

    def _store(self, machine: Machine, verb: str, kind: Kind, restorer: str | None) -> int:
        if verb == "list":
            names = sorted(name for owner, name in self.kept if owner == kind.name)
            name = b"".join(names[machine.argument(2) :][:1])
            machine.write(machine.argument(0), name.ljust(NAME_MAX, b"\0"))
            machine.write(machine.argument(1), machine.word(len(name)))
            return 0 if name else _NOT_FOUND
        if verb == "remove_every":
            self.kept = {key: data for key, data in self.kept.items() if key[0] != kind.name}
            return 0
        first, address = int(verb != "remove"), machine.argument(0)
        size = machine.argument(first + 1)
        valid = 0 < size <= NAME_MAX
        key = kind.name, machine.read(machine.argument(first), size if valid else 0)
        if verb == "find":
            machine.write(address, self.kept.get(key, bytes(kind.size)))
        if not valid:
            return _BAD_NAME
        if verb == "keep":
            if key in self.kept:
                return _EXISTS
            self.kept = self.kept | {key: stored_bytes(kind, machine.read(address, kind.size))}
        elif key not in self.kept:
            return _NOT_FOUND
        elif verb == "remove":
            self.kept = {other: data for other, data in self.kept.items() if other != key}
        elif restorer:

            def conclude(result: int) -> int:
                if result & 0xFFFFFFFF:
                    machine.write(address, bytes(kind.size))
                return _CORRUPT if result & 0xFFFFFFFF else 0

            return machine.go_on_in(restorer, address, conclude)
        return 0


def name_for(caller: str, name: bytes) -> bytes:
    """A valid name for a stored object, which no other caller uses."""
    return hashlib.sha256(caller.encode() + b"\0" + name).hexdigest()[:16].encode()


def _give_up(name: str) -> int:
    raise Stuck(f"it calls `{name}`, which the emulator does not have")


def _exit(_: Machine) -> int:
    raise Aborted("the program ended")


def _clear(machine: Machine) -> int:
    machine.write(machine.argument(0), bytes(machine.argument(1)))
    return 0


def _copy(machine: Machine) -> int:
    machine.write(machine.argument(0), machine.read(machine.argument(1), machine.argument(2)))
    return machine.argument(0)


def _fill(machine: Machine) -> int:
    machine.write(machine.argument(0), bytes([machine.argument(1) & 0xFF]) * machine.argument(2))
    return machine.argument(0)


def _allocate_aligned(machine: Machine) -> int:
    return machine.allocate(bytes(machine.argument(1)), machine.argument(0))


# What glibc has and the dev kit lacks. A hardened build of the host library calls the `_chk` forms.
_LIBRARY = {
    **dict.fromkeys(("bzero", "explicit_bzero", "__explicit_bzero_chk"), _clear),
    **dict.fromkeys(("__memcpy_chk", "__memmove_chk"), _copy),
    "__memset_chk": _fill,
    "aligned_alloc": _allocate_aligned,
    "exit": _exit,
    "trace_ext_puts": lambda _: 0,
}
